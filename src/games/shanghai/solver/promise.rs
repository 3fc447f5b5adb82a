//! Which split to try next. The numbers here decide only how soon a verdict comes; they were chosen
//! by the work that 6,000 Turtle deals took.

use super::clauses::Clause;
use super::state::{TAKEN, each};
use crate::games::shanghai::board::{Board, Site};
use crate::games::shanghai::deal::{Copies, Deal, MAX_KINDS};

/// How much more each jam counts than the one before.
const RECENCY: f32 = 1.08;
/// A kind's last choice counts as much as this many of the latest jams.
const HABIT: f32 = 4.0;

pub struct Promise {
    /// By kind and copy, how much the tile is in the way.
    weights: [[f32; 4]; MAX_KINDS],
    /// By kind and split, how much the jams have asked for it lately.
    wanted: [[f32; 3]; MAX_KINDS],
    last_chosen: [Option<u8>; MAX_KINDS],
    /// What the next jam counts for.
    reward: f32,
}

impl Promise {
    pub fn new(board: &Board, deal: &Deal) -> Self {
        let weight =
            |site: &Site| 0.01 * f32::from(site.root_blocks) - 0.05 * f32::from(site.layer);
        let mut weights = [[0.0; 4]; _];
        for (copy, slots) in deal.slots.iter().enumerate() {
            for (weights, &slot) in weights.iter_mut().zip(&slots[..deal.kinds()]) {
                weights[copy] = board.sites.get(usize::from(slot)).map_or(0.0, weight);
            }
        }
        Self { weights, wanted: [[0.0; 3]; _], last_chosen: [None; _], reward: 1.0 }
    }

    /// Until something is learnt, the best split takes obstructive tiles and strands none.
    #[inline(always)]
    pub fn of(&self, kind: usize, split: usize, free: Copies) -> f32 {
        /// By whether a tile is free, plus whether it is taken.
        const SHARES: [f32; 3] = [-0.5, -1.0, 1.0];
        let taken = TAKEN[1 << split][usize::from(free) % 16];
        let mut promise = self.wanted[kind][split];
        for (copy, weight) in self.weights[kind].iter().enumerate() {
            promise += weight * SHARES[usize::from((free >> copy & 1) + (taken >> copy & 1))];
        }
        promise + HABIT * self.reward * f32::from(self.last_chosen[kind] == Some(split as u8))
    }

    pub fn choose(&mut self, kind: usize, split: usize) {
        self.last_chosen[kind] = Some(split as u8);
    }

    pub fn learn(&mut self, clause: &Clause) {
        for (kind, splits) in clause.parts() {
            each(splits).for_each(|split| self.wanted[kind][split] += self.reward);
        }
        self.reward *= RECENCY;
        if self.reward > 1e30 {
            let values = self.wanted.as_flattened_mut().iter_mut().chain([&mut self.reward]);
            values.for_each(|value| *value *= 1e-20);
        }
    }
}
