//! The faults that the mere results of skilled games show: in the seats, the draws and the ends.

use itertools::Itertools;

use super::sides::Sides;
use super::yardstick::Yardstick;
use crate::digits::Digits;
use crate::game::{Diagnosis, Fault, FaultKind};
use crate::stats::Evidence;

/// A seat is favoured if it wins this much more than its share, which for two players is 55%.
const UNFAIR: f64 = 1.1;
/// A game is drawish if more than this share of skilled games are drawn.
const MOST: f64 = 0.5;
/// A game may fail to end this often.
const MAX_UNFINISHED: f64 = 0.01;

pub struct Scoreboard<'a> {
    pub sides: &'a Sides,
    /// By side, its name in a sentence.
    pub names: Vec<String>,
    /// By game, each side's score. A game that did not end has none.
    pub games: Vec<Vec<f64>>,
    pub yardstick: &'a Yardstick,
    /// False if every game is sure to end.
    pub has_turn_limit: bool,
}

/// A seat's part of the win, which those with the top score share.
pub fn share_of_win(scores: &[f64], seat: usize) -> f64 {
    let top = scores.iter().copied().fold(f64::MIN, f64::max);
    let winners = scores.iter().filter(|&&score| score == top).count();
    scores.get(seat).map_or(f64::NAN, |&score| f64::from(score == top) / winners as f64)
}

pub fn is_drawn(scores: &[f64]) -> bool {
    scores.len() > 1 && scores.iter().all_equal()
}

impl Scoreboard<'_> {
    /// The number of faults that [`Self::examine`] looks for.
    pub fn tests(sides: usize) -> usize {
        sides + 2
    }

    fn share(&self, of: impl Fn(&[f64]) -> f64) -> Option<Evidence> {
        self.yardstick.share(&self.games.iter().map(|scores| of(scores)).collect_vec())
    }

    /// A side's fair share of the wins.
    fn fair(&self) -> f64 {
        1.0 / self.names.len() as f64
    }

    /// Adds its findings to `diagnosis`. `tell` makes the game with this index a fault's example.
    pub fn examine(&self, diagnosis: &mut Diagnosis, mut tell: impl FnMut(&mut Fault, usize)) {
        let mut add =
            |diagnosis: &mut Diagnosis, mut fault: Fault, shows: &dyn Fn(&[f64]) -> bool| {
                self.games
                    .iter()
                    .position(|scores| shows(scores))
                    .into_iter()
                    .for_each(|game| tell(&mut fault, game));
                diagnosis.faults.push(fault);
            };
        let digits = Digits::fixed(true, 0);

        if self.sides.has_rivals() {
            let sides = (0..self.names.len())
                .filter_map(|side| self.share(|scores| share_of_win(scores, side)))
                .collect_vec();
            diagnosis.seats = sides.iter().map(|side| side.estimate).collect();
            let favoured = sides
                .iter()
                .enumerate()
                .filter_map(|(side, &wins)| Some((side, self.advantage(side, wins)?)));
            let before = diagnosis.faults.len();
            for (side, fault) in favoured {
                add(diagnosis, fault, &|scores| share_of_win(scores, side) == 1.0);
            }
            let most = sides
                .iter()
                .map(|side| side.high)
                .reduce(f64::max)
                .filter(|_| diagnosis.faults.len() == before);
            diagnosis.blind_spots.extend(most.map(|most| {
                let fair = digits.number(self.fair());
                format!("that a seat wins {} where {fair} is fair", digits.number(most))
            }));
            if let Some(draws) =
                self.share(|scores| is_drawn(scores).into()).filter(|draws| draws.low > MOST)
            {
                let clause = match draws.estimate.value {
                    1.0 => "every game of skilled play is drawn".to_owned(),
                    _ => format!("{} of skilled games are drawn", digits.estimate(draws.estimate)),
                };
                add(diagnosis, Fault::new(FaultKind::Drawish, draws.estimate, clause), &is_drawn);
            }
        }
        match self.share(|scores| scores.is_empty().into()).filter(|_| self.has_turn_limit) {
            Some(Evidence { estimate, low: MAX_UNFINISHED.., .. }) => {
                let clause = format!("{} of the games do not end", digits.estimate(estimate));
                add(
                    diagnosis,
                    Fault::new(FaultKind::Endless, estimate, clause),
                    &<[f64]>::is_empty,
                );
            }
            Some(Evidence { high, .. }) if high > MAX_UNFINISHED || !self.sides.has_rivals() => {
                diagnosis
                    .blind_spots
                    .push(format!("that {} of the games never end", digits.number(high)));
            }
            _ => {}
        }
    }

    /// How far a side's score is above the table's mean.
    pub fn lead(&self, side: usize) -> Option<Evidence> {
        let leads = self.games.iter().map(|scores| Self::lead_in(scores, side));
        self.yardstick.difference(&leads.collect_vec())
    }

    /// A side's lead over the table's mean in one game, or NaN if the game did not end.
    pub fn lead_in(scores: &[f64], side: usize) -> f64 {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        scores.get(side).map_or(f64::NAN, |score| score - mean)
    }

    /// Notes whether the intervals of [`Self::examine`] could hide a fault.
    pub fn add_doubts(&self, diagnosis: &mut Diagnosis) {
        let highest = |of: &dyn Fn(&[f64]) -> f64| self.share(of).map_or(1.0, |share| share.high);
        let may_be_favoured = |side: usize| {
            highest(&|scores| share_of_win(scores, side)) > UNFAIR * self.fair()
                && self.lead(side).is_none_or(|lead| lead.high >= 0.0)
        };
        diagnosis.could_hide_fault |= (0..self.names.len()).any(may_be_favoured)
            || (self.has_turn_limit
                && highest(&|scores| scores.is_empty().into()) > MAX_UNFINISHED);
        let draws = highest(&|scores| is_drawn(scores).into());
        if self.sides.has_rivals() && draws > MOST {
            let share = Digits::fixed(true, 0).number(draws);
            diagnosis.doubt(format!("that {share} of the games are drawn"));
        }
    }

    fn advantage(&self, side: usize, wins: Evidence) -> Option<Fault> {
        let fair = self.fair();
        let finished = || self.games.iter().filter(|scores| !scores.is_empty());
        // In poker, one can win most hands and lose money.
        let lead: f64 =
            finished().map(|scores| scores[side] - fair * scores.iter().sum::<f64>()).sum();
        (wins.low > UNFAIR * fair && lead > 0.0).then(|| {
            let digits = Digits::fixed(true, 0);
            let (player, share) = (&self.names[side], digits.estimate(wins.estimate));
            let clause = format!("{player} wins {share}, where {} is fair", digits.number(fair));
            let has_ties = finished().any(|scores| share_of_win(scores, side).fract() > 0.0);
            let evidence = if has_ties { "A shared win or a draw counts in part." } else { "" };
            Fault {
                evidence: evidence.to_owned(),
                ..Fault::of_seat(self.sides.0[side][0], wins.estimate, clause)
            }
        })
    }
}
