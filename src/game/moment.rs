//! The step of a game that a reader should look at.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// Counted from 0. A number past the last event stands for the ending.
    pub event: usize,
    pub sentence: String,
    /// Each option of the step's choice, with how its chooser then fares.
    pub odds: Vec<(String, String)>,
}

impl Moment {
    pub fn new(event: usize, sentence: impl Into<String>) -> Self {
        Self { event, sentence: sentence.into(), odds: Vec::new() }
    }
}
