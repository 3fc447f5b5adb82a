//! From cells to tallies, on every thread. Nothing here knows a particular game or an output format.
//!
//! Tallies merge exactly and each trial has its own random numbers, so work may be cut anywhere,
//! done in any order, and taken from the cache.

mod batch;
mod cache;
mod dictionary;
mod examine;
mod outcome;
mod play;
mod repeats;
mod round;
mod runner;
mod sample;
mod stopping;
mod tune;

pub use self::batch::{MAX_SHARDS, Shard, chunks, length, rows_at_once};
pub use self::cache::{Cache, Key, Keys, Label, MAX_ROWS, program};
pub use self::outcome::Outcome;
pub use self::play::{as_error, explain, measure, play, play_with, replay_command};
pub use self::runner::{Progress, Runner, units};
pub use self::sample::Sample;
use crate::experiment::Experiment;

/// Decides what only play can: the winner of `[tune]`, and the trials that each diagnosis can afford.
pub fn settle(
    experiment: &mut Experiment,
    cache: Option<&Cache>,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    tune::search(experiment, cache, progress)?;
    examine::plan(experiment, cache, progress)
}
