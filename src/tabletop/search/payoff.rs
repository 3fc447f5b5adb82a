//! What the end of an imagined game is worth to each seat.

use crate::tabletop::aim::Aim;

/// The most that a score adds to a win or a loss.
const TIE_BREAK: f64 = 1e-4;

/// Turns scores into payoffs, for one search.
///
/// Where the aim is to win, a trace of the score is added. It is lost among wins and losses, but
/// decides between options that always win or always lose, since the search scales its exploration
/// to the spread of the payoffs.
pub struct Payoffs {
    aim: Aim,
    /// The size of the first scores that were not all zero.
    unit: f64,
    by_seat: Vec<f64>,
}

impl Payoffs {
    pub fn new(aim: Aim) -> Self {
        Self { aim, unit: 0.0, by_seat: Vec::new() }
    }

    pub fn of<'a>(&'a mut self, scores: &'a [f64]) -> &'a [f64] {
        if self.aim == Aim::Score {
            return scores;
        }
        if self.unit == 0.0 {
            self.unit = scores.iter().fold(0.0, |most, score| score.abs().max(most));
        }
        let squashed =
            |score: f64| if score == 0.0 { 0.0 } else { score / (self.unit + score.abs()) };
        let payoff = |seat| self.aim.payoff(scores, seat) + TIE_BREAK * squashed(scores[seat]);
        self.by_seat.clear();
        self.by_seat.extend((0..scores.len()).map(payoff));
        &self.by_seat
    }
}
