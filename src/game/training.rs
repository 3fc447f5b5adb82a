//! What a game tells of a player that it has trained, as data for a report to set out.

use serde::{Deserialize, Serialize};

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
