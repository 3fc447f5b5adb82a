//! What a solved game's players do in each situation.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::key::{Key, Layouts};
use super::recall::{Memory, Recall};
use crate::random::Stream;

/// An option that is taken more seldom than this is not part of the solution.
const SELDOM: f64 = 0.005;
/// Values that differ by less than this share of their size are equal.
const TIE: f64 = 1e-9;

pub struct Policy {
    pub memory: Memory,
    pub layouts: Layouts,
    /// By seat, its highest score in any ending.
    top_scores: Vec<f64>,
    situations: FxHashMap<Key, Range<u32>>,
    prospects: Vec<Prospect>,
}

/// One option in one situation.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub option: Key,
    pub probability: f64,
    /// The chooser's score with best play after the option. Where something is hidden, values serve only to
    /// compare one situation's options.
    pub value: f64,
}

impl Policy {
    pub fn new(memory: Memory, layouts: Layouts, top_scores: Vec<f64>) -> Self {
        let (situations, prospects) = Default::default();
        Self { memory, layouts, top_scores, situations, prospects }
    }

    /// An empty memory, which names a new game's situations as this policy does.
    pub fn recall(&self) -> Recall {
        Recall::new(self.memory, self.layouts)
    }

    /// Adds a situation, unless the policy has it already.
    pub fn add(&mut self, situation: Key, prospects: impl Iterator<Item = Prospect>) {
        self.situations.entry(situation).or_insert_with(|| {
            let first = self.prospects.len() as u32;
            self.prospects.extend(prospects);
            first..self.prospects.len() as u32
        });
    }

    /// Whether some option would be a mistake. A choice among several sure wins does not count.
    pub fn matters(&self, seat: usize, prospects: &[Prospect]) -> bool {
        let top = prospects.iter().map(|prospect| prospect.value).fold(f64::MIN, f64::max);
        let is_mistake =
            |prospect: &&Prospect| prospect.probability < SELDOM && is_below(prospect.value, top);
        let mistakes = prospects.iter().filter(is_mistake).count();
        let is_won = self.memory == Memory::State && !is_below(top, self.top_scores[seat]);
        mistakes > 0 && (!is_won || mistakes + 1 == prospects.len())
    }

    pub fn at(&self, situation: Key) -> Option<&[Prospect]> {
        let Range { start, end } = *self.situations.get(&situation)?;
        Some(&self.prospects[start as usize..end as usize])
    }
}

/// An option, each as often as the solution takes it.
pub fn pick(prospects: &[Prospect], stream: &mut Stream) -> Option<Key> {
    let mut left = stream.unit();
    let mut taken = prospects.iter().filter(|prospect| prospect.probability > 0.0);
    let is_reached = |prospect: &&Prospect| {
        left -= prospect.probability;
        left < 0.0
    };
    taken.clone().find(is_reached).or(taken.next_back()).map(|prospect| prospect.option)
}

/// Whether the solution always takes the same option.
pub fn is_pure(prospects: &[Prospect]) -> bool {
    prospects.iter().filter(|prospect| prospect.probability > 0.0).count() == 1
}

/// One of the best options other than the `denied` ones.
pub fn pick_other(prospects: &[Prospect], denied: &[Key], stream: &mut Stream) -> Option<Key> {
    let others = || prospects.iter().filter(|prospect| !denied.contains(&prospect.option));
    let top = others().map(|prospect| prospect.value).reduce(f64::max)?;
    let best = Vec::from_iter(others().filter(|prospect| !is_below(prospect.value, top)));
    Some(best[stream.below(best.len())].option)
}

fn is_below(value: f64, top: f64) -> bool {
    top - value > TIE * top.abs().max(value.abs())
}
