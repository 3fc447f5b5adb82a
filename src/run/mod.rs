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

use std::io;

use rayon::prelude::*;

pub use outcome::{Outcome, Reading};
pub use sample::Sample;
pub use spool::Spool;

use crate::experiment::Experiment;
use crate::game::Work;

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
    let seeds = experiment.seeds.len() as u64;
    experiment.cells.iter().map(|cell| (cell.trials * seeds).max(1)).fold(0, u64::saturating_add)
}

/// Runs every cell on rayon's current pool. Each trial's row goes to the `spool`, if there is one.
pub fn run(
    experiment: &Experiment,
    spool: Option<&Spool>,
    progress: &dyn Progress,
) -> io::Result<Vec<Outcome>> {
    let samples = rounds::sample_all(experiment, spool, progress)?;
    let finish = |(cell, sample): (&crate::experiment::Cell, Sample)| match &cell.work {
        Work::Sample(_) => Outcome::Sampled(sample),
        Work::Compute(computation) => {
            let answer = computation.compute();
            progress.advance(1);
            Outcome::Computed(answer)
        }
    };
    Ok(experiment.cells.par_iter().zip(samples).with_max_len(1).map(finish).collect())
}
