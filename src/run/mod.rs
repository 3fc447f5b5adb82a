//! From cells to tallies, on every thread. Nothing here knows a particular game or an output format.
//!
//! Tallies merge exactly and each trial has its own random numbers, so work may be cut anywhere,
//! done in any order, and taken from the cache.

mod batch;
mod cache;
mod extremes;
mod outcome;
mod round;
mod sample;
mod shard;
mod stopping;
mod tune;

use std::io;
use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

pub use self::cache::{Cache, Key, Keys, MAX_ROWS, program};
pub use self::outcome::{Outcome, Reading};
use self::round::Round;
pub use self::sample::Sample;
pub use self::shard::{MAX_SHARDS, Shard};
pub use self::tune::settle;
use crate::experiment::{Cell, Experiment, Precision};
use crate::game::{Answer, Columns, Computation, Work};
use crate::stats::Tally;

/// Hears of work as it is finished, from any thread. A unit is a trial, or a computed cell.
pub trait Progress: Sync {
    /// `units` more are done.
    fn advance(&self, _units: u64) {}

    /// `units` need not be done after all: they are cached, or another shard's, or past the precision.
    fn skip(&self, _units: u64) {}

    /// Something that the user should know, such as that the run is waiting.
    fn note(&self, _message: &str) {}
}

impl Progress for () {}

/// The units that a whole run reports to its [`Progress`].
pub fn units(experiment: &Experiment) -> u64 {
    let tuning =
        experiment.tune.as_ref().map_or(0, |tune| tune.generations * tune.population * tune.trials);
    experiment
        .cells
        .iter()
        .map(|cell| (cell.trials * experiment.seeds.len() as u64).max(1))
        .fold(tuning, u64::saturating_add)
}

/// Runs cells on rayon's current pool.
pub struct Runner<'a> {
    experiment: &'a Experiment,
    pub keys: Keys,
    /// The trial table needs one.
    pub cache: Option<&'a Cache>,
    shard: Option<Shard>,
    progress: &'a dyn Progress,
}

impl<'a> Runner<'a> {
    pub fn new(
        experiment: &'a Experiment,
        cache: Option<&'a Cache>,
        progress: &'a dyn Progress,
    ) -> Self {
        Self { experiment, keys: Keys::new(experiment), cache, shard: None, progress }
    }

    pub fn run(&self) -> io::Result<Vec<Outcome>> {
        let finish = |(number, (cell, sample)): (usize, (&Cell, Sample))| match &cell.work {
            Work::Sample(_) => Ok(Outcome::Sampled(sample)),
            Work::Compute(computation) => {
                self.answer(number, computation.as_ref()).map(Outcome::Computed)
            }
        };
        self.experiment
            .cells
            .par_iter()
            .zip(self.sample()?)
            .enumerate()
            .with_max_len(1)
            .map(finish)
            .collect()
    }

    /// Only fills the cache, with one shard's part.
    pub fn run_shard(self, shard: Shard) -> io::Result<()> {
        Self { shard: Some(shard), ..self }.run().map(drop)
    }

    /// All of a cell's columns for trials that have been run.
    pub fn rows(
        &self,
        cache: &Cache,
        cell: usize,
        seed: u64,
        trials: Range<u64>,
    ) -> io::Result<Columns> {
        let played = &self.experiment.cells[cell];
        Ok(played.with_derived(cache.rows(
            self.keys.cells[cell],
            seed,
            trials,
            played.measures.native(),
        )?))
    }

    fn answer(&self, cell: usize, computation: &dyn Computation) -> io::Result<Answer> {
        let (key, is_anothers) = (
            self.keys.cells[cell],
            self.shard.is_some_and(|shard| shard.part(0..1, cell).is_empty()),
        );
        if let Some(known) = self
            .cache
            .map_or(Ok(None), |cache| cache.get(key, 0, 0..0))?
            .or(is_anothers.then(Answer::default))
        {
            self.progress.skip(1);
            return Ok(known);
        }
        let answer = computation.compute();
        self.progress.advance(1);
        self.cache.map_or(Ok(()), |cache| cache.put(key, 0, 0..0, &answer)).map(|()| answer)
    }

    /// A sample for each cell; a computed cell's is empty. A round ends at the next trial count
    /// where a cell might stop, so without `precision` there is usually just one.
    fn sample(&self) -> io::Result<Vec<Sample>> {
        let (experiment, cells) = (self.experiment, &self.experiment.cells);
        let mut samples: Vec<Mutex<Sample>> = cells.iter().map(|_| Mutex::default()).collect();
        let (mut running, mut played) = (cells.iter().map(Cell::is_sampled).collect::<Vec<_>>(), 0);
        while let Some(cap) = cells
            .iter()
            .zip(&running)
            .filter(|(_, running)| **running)
            .map(|(cell, _)| cell.trials)
            .min()
        {
            let checkpoint =
                experiment.precision.as_ref().map(|_| Precision::checkpoint_after(played));
            let end = checkpoint.map_or(cap, |checkpoint| checkpoint.min(cap));
            Round { runner: self, samples: &samples, running: &running, trials: played..end }
                .play()?;
            played = end;

            let mut samples: Vec<&mut Sample> = samples
                .iter_mut()
                .map(|sample| sample.get_mut().expect("no player panicked"))
                .collect();
            for number in stopping::stop_cells(
                experiment,
                &mut samples,
                &running,
                played,
                checkpoint == Some(played),
            ) {
                running[number] = false;
                self.progress.skip((cells[number].trials - played) * experiment.seeds.len() as u64);
            }
        }
        Ok(samples
            .into_iter()
            .map(|sample| sample.into_inner().expect("no player panicked"))
            .collect())
    }
}

/// The mean of one metric over some trials of a cell, on this thread.
pub fn measure(cell: &Cell, metric: &str, seed: u64, trials: Range<u64>) -> Option<f64> {
    let (mut tally, metric) = (Tally::real(&[]), cell.metric(metric)?);
    for first in trials.clone().step_by(MAX_ROWS as usize) {
        tally.merge(&Tally::real(
            cell.with_derived(batch::play(cell, seed, first..trials.end.min(first + MAX_ROWS)))
                .column(metric),
        ));
    }
    Some(tally.estimate()?.value)
}
