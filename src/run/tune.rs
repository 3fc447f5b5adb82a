//! The searches of `[tune]`: halving where the points are few, and otherwise a cross-entropy method.
//!
//! Each generation plays fresh trials, and no trial of a search is one of the experiment's own.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::ops::Range;
use std::slice;
use std::sync::{Mutex, PoisonError};

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::batch::length;
use super::cache::{Cache, Key, Keys, RecordLabel};
use super::execute::measure;
use super::training::Trainer;
use crate::experiment::{Candidate, Cell, Experiment, Goal, Tune};
use crate::game::Value;
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};
use crate::stats::Tally;

/// A bit that is set in the seeds of a search, and in no experiment's own seed.
const TUNING_SEEDS: u64 = 1 << 63;
/// The initial and greatest standard deviation of the candidates, as a share of each range.
const MAX_SPREAD: f64 = 0.25;
const MIN_SPREAD: f64 = 0.01;
/// How far the spread moves towards that of the better candidates in one generation.
const SPREAD_RATE: f64 = 0.2;

/// A point of whole numbers is judged by its own scores once it has been tried this often.
const MIN_TRIES: usize = 5;

/// A place in the search: for each range, a share of the way along it.
type SearchPoint = Vec<f64>;

/// Runs the search of `[tune]`, if there is one still to run, and gives its cell the winner.
pub fn search(
    experiment: &mut Experiment,
    cache: Option<&Cache>,
    trainer: Trainer<'_>,
) -> anyhow::Result<()> {
    let Some(tune) = experiment.tune.as_ref().filter(|tune| tune.history.is_empty()) else {
        return Ok(());
    };
    let seed = experiment.seeds[0] | TUNING_SEEDS;
    let key = Keys::tuning(experiment, tune);
    if experiment.tunes_cards() {
        trainer.train(slice::from_ref(&experiment.cells[tune.cell]))?;
    }
    let scorer = Scorer { experiment, tune, seed, key, cache, trainer, computed: Mutex::default() };
    let search = if tune.halving.is_empty() { cross_entropy } else { halving };
    let (winner, history) = search(&scorer)?;
    Ok(experiment.adopt(&winner, history)?)
}

/// The winner, and each generation's candidates.
type Found = (SearchPoint, Vec<Vec<Candidate>>);

/// Sequential halving: tries every point, and after each round drops the worse half, judged by all
/// the trials so far.
///
/// Candidates that are ranked by score play the same trials (common random numbers), so their
/// shared luck cancels. Shared luck does not cancel in the distance from a target, so with a target
/// each candidate plays trials of its own.
fn halving(scorer: &Scorer<'_>) -> anyhow::Result<Found> {
    let tune = scorer.tune;
    // Each point that is left, with the trials in which it had a score, and their total.
    let mut left = tune.points().into_iter().map(|point| (point, 0.0, 0.0)).collect_vec();
    let (mut history, mut played) = (Vec::new(), 0);
    for (generation, round) in (0..).zip(tune.rounds()) {
        left.truncate(round.candidates as usize);
        let points = left.iter().map(|(point, ..)| point.clone()).collect();
        let stride = if tune.target.is_some() { round.trials } else { 0 };
        let trials = CandidateTrials { first: played..played + round.trials, stride };
        let tried = scorer.play(points, generation, &trials)?;
        for ((_, trials, total), candidate) in left.iter_mut().zip(&tried) {
            if let Some(score) = candidate.score {
                *trials += round.trials as f64;
                *total += round.trials as f64 * score;
            }
        }
        let cost = |&(_, trials, total): &(SearchPoint, f64, f64)| {
            if trials > 0.0 { tune.goal().cost(total / trials) } else { f64::INFINITY }
        };
        // Ties go to the point nearest the centre. A winner at the end of a range would wrongly
        // suggest that a wider range may do better.
        let off_centre =
            |point: &SearchPoint| point.iter().map(|share| (share - 0.5).abs()).sum::<f64>();
        left.sort_by(|a, b| {
            cost(a).total_cmp(&cost(b)).then(off_centre(&a.0).total_cmp(&off_centre(&b.0)))
        });
        history.push(tried);
        played += round.trials + stride * (round.candidates - 1);
    }
    Ok((left.swap_remove(0).0, history))
}

