//! What a game tells of a player that it has trained, as data for a report to set out.

use serde::{Deserialize, Serialize};

use crate::stats::Estimate;

/// The account of a finished training.
///
/// Its results are those of one seat among copies of an opponent. In a game without rivals, they are
/// the scores of one kind of player in every seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub measure: Measure,
    pub has_rivals: bool,
    /// What the player does, such as `plays to win`.
    pub aim: String,
    pub checkpoints: Vec<Checkpoint>,
    /// The position of the checkpoint that plays.
    pub kept: usize,
    /// What the last quarter of the training gained. `None` if it could not be measured.
    pub late_gain: Option<Estimate>,
    /// Random play, and then the author's strategies, on deals that had no say in what was kept.
    pub benchmarks: Vec<Benchmark>,
    /// Without rivals, each benchmark's mean score on the checkpoints' deals, to draw beside them.
    pub levels: Vec<Option<f64>>,
    pub habits: Vec<Habit>,
    /// What a best reply would gain, if the game is small enough to tell.
    pub exploitability: Option<f64>,
}

impl Training {
    pub fn is_still_rising(&self) -> bool {
        self.late_gain.is_some_and(|gain| gain.interval.is_some_and(|interval| interval.low > 0.0))
    }
}

/// What a training's results count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// A share, from 0 to 1.
    Wins,
    Score,
}

/// The player at one point of its training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The games of self-play so far.
    pub games: u64,
    /// Against each of the benchmarks in turn. Without rivals, there is only one.
    pub results: Vec<Option<Estimate>>,
}

/// The trained player beside another. A result is `None` if the games failed, or none ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    pub opponent: String,
    /// The opponent's result among its own copies.
    pub theirs: Option<Estimate>,
    /// The trained player's result in the opponent's place.
    pub ours: Option<Estimate>,
    /// The share of the trained player's games that did not end.
    pub unfinished: f64,
    /// Whether the opponent is a strategy that failed in some seat.
    pub has_failed: bool,
}

/// What a player does with one option, in games against itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habit {
    /// As replays write it.
    pub option: String,
    /// How often one seat takes it in a game, on average.
    pub times_a_game: f64,
    /// The share of its offers that are taken in the first, middle and last third of a seat's choices.
    /// `None` where it is too seldom offered to tell.
    pub taken: [Option<f64>; 3],
}
