//! From cells to tallies, on every thread. Nothing here knows a particular game or an output format.
//!
//! Tallies merge exactly and each trial has its own random numbers, so work may be cut anywhere,
//! done in any order, and taken from the cache.

mod batch;
mod cache;
mod outcome;
mod play;
mod round;
mod runner;
mod sample;
mod stopping;
mod tune;

pub use self::batch::{MAX_SHARDS, Shard, chunks, length, rows_at_once};
pub use self::cache::{Cache, Key, Keys, Label, MAX_ROWS, program};
pub use self::outcome::Outcome;
pub use self::play::{as_error, explain, measure, play};
pub use self::runner::{Progress, Runner, units};
pub use self::sample::Sample;
pub use self::tune::settle;
