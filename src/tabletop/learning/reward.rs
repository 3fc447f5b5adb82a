//! What the end of a game is worth to each seat, on the scale of the network's values.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::statistics::Moments;
use crate::tabletop::aim::Aim;

/// A payoff counts for at most this many standard deviations.
const MAX_DEVIATIONS: f64 = 8.0;
/// What a game that does not end is worth, in standard deviations. To rivals it is about as bad as a
/// loss, and to a lone player or a team it is worse than nearly any ending.
const ENDLESS_TO_RIVALS: f32 = -1.0;
const ENDLESS_TO_A_TEAM: f32 = -4.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reward {
    aim: Aim,
    /// Whether the players' scores have ever differed.
    pub has_rivals: bool,
    /// How far a margin stands in for a win, from 1 down to 0. A margin says more than a win does, so a
    /// beginner learns faster from it.
    pub leniency: f64,
    pub payoffs: Moments,
    margins: Moments,
}

/// How far a seat's score is above the table's mean.
fn margin(scores: &[f64], seat: usize) -> f64 {
    scores[seat] - scores.iter().sum::<f64>() / scores.len() as f64
}

impl Reward {
    pub fn new(aim: Aim) -> Self {
        let (payoffs, margins) = Default::default();
        Self { aim, has_rivals: false, leniency: 1.0, payoffs, margins }
    }

    /// Follows the scores of a batch of games.
    pub fn note<'a>(&mut self, games: impl Iterator<Item = &'a [f64]> + Clone) {
        self.has_rivals |= games.clone().any(|scores| !scores.iter().all_equal());
        let seats = games.flat_map(|scores| (0..scores.len()).map(move |seat| (scores, seat)));
        self.margins.note(seats.clone().map(|(scores, seat)| margin(scores, seat)));
        let known = *self;
        self.payoffs.note(seats.map(|(scores, seat)| known.payoff(scores, seat)));
    }

    fn payoff(&self, scores: &[f64], seat: usize) -> f64 {
        let payoff = self.aim.payoff(scores, seat);
        if self.aim == Aim::Score {
            return payoff;
        }
        // A win or a loss has a standard deviation of about this.
        let lead = 0.45 * self.margins.standardise(margin(scores, seat), 3.0);
        payoff + self.leniency * (1.0 / scores.len() as f64 + lead - payoff)
    }

    /// A game with no `scores` did not end.
    pub fn standardised(&self, scores: Option<&[f64]>, seat: usize) -> f32 {
        match scores {
            Some(_) if self.payoffs.is_empty() => 0.0,
            Some(scores) => {
                self.payoffs.standardise(self.payoff(scores, seat), MAX_DEVIATIONS) as f32
            }
            None if self.has_rivals => ENDLESS_TO_RIVALS,
            None => ENDLESS_TO_A_TEAM,
        }
    }
}