/// The cross-entropy method, with mirrored sampling: each generation draws pairs of candidates
/// about a mean, which then moves towards the better candidates. The winner is the last mean, not a
/// lucky candidate.
fn cross_entropy(scorer: &Scorer<'_>) -> anyhow::Result<Found> {
    let &Scorer { experiment, tune, seed, .. } = scorer;
    let mut gaussian = Gaussian::new(tune.ranges.len());
    let (mut history, mut means) = (Vec::new(), Vec::new());
    for generation in 0..tune.generations {
        let mut stream = Trial { seed, number: generation }.stream(Purpose::Aside(u8::MAX));
        let points = gaussian.draw(tune.population as usize, &mut stream);
        let first = generation * tune.trials..(generation + 1) * tune.trials;
        let tried = scorer.play(points, generation, &CandidateTrials { first, stride: 0 })?;
        gaussian.follow(&rank(&tried, tune.goal()));
        history.push(tried);
        means.push(gaussian.mean.clone());
    }
    let tried = history.iter().flatten();
    let winner = match experiment.cells[tune.cell].is_sampled() {
        true => nearest_whole(tune, tried)
            .or_else(|| tune.target.map(|_| centre(&means[means.len() / 2..]))),
        // A computed score owes nothing to luck.
        false => rank(tried, tune.goal()).into_iter().next(),
    };
    Ok((winner.unwrap_or(gaussian.mean), history))
}

/// The point nearest the target, if all the ranges are of whole numbers. Such points are tried many
/// times, so their pooled scores are a better guide than the rounded mean.
fn nearest_whole<'a>(
    tune: &Tune,
    tried: impl Iterator<Item = &'a Candidate>,
) -> Option<SearchPoint> {
    tune.target.filter(|_| tune.ranges.iter().all(|range| range.is_whole))?;
    let mut by_values = IndexMap::<Vec<Value>, (&SearchPoint, Vec<f64>)>::new();
    for Candidate { point, score } in tried {
        by_values.entry(values(tune, point)).or_insert((point, Vec::new())).1.extend(score);
    }
    let well_tried = by_values.into_values().filter(|(_, scores)| scores.len() >= MIN_TRIES);
    // The standard error is added, so that a point with few tries does not win by luck.
    let cost = |scores: &[f64]| {
        let mean = Tally::real(scores).estimate()?;
        Some(tune.goal().cost(mean.value) + mean.interval?.se)
    };
    let costed = well_tried.filter_map(|(point, scores)| Some((point, cost(&scores)?)));
    costed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point.clone())
}

/// The average of several generations' means, which evens out the luck that moves each of them near
/// a target.
fn centre(points: &[SearchPoint]) -> SearchPoint {
    let mean =
        |axis: usize| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64;
    (0..points[0].len()).map(mean).collect()
}

fn values(tune: &Tune, point: &[f64]) -> Vec<Value> {
    tune.values_at(point).map(|(_, value)| value).collect()
}

/// The normal distribution that candidates are drawn from.
struct Gaussian {
    mean: SearchPoint,
    spread: Vec<f64>,
}

impl Gaussian {
    fn new(dimensions: usize) -> Self {
        Self { mean: vec![0.5; dimensions], spread: vec![MAX_SPREAD; dimensions] }
    }

    fn draw(&self, population: usize, stream: &mut Stream) -> Vec<SearchPoint> {
        let mut candidates: Vec<SearchPoint> = Vec::new();
        while candidates.len() < population {
            let steps = self.spread.iter().map(|spread| spread * normal(stream)).collect_vec();
            for sign in [1.0, -1.0] {
                let moved = self.mean.iter().zip(&steps).map(|(mean, step)| mean + sign * step);
                candidates.push(moved.collect());
            }
        }
        candidates.truncate(population);
        candidates
    }

    /// Moves towards the better half of `ranked`. With μ points in that half, rank i has the weight
    /// ln(μ + ½) − ln i, as in CMA-ES.
    fn follow(&mut self, ranked: &[SearchPoint]) {
        let better = ranked.len() / 2;
        let weights =
            (1..=better).map(|rank| libm::log((better as f64 + 0.5) / rank as f64)).collect_vec();
        let total: f64 = weights.iter().sum();
        for (axis, (mean, spread)) in self.mean.iter_mut().zip(&mut self.spread).enumerate() {
            let steps = ranked.iter().map(|point| point[axis] - *mean).collect_vec();
            let average = |of: fn(f64) -> f64| {
                let terms = steps.iter().zip(&weights).map(|(&step, weight)| weight * of(step));
                terms.sum::<f64>() / total
            };
            let variance =
                (1.0 - SPREAD_RATE) * *spread * *spread + SPREAD_RATE * average(|step| step * step);
            *mean = (*mean + average(|step| step)).clamp(0.0, 1.0);
            *spread = variance.sqrt().clamp(MIN_SPREAD, MAX_SPREAD);
        }
    }
}

