//! Work that looks for faults in a cell's rules, and what the runner lends it.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Diagnosis, Monitor, Stop, Trainee};
use crate::input::Problem;
use crate::random::Trial;

/// The part of a sampled cell that looks for faults in its rules. The runner calls the methods in order.
pub trait Examiner: Send + Sync {
    /// How its work is shared among the stages. `None` if it does nothing before the trials, and its
    /// effort follows from their number.
    fn schedule(&self) -> Option<Schedule> {
        None
    }

    /// Does what takes just one thread, beside the other cells' surveys.
    fn survey(&self, _workshop: Workshop<'_>) -> Result<(), Stop> {
        Ok(())
    }

    /// Chooses who plays the trials, and gives the number of them that the effort pays for. It is
    /// called from outside parallel work, so it may train players.
    fn cast(&self, _workshop: Workshop<'_>) -> Result<u64, Stop> {
        Ok(u64::MAX)
    }

    /// `trials` are the first of those that the cell has played.
    fn examine(&self, trials: &[Trial], workshop: Workshop<'_>) -> Result<Diagnosis, Stop>;
}

/// An examiner's work, and the share of it that each stage may take.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// In the units of a run's progress, where a trial is usually one.
    pub units: f64,
    pub survey: f64,
    pub cast: f64,
    pub trials: f64,
    pub examine: f64,
}

/// Keeps an examiner's finished tasks, and follows its progress. Shares are of its whole schedule.
pub trait Clerk: Sync {
    /// The result of a task that an earlier run finished. It then counts as done.
    fn recall(&self, _task: &str, _share: f64) -> Option<Vec<u8>> {
        None
    }

    fn keep(&self, _task: &str, _share: f64, _result: &[u8]) -> Result<(), Problem> {
        Ok(())
    }

    /// Hears of finished work whose result is not kept.
    fn advance(&self, _share: f64) {}

    /// Hears of work that proves needless.
    fn spare(&self, _share: f64) {}

    /// Equips a trainee from the cache, or trains it.
    fn train(&self, _trainee: &dyn Trainee, _share: f64) -> Result<(), Stop> {
        Ok(())
    }
}

/// The clerk who keeps nothing.
impl Clerk for () {}

#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    pub monitor: Monitor<'a>,
    pub clerk: &'a dyn Clerk,
}

impl Workshop<'_> {
    /// Does a task that takes this `share` of the schedule, unless an earlier run has. `task` must tell
    /// it from the cell's other tasks.
    pub fn once<T: Serialize + DeserializeOwned>(
        self,
        task: impl Debug,
        share: f64,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let task = format!("{task:?}");
        let known = self.clerk.recall(&task, share);
        if let Some(result) = known.and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return Ok(result);
        }
        let result = work()?;
        // Work that was cancelled may have returned early.
        self.monitor.check()?;
        let bytes = postcard::to_allocvec(&result)
            .map_err(|error| Problem::new(format!("a result cannot be stored: {error}")))?;
        self.clerk.keep(&task, share, &bytes)?;
        Ok(result)
    }
}
