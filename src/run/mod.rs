//! From cells to tallies, on every thread. Nothing here knows a particular game or an output format.
//!
//! Tallies merge exactly and each trial has its own random numbers, so work may be cut anywhere,
//! done in any order, and taken from the cache.

mod batch;
mod cache;
mod extremes;
mod outcome;
mod play;
mod progress;
mod ranges;
mod round;
mod runner;
mod sample;
mod shard;
mod stopping;
mod tune;

pub use self::cache::{Cache, Key, Keys, Label, MAX_ROWS, program};
pub use self::outcome::{Outcome, Reading};
pub use self::play::{measure, play};
pub use self::progress::{Progress, units};
pub use self::ranges::{chunks, length, rows_at_once};
pub use self::runner::Runner;
pub use self::sample::Sample;
pub use self::shard::{MAX_SHARDS, Shard};
pub use self::tune::settle;
