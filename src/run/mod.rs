//! From cells to tallies, on every thread. Nothing here knows a particular game or an output format.
//!
//! Tallies merge exactly and each trial has its own random numbers, so work may be cut anywhere,
//! done in any order, and taken from the cache.

mod batch;
mod cache;
mod dictionary;
mod examination;
mod execute;
mod extremes;
mod outcome;
mod players;
mod progress;
mod repeats;
mod round;
mod runner;
mod sample;
mod stopping;
mod task;
mod training;
mod tune;

pub use self::batch::{MAX_SHARDS, Shard, chunks, length, rows_at_once};
pub use self::cache::{Cache, Key, Keys, Lock, MAX_ROWS, RecordLabel, program};
pub use self::examination::{cast, cast_units};
pub use self::execute::{as_error, explain, measure, play, play_with, replay_command};
pub use self::outcome::Outcome;
pub use self::players::{Access, PlayerCache};
pub use self::progress::{Progress, units};
pub use self::runner::{Runner, settle};
pub use self::sample::Sample;
pub use self::training::Trainer;
pub use self::tune::search as tune;
