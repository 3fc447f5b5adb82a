//! The search of `[tune]`: a cross-entropy method, made for scores that are noisy.
//!
//! Each generation draws mirrored pairs of candidates about a mean, and plays them all on the same
//! fresh trials. The mean moves to the better ones, and the winner is the last mean, not a lucky
//! candidate. No trial of the search is one of the experiment's own.

use std::f64::consts::TAU;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Cache, Keys, Progress, measure};
use crate::experiment::{Experiment, Tune};
use crate::game::Value;
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

/// No experiment's seed has this bit.
const TUNING_SEEDS: u64 = 1 << 63;
/// In shares of each range: the spread at first, and the least that it may shrink to.
const SPREADS: (f64, f64) = (0.25, 0.01);
/// How far the spread moves towards that of the better candidates in one generation.
const SPREAD_RATE: f64 = 0.2;

/// Runs the search of `[tune]`, if there is one still to run, and gives its cell the winner.
pub fn settle(
    experiment: &mut Experiment,
    cache: Option<&Cache>,
    progress: &dyn Progress,
) -> Result<(), Problem> {
    let Some(tune) = experiment.tune.as_ref().filter(|tune| tune.progress.is_empty()) else {
        return Ok(());
    };
    let (winner, history) = search(experiment, tune, cache, progress);
    experiment.adopt(winner, history)
}

/// The winner's values, and each generation's mean score.
fn search(
    experiment: &Experiment,
    tune: &Tune,
    cache: Option<&Cache>,
    progress: &dyn Progress,
) -> (Vec<Value>, Vec<f64>) {
    let (key, seed) =
        (Keys::new(experiment).tuning(experiment), experiment.seeds[0] | TUNING_SEEDS);
    let values = |point: &[f64]| {
        tune.ranges.iter().zip(point).map(|(span, &share)| span.at(share)).collect_vec()
    };
    let (mut mean, mut spread, mut history) =
        (vec![0.5; tune.ranges.len()], vec![SPREADS.0; tune.ranges.len()], Vec::new());
    let better = tune.population as usize / 2;
    let weights =
        (1..=better).map(|rank| libm::log((better as f64 + 0.5) / rank as f64)).collect_vec();
    for generation in 0..tune.generations {
        let mut stream = Trial { seed, number: generation }.stream(Purpose::Aside(u8::MAX));
        let mut pair = |_| {
            let steps = spread.iter().map(|spread| spread * normal(&mut stream)).collect_vec();
            [1.0, -1.0].map(|sign| {
                mean.iter().zip(&steps).map(|(mean, step)| mean + sign * step).collect_vec()
            })
        };
        let points = (0..tune.population.div_ceil(2))
            .flat_map(&mut pair)
            .take(tune.population as usize)
            .collect_vec();
        // A candidate that the game refuses has no score, and ranks last.
        let score = |point: &Vec<f64>| {
            let cell = experiment
                .variant(tune.cell, tune.ranges.iter().map(|span| &*span.path).zip(values(point)))
                .ok();
            let score = cell.and_then(|cell| {
                measure(
                    &cell,
                    &tune.metric,
                    seed,
                    generation * tune.trials..(generation + 1) * tune.trials,
                )
            });
            progress.advance(tune.trials);
            score
        };
        // A cache that fails here costs only time; the run that follows reports it.
        let known = cache.and_then(|cache| cache.get(key, seed, generation..generation).ok()?);
        let scores: Vec<Option<f64>> =
            known.inspect(|_| progress.skip(tune.trials * tune.population)).unwrap_or_else(|| {
                let scores = points.par_iter().with_max_len(1).map(score).collect();
                let _ = cache.map(|cache| cache.put(key, seed, generation..generation, &scores));
                scores
            });
        history.push(scores.iter().flatten().sum::<f64>() / scores.iter().flatten().count() as f64);

        let cost = |score: &Option<f64>| {
            score.map_or(f64::INFINITY, |score| if tune.maximise { -score } else { score })
        };
        let ranked = points
            .iter()
            .zip(&scores)
            .sorted_by(|a, b| cost(a.1).total_cmp(&cost(b.1)))
            .map(|(point, _)| point)
            .collect_vec();
        for (axis, (mean, spread)) in mean.iter_mut().zip(&mut spread).enumerate() {
            let average = |of: &dyn Fn(f64) -> f64| {
                ranked
                    .iter()
                    .zip(&weights)
                    .map(|(point, weight)| weight * of(point[axis] - *mean))
                    .sum::<f64>()
                    / weights.iter().sum::<f64>()
            };
            let variance = (1.0 - SPREAD_RATE) * *spread * *spread
                + SPREAD_RATE * average(&|step| step * step);
            (*mean, *spread) = (
                (*mean + average(&|step| step)).clamp(0.0, 1.0),
                variance.sqrt().clamp(SPREADS.1, SPREADS.0),
            );
        }
    }
    (values(&mean), history)
}

/// Box and Muller's transform.
fn normal(stream: &mut Stream) -> f64 {
    (-2.0 * libm::log1p(-stream.unit())).sqrt() * libm::cos(TAU * stream.unit())
}
