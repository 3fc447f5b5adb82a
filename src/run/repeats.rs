//! The design effect of repeated trials: a deal that leaves nothing to chance gives the same result
//! each time, and so adds no information.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::cache::Key;
use super::task::CellTask;
use crate::game::{Repeats, Sampler};
use crate::random::Trial;

/// How many times each distinct trial was played: within one seed, and with all seeds together.
///
/// Where deals come unequally often it is Σw² / Σw, for w the trials of each distinct deal. That is
/// the factor by which the variance of a mean grows (Kish, Survey Sampling, 1965).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Copies {
    pub in_seed: f64,
    pub pooled: f64,
}

impl Default for Copies {
    fn default() -> Self {
        Self { in_seed: 1.0, pooled: 1.0 }
    }
}

/// What is known of one cell's deals, each named by the first trial that has it.
pub struct KnownDeals {
    repeats: Repeats,
    /// Whether each deal leaves nothing to chance. Only deals that have come twice are listed.
    settled: HashMap<u64, bool>,
}

impl KnownDeals {
    pub fn of(sampler: Option<&dyn Sampler>) -> Self {
        Self { repeats: sampler.map(Sampler::repeats).unwrap_or_default(), settled: HashMap::new() }
    }

    /// Asks the game whether a deal leaves anything to chance, for each deal that has newly come
    /// twice within `played` trials of each seed. `key` is the cell's cache key.
    pub fn survey(&mut self, task: &CellTask<'_>, key: Key, played: u64) -> anyhow::Result<()> {
        let (Some(sampler), seeds) =
            (task.experiment.cells[task.number].sampler(), &task.experiment.seeds)
        else {
            return Ok(());
        };
        let sharing = seeds_sharing([&*self], seeds.len());
        let new = occurrences([&*self], played)
            .into_iter()
            .filter(|&([deal], times)| times * sharing > 1 && !self.settled.contains_key(&deal))
            .map(|([number], _)| Trial { seed: seeds[0], number })
            .sorted()
            .collect_vec();
        let ask = |&trial: &Trial| {
            let key = Key::describing((key, "settled", trial));
            Ok((trial.number, task.once(key, |monitor| sampler.is_settled(trial, monitor))?))
        };
        let found: Vec<(u64, bool)> = new.par_iter().map(ask).collect::<anyhow::Result<_>>()?;
        self.settled.extend(found);
        Ok(())
    }
}

/// The copies among `played` trials of one cell, or of the pairs that two cells make. A pair
/// repeats only if both its trials do.
pub fn copies<const N: usize>(cells: [&KnownDeals; N], played: u64, seeds: usize) -> Copies {
    let is_settled = |deals: &[u64; N]| {
        cells.iter().zip(deals).all(|(cell, deal)| cell.settled.get(deal) == Some(&true))
    };
    let settled = occurrences(cells, played).into_iter().filter(|(deals, _)| is_settled(deals));
    // Whole numbers add up the same in any order.
    let (trials, squares) = settled.fold((0, 0), |(trials, squares), (_, times)| {
        (trials + times, squares + u128::from(times).pow(2))
    });
    let with = |sharing: u64| {
        (squares * u128::from(sharing) + u128::from(played - trials)) as f64 / played as f64
    };
    Copies { in_seed: with(1), pooled: with(seeds_sharing(cells, seeds)) }
}

/// How many of the seeds play each deal.
fn seeds_sharing<const N: usize>(cells: [&KnownDeals; N], seeds: usize) -> u64 {
    if cells.iter().any(|cell| cell.repeats == Repeats::WithinSeed) { 1 } else { seeds as u64 }
}

/// How often each combination of the cells' deals comes in `played` trials. Empty if some cell's
/// deals never repeat.
fn occurrences<const N: usize>(cells: [&KnownDeals; N], played: u64) -> HashMap<[u64; N], u64> {
    let periods: Option<Vec<u64>> = cells.iter().map(|cell| cell.repeats.period()).collect();
    let period = periods.map_or(0, |periods| periods.into_iter().unique().product());
    let mut times = HashMap::new();
    for trial in 0..period.min(played) {
        let deals = cells.map(|cell| cell.repeats.first_like(trial));
        *times.entry(deals).or_default() += (played - trial).div_ceil(period);
    }
    times
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        /// Deal 0 is left to chance, and the others are settled.
        #[test]
        fn copies_are_the_mean_number_of_trials_like_each(
            lists in prop::array::uniform2(prop::collection::vec(0..4u8, 1..6)),
            played in 1..40u64,
            seeds in 1..4usize,
        ) {
            let [ours, theirs] = lists.each_ref().map(|list| KnownDeals {
                repeats: Repeats::in_turn(list),
                settled: (0..).zip(list.iter().map(|&deal| deal > 0)).collect(),
            });
            let pair = |trial: usize| lists.each_ref().map(|list| list[trial % list.len()]);
            let all = (0..played as usize).map(pair).collect_vec().repeat(seeds);
            let alike = |pair: &[u8; 2]| match pair.contains(&0) {
                true => 1,
                false => all.iter().filter(|&other| other == pair).count(),
            };
            let expected = all.iter().map(alike).sum::<usize>() as f64 / all.len() as f64;
            prop_assert!((copies([&ours, &theirs], played, seeds).pooled - expected).abs() < 1e-9);
        }
    }
}
