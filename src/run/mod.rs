//! From cells to tallies, on every thread. Nothing here knows a particular game or a file format.
//!
//! Tallies merge exactly and each trial has its own random numbers, so work may be cut anywhere
//! and done in any order.

mod batch;
mod extremes;
mod outcome;
mod rounds;
mod sample;
mod spool;
mod stopping;
mod tune;

use std::io;
use std::ops::Range;

use rayon::prelude::*;

pub use outcome::{Outcome, Reading};
pub use sample::Sample;
pub use spool::Spool;

use crate::experiment::{Cell, Experiment};
use crate::game::{Columns, Work};
use crate::input::Problem;
use crate::stats::Tally;

/// Hears of work as it is finished, from any thread.
pub trait Progress: Sync {
    /// `units` more are done or found needless: a unit is a trial, or a computed cell.
    fn advance(&self, units: u64);

    /// Something that the user should know, such as that the run is waiting.
    fn note(&self, _message: &str) {}
}

impl Progress for () {
    fn advance(&self, _: u64) {}
}

/// The units that a whole run reports to its [`Progress`].
pub fn units(experiment: &Experiment) -> u64 {
    let tuning =
        experiment.tune.as_ref().map_or(0, |tune| tune.generations * tune.population * tune.trials);
    let seeds = experiment.seeds.len() as u64;
    experiment
        .cells
        .iter()
        .map(|cell| (cell.trials * seeds).max(1))
        .fold(tuning, u64::saturating_add)
}

/// Runs the search of `[tune]`, if there is one still to run, and gives its cell the winner.
pub fn settle(experiment: &mut Experiment, progress: &dyn Progress) -> Result<(), Problem> {
    let Some(tune) = experiment.tune.as_ref().filter(|tune| tune.progress.is_empty()) else {
        return Ok(());
    };
    let (winner, history) = tune::search(experiment, tune, progress);
    experiment.adopt(winner, history)
}

/// The mean of one metric over some trials of a cell, on this thread.
pub fn measure(cell: &Cell, metric: &str, seed: u64, trials: Range<u64>) -> Option<f64> {
    const AT_A_TIME: u64 = 4096;
    let mut tally = Tally::real(&[]);
    for first in trials.clone().step_by(AT_A_TIME as usize) {
        let (mut columns, end) =
            (Columns::new(cell.measures.native(), 0), trials.end.min(first + AT_A_TIME));
        cell.sampler()?.sample(seed, first..end, &mut columns);
        cell.measures.derive(&cell.values, &mut columns, (end - first) as usize);
        tally.merge(&Tally::real(columns.column(cell.metric(metric)?)));
    }
    Some(tally.estimate()?.value)
}

/// Runs every cell on rayon's current pool. Each trial's row goes to the `spool`, if there is one.
pub fn run(
    experiment: &Experiment,
    spool: Option<&Spool>,
    progress: &dyn Progress,
) -> io::Result<Vec<Outcome>> {
    let samples = rounds::sample_all(experiment, spool, progress)?;
    let finish = |(cell, sample): (&Cell, Sample)| match &cell.work {
        Work::Sample(_) => Outcome::Sampled(sample),
        Work::Compute(computation) => {
            let answer = computation.compute();
            progress.advance(1);
            Outcome::Computed(answer)
        }
    };
    Ok(experiment.cells.par_iter().zip(samples).with_max_len(1).map(finish).collect())
}
