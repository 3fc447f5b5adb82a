//! Which tiles lie under which. Two such are never free together, so no split can pair them.

use super::splits::{PAIRS, Splits};
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::layout::MAX_TILES;

/// By slot, a bit for each slot that is under it, directly or not.
pub struct Piles(Vec<[u64; MAX_TILES / 64]>);

impl Piles {
    pub fn new(board: &Board) -> Self {
        let mut piles = Vec::<[u64; _]>::with_capacity(board.tiles());
        for site in &board.sites {
            let mut pile = [0; _];
            for under in site.below().map(usize::from) {
                pile = std::array::from_fn(|word| pile[word] | piles[under][word]);
                pile[under / 64] |= 1 << (under % 64);
            }
            piles.push(pile);
        }
        Self(piles)
    }

    /// The splits of a kind's slots, which ascend, that pair no tile with one under it.
    pub fn allowed(&self, slots: [Slot; 4]) -> Splits {
        let is_piled = |[low, high]: [usize; 2]| {
            let (low, pile) = (usize::from(slots[low]), self.0.get(usize::from(slots[high])));
            pile.is_some_and(|pile| pile[low / 64] >> (low % 64) & 1 == 1)
        };
        let bit = |split: usize| Splits::from(!PAIRS[split].into_iter().any(is_piled)) << split;
        bit(0) | bit(1) | bit(2)
    }
}
