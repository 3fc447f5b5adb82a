//! One game, told move by move.

use crate::canvas::Canvas;

/// What `playlab replay` shows.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    pub(crate) lines: Vec<String>,
    pub(crate) picture: Option<Canvas>,
}

impl Replay {
    /// A replay in words, a line for each move.
    pub fn new(lines: Vec<String>) -> Self {
        Self { lines, picture: None }
    }

    pub(crate) fn pictured(self, picture: Option<Canvas>) -> Self {
        Self { picture, ..self }
    }
}
