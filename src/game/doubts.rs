//! The faults that the results of skilled games neither show nor rule out.

use itertools::Itertools;

use super::digits::Digits;
use super::{Diagnosis, Scoreboard, is_drawn, share_of_win};
use crate::stats::{Evidence, Strictness};

/// The limits of [`Scoreboard::examine`]: a seat's wins over its fair share, the share of games that
/// are drawn, and the share that do not end.
const UNFAIR: f64 = 1.1;
const MOST: f64 = 0.5;
const MAX_UNFINISHED: f64 = 0.01;

impl Scoreboard<'_> {
    /// How far a seat's score is above the table's mean. `large` is the size of a large lead.
    pub fn lead(&self, seat: usize, strictness: Strictness, large: f64) -> Option<Evidence> {
        let finished = self.games.iter().filter(|scores| !scores.is_empty());
        let leads = finished.map(|scores| Self::lead_in(scores, seat));
        strictness.difference(&leads.collect_vec(), large)
    }

    /// The same in one game, and NaN if that did not end.
    pub fn lead_in(scores: &[f64], seat: usize) -> f64 {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        scores.get(seat).map_or(f64::NAN, |score| score - mean)
    }

    /// Notes whether the intervals of [`Self::examine`] could hide a fault.
    pub fn add_doubts(&self, strictness: Strictness, diagnosis: &mut Diagnosis) {
        let highest = |of: &dyn Fn(&[f64]) -> f64| {
            let values = self.games.iter().map(|scores| of(scores)).collect_vec();
            strictness.share(&values).map_or(1.0, |share| share.high)
        };
        let may_be_favoured = |seat: usize| {
            highest(&|scores| share_of_win(scores, seat)) > UNFAIR / self.players as f64
                && self.lead(seat, strictness, 0.0).is_none_or(|lead| lead.high >= 0.0)
        };
        diagnosis.could_hide_fault |= (0..self.players).any(may_be_favoured)
            || highest(&|scores| scores.is_empty().into()) > MAX_UNFINISHED;
        let draws = highest(&|scores| is_drawn(scores).into());
        if self.players > 1 && draws > MOST {
            let share = Digits::fixed(true, 0).number(draws);
            diagnosis.doubt(format!("that {share} of the games are drawn"));
        }
    }
}
