//! Kinds of tile, and sets of them.

use super::layout::MAX_TILES;
use crate::cpu::Isa;

/// A tile's face, numbered from 0.
pub type Kind = u8;

pub const MAX_KINDS: usize = MAX_TILES / 4;

/// A set of kinds: bit `n` stands for kind `n`.
pub type Kinds = u128;

/// A set of one kind's four tiles: bit `n` stands for the one in its `n`th lowest slot.
pub type Copies = u8;

/// Four tiles make a kind, and two that are left over make one more.
#[inline]
pub fn count_for(tiles: usize) -> usize {
    tiles.div_ceil(4)
}

/// The members of a set, in order.
#[inline(always)]
pub fn members(mut kinds: Kinds) -> impl Iterator<Item = Kind> {
    std::iter::from_fn(move || {
        let first = (kinds != 0).then_some(kinds.trailing_zeros() as Kind);
        kinds &= kinds.wrapping_sub(1);
        first
    })
}

/// Member number `n` of a set, counting up from 0.
#[inline(always)]
pub fn nth(isa: impl Isa, kinds: Kinds, n: u32) -> Kind {
    let (low, high) = (kinds as u64, (kinds >> 64) as u64);
    match n.checked_sub(low.count_ones()) {
        Some(later) if high != 0 => 64 + isa.nth_one(high, later) as Kind,
        _ => isa.nth_one(low, n) as Kind,
    }
}
