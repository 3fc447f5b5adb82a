//! What playlab's players play for: the win, or their own score.

use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Aim {
    Win,
    Score,
}

impl Aim {
    /// The aim of a game that declares none, judged by the scores of some finished games. Only where
    /// a player's gain need not be a rival's loss do points and wins call for different play.
    pub fn of_endings(endings: &[Vec<f64>]) -> Self {
        let size = endings.iter().flatten().fold(0.0, |most, score| score.abs().max(most));
        let sums = endings.iter().map(|scores| scores.iter().sum::<f64>()).minmax().into_option();
        let is_constant_sum = sums.is_none_or(|(least, most)| most - least <= 1e-9 * size);
        let is_shared = endings.iter().all(|scores| scores.iter().all_equal());
        if is_constant_sum || is_shared { Self::Score } else { Self::Win }
    }

    /// What a game with these final `scores` is worth to a seat. A win is worth 1 even if it is shared
    /// with partners, and a draw is an equal share of 1.
    pub fn payoff(self, scores: &[f64], seat: usize) -> f64 {
        match self {
            Self::Score => scores[seat],
            Self::Win if scores.iter().all_equal() => 1.0 / scores.len() as f64,
            Self::Win => scores.iter().all(|&score| score <= scores[seat]).into(),
        }
    }
}