/// The trials of a generation: the first candidate plays `first`, and each later candidate plays
/// the same range shifted by a further `stride`.
struct CandidateTrials {
    first: Range<u64>,
    stride: u64,
}

impl CandidateTrials {
    fn of(&self, candidate: usize) -> Range<u64> {
        let shift = candidate as u64 * self.stride;
        self.first.start + shift..self.first.end + shift
    }
}

/// Plays candidates, or finds their scores in the cache.
struct Scorer<'a> {
    experiment: &'a Experiment,
    tune: &'a Tune,
    seed: u64,
    key: Key,
    cache: Option<&'a Cache>,
    trainer: Trainer<'a>,
    /// The scores of computed cells, which never change.
    computed: Mutex<HashMap<Vec<Value>, Option<f64>>>,
}

impl Scorer<'_> {
    fn play(
        &self,
        points: Vec<SearchPoint>,
        generation: u64,
        trials: &CandidateTrials,
    ) -> anyhow::Result<Vec<Candidate>> {
        let scores = self.scores(&points, generation, trials)?;
        Ok(points
            .into_iter()
            .zip(scores)
            .map(|(point, score)| Candidate { point, score })
            .collect())
    }

    /// Each candidate's score. Errors of the cache are ignored here, since they cost only time, and
    /// the run that follows reports them.
    fn scores(
        &self,
        candidates: &[SearchPoint],
        generation: u64,
        trials: &CandidateTrials,
    ) -> anyhow::Result<Vec<Option<f64>>> {
        let label = RecordLabel::new(self.key, self.seed, generation..generation);
        if let Some(known) = self.cache.and_then(|cache| cache.get(label).ok()?) {
            self.trainer.progress.recall(length(&trials.first) * candidates.len() as u64);
            return Ok(known);
        }
        // Candidates with the same values would play the same games.
        let distinct =
            candidates.iter().unique_by(|candidate| values(self.tune, candidate)).collect_vec();
        self.trainer
            .progress
            .skip(length(&trials.first) * (candidates.len() - distinct.len()) as u64);
        if self.experiment.cells[self.tune.cell].trains() {
            let cells = distinct.iter().filter_map(|candidate| self.cell(candidate)).collect_vec();
            self.trainer.train(&cells)?;
        }
        let score = |(number, candidate): (usize, &&SearchPoint)| {
            let score = self.score(candidate, trials.of(number));
            self.trainer.progress.advance(length(&trials.first));
            Ok((values(self.tune, candidate), score?))
        };
        let known: HashMap<_, _> = distinct
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .map(score)
            .collect::<anyhow::Result<_>>()?;
        let scores =
            candidates.iter().map(|candidate| known[&values(self.tune, candidate)]).collect();
        if let Some(cache) = self.cache {
            let _ = cache.put(label, &scores);
        }
        Ok(scores)
    }

    /// `None` if the game refuses the candidate.
    fn cell(&self, candidate: &[f64]) -> Option<Cell> {
        self.experiment.candidate(self.tune, candidate).ok()
    }

    /// A candidate that the game refuses has no score.
    fn score(&self, candidate: &[f64], trials: Range<u64>) -> anyhow::Result<Option<f64>> {
        let values = values(self.tune, candidate);
        let computed = || self.computed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = computed().get(&values) {
            return Ok(known);
        }
        let Some(cell) = self.cell(candidate) else { return Ok(None) };
        let score = measure(&cell, &self.tune.metric, self.seed, trials, self.trainer.progress);
        if let (Ok(score), false) = (&score, cell.is_sampled()) {
            computed().insert(values, *score);
        }
        score.map_err(|error| match error.downcast::<Problem>() {
            Ok(problem) => {
                let values = self.tune.describe(candidate);
                problem.help(format!("this was while tuning, with {values}")).into()
            }
            Err(error) => error,
        })
    }
}

/// The best first, and those without a score last.
fn rank<'a>(candidates: impl IntoIterator<Item = &'a Candidate>, goal: Goal) -> Vec<SearchPoint> {
    let cost =
        |candidate: &Candidate| candidate.score.map_or(f64::INFINITY, |score| goal.cost(score));
    let ranked = candidates.into_iter().sorted_by(|a, b| cost(a).total_cmp(&cost(b)));
    ranked.map(|candidate| candidate.point.clone()).collect()
}

/// A standard normal draw, by the Box–Muller transform.
fn normal(stream: &mut Stream) -> f64 {
    (-2.0 * libm::log1p(-stream.unit())).sqrt() * libm::cos(TAU * stream.unit())
}
