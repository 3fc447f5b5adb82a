//! The free tiles of every kind in every game.

use super::{ByKind, KINDS, LANES, NONE, SPAN, vectors};
use crate::cpu::{Bytes, Isa, ones};
use crate::games::shanghai::blockers::Blockers;

#[repr(C, align(64))]
pub struct Free {
    /// The slot of each kind's first free tile, and then of its second, and so on.
    pub slots: [ByKind; 4],
    /// How many it has.
    pub counts: ByKind,
    /// The vectors that the kinds fill.
    used: usize,
}

/// One kind's free tiles in one game.
#[derive(Clone, Copy)]
pub struct Group<const SIZE: usize> {
    pub lane: usize,
    /// In order.
    pub slots: [u8; SIZE],
}

impl<const SIZE: usize> Group<SIZE> {
    /// Shows `visit` where each pair's tiles are in a group, the earlier first.
    #[inline(always)]
    pub fn pairs(mut visit: impl FnMut(usize, usize)) {
        for later in 1..SIZE {
            for earlier in 0..later {
                visit(earlier, later);
            }
        }
    }
}

impl Free {
    pub fn new(kinds: usize) -> Self {
        Self { slots: [[[NONE; _]; _]; _], counts: [[0; _]; _], used: kinds.div_ceil(SPAN) }
    }

    #[inline(always)]
    pub fn used(&self) -> usize {
        self.used.min(KINDS / SPAN)
    }

    /// Looks at the tiles, which are by copy, and gives the set of lanes that have a move.
    #[inline(always)]
    pub fn find(&mut self, isa: impl Isa, slots: &[ByKind; 4], blockers: &[ByKind; 4]) -> u16 {
        let all = |byte: u8| Bytes(isa, [byte; _]);
        let mut most = all(0);
        for vector in 0..self.used() {
            let (mut found, mut count) = ([all(0); 4], all(4));
            for copy in 0..4 {
                let blockers = Bytes(isa, vectors(&blockers[copy])[vector]);
                let is_blocked = blockers.passes(|byte| Blockers(byte).is_free()).equals(all(0));
                found[copy] = Bytes(isa, vectors(&slots[copy])[vector]).or(is_blocked);
                count = count.add(is_blocked);
            }
            // A sorting network moves the tiles that are not free to the end.
            for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
                (found[a], found[b]) = (found[a].min(found[b]), found[a].max(found[b]));
            }
            for tile in 0..4 {
                self.slots[tile].as_flattened_mut().as_chunks_mut().0[vector] = found[tile].1;
            }
            self.counts.as_flattened_mut().as_chunks_mut().0[vector] = count.1;
            most = most.max(count);
        }
        let matching = most.exceeds(all(1)).lanes();
        (0..SPAN).fold(0, |any, part| any | matching >> (LANES * part)) as u16
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn pair_count(&self, lane: usize) -> u32 {
        let pairs =
            |counts: &[u8; LANES]| [0, 0, 1, 3, 6, 0, 0, 0][usize::from(counts[lane % LANES]) % 8];
        self.counts[..SPAN * self.used()].iter().map(pairs).sum()
    }

    /// Shows `visit` the groups of just `SIZE` tiles. A loop for each size is quicker than a branch
    /// on every group's.
    #[inline(always)]
    pub fn groups<const SIZE: usize>(&self, isa: impl Isa, mut visit: impl FnMut(Group<SIZE>)) {
        // Two vectors at a time make half as many loops whose ends cannot be foreseen.
        for two in 0..self.used().div_ceil(2) {
            let [even, odd] = vectors(&self.counts).as_chunks().0[two];
            let size = Bytes(isa, [SIZE as u8; _]);
            let [even, odd] =
                [Bytes(isa, even).equals(size).lanes(), Bytes(isa, odd).equals(size).lanes()];
            for place in ones(u64::from(even) | u64::from(odd) << 32) {
                let (place, mut slots) = (place % 64, [0; SIZE]);
                for (slot, all) in slots.iter_mut().zip(&self.slots) {
                    *slot = all.as_flattened().as_chunks::<64>().0[two][place];
                }
                visit(Group { lane: place % LANES, slots });
            }
        }
    }
}
