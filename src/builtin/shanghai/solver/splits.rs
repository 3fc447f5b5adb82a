//! The three ways to split a kind's four tiles into two pairs.

use crate::builtin::shanghai::deal::Copies;

/// A set of splits, a bit each.
pub type Splits = u8;

pub const ALL: Splits = 0b111;
/// Split `n` pairs the first tile with tile `n` + 1.
pub const PAIRS: [[[usize; 2]; 2]; 3] = [[[0, 1], [2, 3]], [[0, 2], [1, 3]], [[0, 3], [1, 2]]];

/// By the splits allowed and the tiles that have come free, the tiles that may go. With several
/// splits allowed this is more than the rules permit, which is what makes a jam a proof.
pub const TAKEN: [[Copies; 16]; 8] = {
    let (mut table, mut entry) = ([[0; 16]; 8], 0);
    while entry < 8 * 16 * 6 {
        let (allowed, free, split) = (entry / 96, entry / 6 % 16, entry % 6 / 2);
        let pair = 1 << PAIRS[split][entry % 2][0] | 1 << PAIRS[split][entry % 2][1];
        if free & pair == pair && (allowed >> split & 1 == 1 || free == 15) {
            table[allowed][free] |= pair as Copies;
        }
        entry += 1;
    }
    table
};

#[inline]
pub fn each(splits: Splits) -> impl Iterator<Item = usize> {
    crate::cpu::ones(splits.into())
}
