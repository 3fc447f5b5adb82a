//! The best move so far in each game.

use std::hint::{cold_path, select_unpredictable};

use super::listing::Move;
use super::{LANES, in_order};
use crate::builtin::shanghai::tableau::Pair;

pub struct Leaders<T> {
    sums: [T; LANES],
    /// A pair is kept as one word, so that choosing between two needs no branch.
    pairs: [u32; LANES],
}

impl<T: Copy + PartialOrd> Leaders<T> {
    /// `least` is below any sum.
    #[inline(always)]
    pub fn new(least: T) -> Self {
        Self { sums: [least; _], pairs: [0; _] }
    }

    /// Offers a move with the sum of its tiles' scores. Ties go to the lowest slots.
    #[inline(always)]
    pub fn offer(&mut self, one: &Move, sum: T) {
        let (lane, [a, b]) = (one.lane(), one.pair);
        let (pair, best) = (u32::from(a) | u32::from(b) << 16, self.sums[lane]);
        if sum == best {
            cold_path();
            if in_order(one.pair) < in_order(unpacked(self.pairs[lane])) {
                self.pairs[lane] = pair;
            }
            return;
        }
        self.pairs[lane] = select_unpredictable(sum > best, pair, self.pairs[lane]);
        self.sums[lane] = if sum > best { sum } else { best };
    }

    #[inline(always)]
    pub fn pairs(&self) -> [Pair; LANES] {
        self.pairs.map(unpacked)
    }
}

#[inline(always)]
fn unpacked(pair: u32) -> Pair {
    [pair as u16, (pair >> 16) as u16]
}
