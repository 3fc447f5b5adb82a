//! The result of perfect play from one position.

use crate::duel::rules::Value;

/// The result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub value: Value,
    /// Plies to the end. A draw has none, and nor has a result from a game's own theory.
    pub remoteness: Option<u32>,
}

impl Solution {
    pub const DRAW: Self = Self { value: Value::Draw, remoteness: None };

    pub fn in_plies(value: Value, plies: u32) -> Self {
        Self { value, remoteness: (value != Value::Draw).then_some(plies) }
    }

    /// The solution for the player who moved into the position, counting that move.
    pub fn earlier(self) -> Self {
        Self { value: -self.value, remoteness: self.remoteness.map(|plies| plies + 1) }
    }

    /// Greater is better: the winner hurries, and the loser delays.
    pub fn merit(self) -> (Value, i64) {
        (self.value, -(self.value as i64) * self.remoteness.map_or(0, i64::from))
    }
}
