//! Which split to try next. The numbers here decide only how soon a verdict comes; they were chosen
//! by the work that 50,000 Turtle deals took.

use std::array::from_fn;

use super::clauses::Clause;
use super::kinds::KindSet;
use super::state::{Splits, TAKEN, each};
use crate::games::shanghai::board::{Board, Site};
use crate::games::shanghai::deal::{Copies, Deal, MAX_KINDS};

/// How much more each jam counts than the one before.
const RECENCY: f32 = 1.08;
/// A kind's last choice counts as much as this many of the latest jams.
const HABIT: f32 = 4.0;
/// A jam's reward is shared among the kinds that could clear it, and is whole for this many.
const USUAL_KINDS: f32 = 6.0;

/// No promise is as far below 0 as this.
const FLOOR: f32 = 32.0;

type BySplit = [f32; 3];

/// By the free tiles, a copy and a split, the share of that tile's weight. Until something is
/// learnt, the best split takes obstructive tiles and strands none.
const SHARES: [[BySplit; 4]; 16] = {
    let (mut shares, mut entry) = ([[[0.0; 3]; 4]; 16], 0);
    while entry < 16 * 4 * 3 {
        let (free, copy, split) = (entry / 12, entry / 3 % 4, entry % 3);
        shares[free][copy][split] = match (free >> copy & 1, TAKEN[1 << split][free] >> copy & 1) {
            (0, _) => -0.5,
            (_, 0) => -1.0,
            _ => 1.0,
        };
        entry += 1;
    }
    shares
};

pub struct Promise {
    /// By kind and copy, how much the tile is in the way.
    weights: [[f32; 4]; MAX_KINDS],
    /// By kind and split, how much the jams have asked for it lately.
    wanted: [BySplit; MAX_KINDS],
    habits: [BySplit; MAX_KINDS],
    /// What the next jam counts for.
    reward: f32,
}

impl Promise {
    pub fn new(board: &Board, deal: &Deal) -> Self {
        let weight = |site: &Site| {
            0.01 * f32::from(site.root_blocks) - 0.05 * f32::from(site.layer.min(100))
        };
        let mut weights = [[0.0; 4]; _];
        for (copy, slots) in deal.slots.iter().enumerate() {
            for (weights, &slot) in weights.iter_mut().zip(&slots[..deal.kinds()]) {
                weights[copy] = board.sites.get(usize::from(slot)).map_or(0.0, weight);
            }
        }
        Self { weights, wanted: [[0.0; _]; _], habits: [[0.0; _]; _], reward: 1.0 }
    }

    /// The greatest rank among some splits, or 0 if there are none. A rank's digits are the promise,
    /// the kind and the split. Working out all three is quicker than a branch on each.
    #[inline(always)]
    pub fn best_rank(&self, kind: usize, splits: Splits, free: Copies) -> u32 {
        let mut promises: BySplit =
            from_fn(|split| self.wanted[kind][split] + self.habits[kind][split] * self.reward);
        for (weight, shares) in self.weights[kind].iter().zip(&SHARES[usize::from(free) % 16]) {
            promises = from_fn(|split| promises[split] + weight * shares[split]);
        }
        let rank = |split: usize| {
            // The bits of positive numbers are in their order.
            let promise = (promises[split] + FLOOR).to_bits() & !(4 * MAX_KINDS as u32 - 1);
            (promise | (4 * kind + split) as u32) * u32::from(splits >> split & 1)
        };
        rank(0).max(rank(1)).max(rank(2))
    }

    pub fn choose(&mut self, kind: usize, split: usize) {
        self.habits[kind] = [0.0; _];
        self.habits[kind][split] = HABIT;
    }

    pub fn learn(&mut self, clause: &Clause<impl KindSet>) {
        let share = self.reward * USUAL_KINDS / clause.kinds().count_ones() as f32;
        for (kind, splits) in clause.parts() {
            each(splits).for_each(|split| self.wanted[kind][split] += share);
        }
        self.reward *= RECENCY;
        if self.reward > 1e30 {
            let values = self.wanted.as_flattened_mut().iter_mut().chain([&mut self.reward]);
            values.for_each(|value| *value *= 1e-20);
        }
    }
}
