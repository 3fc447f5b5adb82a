//! The best move so far in each game.

use std::hint::{cold_path, select_unpredictable};

use super::listing::{Move, PackedPair};
use super::{LANES, in_order};
use crate::builtin::shanghai::tableau::Pair;

pub struct Leaders<T> {
    sums: [T; LANES],
    pairs: [PackedPair; LANES],
}

impl<T: Copy + PartialOrd> Leaders<T> {
    /// `least` is below any sum.
    #[inline(always)]
    pub fn new(least: T) -> Self {
        Self { sums: [least; _], pairs: Default::default() }
    }

    /// Offers a move with the sum of its tiles' scores. Ties go to the lowest slots.
    #[inline(always)]
    pub fn offer(&mut self, one: &Move, sum: T) {
        let (lane, pair) = (one.lane(), one.packed);
        let best = self.sums[lane];
        if sum == best {
            cold_path();
            if in_order(one.pair()) < in_order(self.pairs[lane].unpack()) {
                self.pairs[lane] = pair;
            }
            return;
        }
        self.pairs[lane] = select_unpredictable(sum > best, pair, self.pairs[lane]);
        self.sums[lane] = if sum > best { sum } else { best };
    }

    #[inline(always)]
    pub fn pairs(&self) -> [Pair; LANES] {
        self.pairs.map(PackedPair::unpack)
    }
}
