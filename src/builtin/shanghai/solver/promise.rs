//! Which split to try next. The numbers here decide only how soon a verdict comes; they were chosen
//! by the work that 50,000 Turtle deals took.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::clauses::Clause;
use super::kinds::KindSet;
use super::splits::{Splits, TAKEN, each};
use crate::builtin::shanghai::board::{Board, Site};
use crate::builtin::shanghai::deal::{Copies, Deal, MAX_KINDS};

/// How much more each jam counts than the one before.
const RECENCY: f32 = 1.08;
/// A kind's last choice counts as much as this many of the latest jams.
const HABIT: f32 = 4.0;
/// A jam's reward is shared among the kinds that could clear it, and is whole for this many.
const USUAL_KINDS: f32 = 6.0;

/// No promise is as far below 0 as this.
const FLOOR: f32 = 32.0;

/// The fourth is unused, and fills a vector.
type BySplit = [f32; 4];

/// By the free tiles, a copy and a split, the share of that tile's weight. Until something is
/// learnt, the best split takes obstructive tiles and strands none.
const SHARES: [[BySplit; 4]; 16] = {
    let (mut shares, mut entry) = ([[[0.0; _]; 4]; 16], 0);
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

    /// By split, its rank if it is one of `splits`, or else 0. A rank's digits are the promise, the
    /// kind and the split.
    #[inline(always)]
    pub fn ranks(&self, kind: usize, splits: Splits, free: Copies) -> [u32; 4] {
        let mut promises: BySplit =
            from_fn(|split| self.wanted[kind][split] + self.habits[kind][split] * self.reward);
        for (weight, shares) in self.weights[kind].iter().zip(&SHARES[usize::from(free) % 16]) {
            promises = from_fn(|split| promises[split] + weight * shares[split]);
        }
        from_fn(|split| {
            // The bits of positive numbers are in their order.
            let promise = (promises[split] + FLOOR).to_bits() & !(4 * MAX_KINDS as u32 - 1);
            let is_given = u32::from(splits) & 1 << split != 0;
            select_unpredictable(is_given, promise | (4 * kind) as u32 | split as u32, 0)
        })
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
