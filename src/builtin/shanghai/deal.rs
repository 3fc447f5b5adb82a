//! Kinds of tile, and a deal, kept as the slots of each kind.

use super::board::{NOWHERE, Slot, kinds_for};
use super::layout::MAX_TILES;
use crate::random::Stream;

pub const IN_ORDER: [Slot; MAX_TILES] = {
    let (mut slots, mut slot) = ([0; MAX_TILES], 0);
    while slot < MAX_TILES {
        slots[slot] = slot as Slot;
        slot += 1;
    }
    slots
};

/// Entry `[copy][kind]` is a slot. A kind's slots ascend, and those that it lacks are [`NOWHERE`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    pub slots: [[Slot; MAX_KINDS]; 4],
    tiles: usize,
}

impl Deal {
    /// A deal of this many tiles, with none placed yet.
    pub fn new(tiles: usize) -> Self {
        Self { slots: [[NOWHERE; MAX_KINDS]; 4], tiles }
    }

    #[inline]
    pub fn kinds(&self) -> usize {
        kinds_for(self.tiles)
    }

    #[inline]
    pub fn slots_of(&self, kind: TileKind) -> [Slot; 4] {
        std::array::from_fn(|copy| self.slots[copy][usize::from(kind) % MAX_KINDS])
    }

    /// Shuffles the slots and hands them to the kinds in turn, in four [`rounds`].
    #[inline(always)]
    pub fn shuffle(&mut self, chance: &mut Stream) {
        let (mut order, kinds) = (IN_ORDER, self.kinds());
        chance.shuffle(&mut order[..self.tiles]);
        let mut rest = &order[..];
        for (slots, served) in self.slots.iter_mut().zip(rounds(self.tiles)) {
            let (hand, later) = rest.split_at(served);
            slots[kinds - 1] = NOWHERE;
            slots[..hand.len()].copy_from_slice(hand);
            rest = later;
        }
        self.sort();
    }

    /// A sorting network, which the compiler runs on sixteen kinds at once.
    #[inline(always)]
    fn sort(&mut self) {
        let order = |a: Slot, b: Slot| (a.min(b), a.max(b));
        for kind in 0..self.kinds().next_multiple_of(16).min(MAX_KINDS) {
            let ((a, b), (c, d)) = (
                order(self.slots[0][kind], self.slots[1][kind]),
                order(self.slots[2][kind], self.slots[3][kind]),
            );
            let ((a, c), (b, d)) = (order(a, c), order(b, d));
            let (b, c) = order(b, c);
            (self.slots[0][kind], self.slots[1][kind], self.slots[2][kind], self.slots[3][kind]) =
                (a, b, c, d);
        }
    }

    /// Places a kind in each slot. No kind may come more than four times.
    pub fn place(&mut self, kinds: &[TileKind]) {
        self.slots = [[NOWHERE; MAX_KINDS]; 4];
        let mut placed = [0; MAX_KINDS];
        for (slot, &kind) in (0..).zip(kinds) {
            let kind = usize::from(kind);
            self.slots[placed[kind]][kind] = slot;
            placed[kind] += 1;
        }
    }

    /// The kind in each slot.
    pub fn by_slot(&self) -> Vec<TileKind> {
        let mut kinds = vec![0; self.tiles];
        for (kind, &slot) in self
            .slots
            .iter()
            .flat_map(|slots| (0..).zip(slots))
            .filter(|&(_, &slot)| slot != NOWHERE)
        {
            kinds[usize::from(slot)] = kind;
        }
        kinds
    }
}

/// A tile's face, numbered from 0.
pub type TileKind = u8;

pub const MAX_KINDS: usize = MAX_TILES / 4;

/// A set of one kind's four tiles: bit `n` stands for the one in its `n`th lowest slot.
pub type Copies = u8;

/// How many kinds get a slot in each round of a deal. A last kind of two tiles sits out two rounds.
#[inline]
pub fn rounds(tiles: usize) -> [usize; 4] {
    [kinds_for(tiles), kinds_for(tiles), tiles / 4, tiles / 4]
}

/// Shuffles the `kinds` of the chosen slots among them. Which was where makes no difference.
#[inline]
pub fn shuffle_among(
    kinds: &mut [TileKind],
    is_chosen: impl Fn(Slot) -> bool,
    stream: &mut Stream,
) {
    let (mut counts, mut slots, mut chosen) = ([0_u8; MAX_KINDS], [0; MAX_TILES], 0);
    for (slot, &kind) in (0..).zip(&*kinds) {
        counts[usize::from(kind) % MAX_KINDS] += u8::from(is_chosen(slot));
        slots[chosen % MAX_TILES] = slot;
        chosen += usize::from(is_chosen(slot));
    }
    // Writing all four copies of each kind saves a branch on how many are wanted.
    let (mut pool, mut end) = ([0; MAX_TILES + 4], 0);
    for (kind, &count) in (0..).zip(&counts[..kinds_for(kinds.len())]) {
        pool[end..][..4].fill(kind);
        end += usize::from(count);
    }
    stream.shuffle(&mut pool[..chosen]);
    slots[..chosen].iter().zip(pool).for_each(|(&slot, kind)| kinds[usize::from(slot)] = kind);
}
