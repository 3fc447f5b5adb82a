//! What is measured of a game, by every method.

use super::rules::Winner;
use crate::game::{Better, Metric, Scale};

pub const METRICS: [Metric; 2] = [
    Metric::new("village_wins", Scale::Rate, "the last wolf was lynched")
        .titled("games that the village wins")
        .better(Better::Higher)
        .of_side("village"),
    Metric::new("days", Scale::Whole, "lynchings by the end"),
];

/// The metrics of a game that ended so, in the order of [`METRICS`].
pub fn row((winner, days): (Winner, u32)) -> [f64; 2] {
    [(winner == Winner::Village).into(), days.into()]
}
