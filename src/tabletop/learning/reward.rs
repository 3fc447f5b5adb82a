//! What a game of practice is worth to each seat.

use super::model::Model;
use super::statistics::Moments;
use crate::tabletop::aim::Aim;

/// A payoff counts for at most this many standard deviations.
const MAX_DEVIATIONS: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Reward<'a> {
    pub model: &'a Model,
    /// Of recent [`margin`]s.
    pub margins: Moments,
    /// How far a margin stands in for a win, from 1 down to 0. A margin says more than a win does, so a
    /// beginner learns faster from it.
    pub leniency: f64,
}

/// How far a seat's score is above the table's mean.
pub fn margin(scores: &[f64], seat: usize) -> f64 {
    scores[seat] - scores.iter().sum::<f64>() / scores.len() as f64
}

impl Reward<'_> {
    pub fn payoff(&self, scores: &[f64], seat: usize) -> f64 {
        let payoff = self.model.aim.payoff(scores, seat);
        if self.model.aim == Aim::Score {
            return payoff;
        }
        let lead = 0.45 * self.margins.standardise(margin(scores, seat), 3.0);
        payoff + self.leniency * (1.0 / scores.len() as f64 + lead - payoff)
    }

    /// A game with no scores did not end. To rivals that is about as bad as a loss, and to a lone player or
    /// a team it is worse than nearly any ending.
    pub fn standardised(&self, scores: Option<&[f64]>, seat: usize) -> f32 {
        let Model { payoffs, has_rivals, .. } = self.model;
        match scores {
            Some(_) if payoffs.is_empty() => 0.0,
            Some(scores) => payoffs.standardise(self.payoff(scores, seat), MAX_DEVIATIONS) as f32,
            None if *has_rivals => -1.0,
            None => -4.0,
        }
    }
}
