//! The faults that the mere results of skilled games show: in the seats, the draws and the ends.

use itertools::Itertools;

use crate::digits::Digits;
use crate::english::nth_player;
use crate::game::{Diagnosis, Fault, FaultKind};
use crate::stats::{Evidence, Strictness};

/// A seat is favoured if it wins this much more than its share, which for two players is 55%.
const UNFAIR: f64 = 1.1;
/// A game is drawish if more than this share of skilled games are drawn.
const MOST: f64 = 0.5;
/// A game may fail to end this often.
const MAX_UNFINISHED: f64 = 0.01;

/// The scores of each game. A game that did not end has none.
pub struct Scoreboard<'a> {
    pub players: usize,
    pub games: Vec<&'a [f64]>,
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
    pub fn tests(players: usize) -> usize {
        players + 2
    }

    /// Whether all players always score alike, and it is the score that varies.
    pub fn is_cooperative(&self) -> bool {
        let finished = || self.games.iter().filter(|scores| !scores.is_empty());
        finished().all(|scores| is_drawn(scores)) && !finished().all_equal()
    }

    /// Adds its findings to `diagnosis`. `tell` makes the game with this index a fault's example.
    pub fn examine(
        &self,
        strictness: Strictness,
        diagnosis: &mut Diagnosis,
        mut tell: impl FnMut(&mut Fault, usize),
    ) {
        let mut add =
            |diagnosis: &mut Diagnosis, mut fault: Fault, shows: &dyn Fn(&[f64]) -> bool| {
                self.games
                    .iter()
                    .position(|scores| shows(scores))
                    .into_iter()
                    .for_each(|game| tell(&mut fault, game));
                diagnosis.faults.push(fault);
            };
        let share = |of: &dyn Fn(&[f64]) -> f64| {
            strictness.share(&self.games.iter().map(|scores| of(scores)).collect_vec())
        };
        let digits = Digits::fixed(true, 0);

        if self.players > 1 && !self.is_cooperative() {
            let seats = (0..self.players)
                .filter_map(|seat| share(&|scores| share_of_win(scores, seat)))
                .collect_vec();
            diagnosis.seats = seats.iter().map(|seat| seat.estimate).collect();
            let favoured = seats
                .iter()
                .enumerate()
                .filter_map(|(seat, &wins)| Some((seat, self.advantage(seat, wins)?)));
            let before = diagnosis.faults.len();
            for (seat, fault) in favoured {
                add(diagnosis, fault, &|scores| share_of_win(scores, seat) == 1.0);
            }
            let most = seats
                .iter()
                .map(|seat| seat.high)
                .reduce(f64::max)
                .filter(|_| diagnosis.faults.len() == before);
            diagnosis.blind_spots.extend(most.map(|most| {
                let fair = digits.number(1.0 / self.players as f64);
                format!("that a seat wins {} where {fair} is fair", digits.number(most))
            }));
            if let Some(draws) =
                share(&|scores| is_drawn(scores).into()).filter(|draws| draws.low > MOST)
            {
                let clause = match draws.estimate.value {
                    1.0 => "every game of skilled play is drawn".to_owned(),
                    _ => format!("{} of skilled games are drawn", digits.estimate(draws.estimate)),
                };
                add(diagnosis, Fault::new(FaultKind::Drawish, draws.estimate, clause), &is_drawn);
            }
        }
        match share(&|scores| scores.is_empty().into()).filter(|_| self.has_turn_limit) {
            Some(Evidence { estimate, low: MAX_UNFINISHED.., .. }) => {
                let clause = format!("{} of the games do not end", digits.estimate(estimate));
                add(
                    diagnosis,
                    Fault::new(FaultKind::Endless, estimate, clause),
                    &<[f64]>::is_empty,
                );
            }
            Some(Evidence { high, .. }) if high > MAX_UNFINISHED || self.players == 1 => {
                diagnosis
                    .blind_spots
                    .push(format!("that {} of the games never end", digits.number(high)));
            }
            _ => {}
        }
    }

    /// How far a seat's score is above the table's mean. `large` is a plausible size for a lead, which
    /// widens the interval of a sample that never varied.
    pub fn lead(&self, seat: usize, strictness: Strictness, large: f64) -> Option<Evidence> {
        let finished = self.games.iter().filter(|scores| !scores.is_empty());
        let leads = finished.map(|scores| Self::lead_in(scores, seat));
        strictness.difference(&leads.collect_vec(), large)
    }

    /// A seat's lead over the table's mean in one game, or NaN if the game did not end.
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
            || (self.has_turn_limit
                && highest(&|scores| scores.is_empty().into()) > MAX_UNFINISHED);
        let draws = highest(&|scores| is_drawn(scores).into());
        if self.players > 1 && draws > MOST {
            let share = Digits::fixed(true, 0).number(draws);
            diagnosis.doubt(format!("that {share} of the games are drawn"));
        }
    }

    fn advantage(&self, seat: usize, wins: Evidence) -> Option<Fault> {
        let fair = 1.0 / self.players as f64;
        let finished = || self.games.iter().filter(|scores| !scores.is_empty());
        // In poker, one can win most hands and lose money.
        let lead: f64 =
            finished().map(|scores| scores[seat] - fair * scores.iter().sum::<f64>()).sum();
        (wins.low > UNFAIR * fair && lead > 0.0).then(|| {
            let digits = Digits::fixed(true, 0);
            let (player, share) = (nth_player(seat), digits.estimate(wins.estimate));
            let clause = format!("{player} wins {share}, where {} is fair", digits.number(fair));
            let has_ties = finished().any(|scores| share_of_win(scores, seat).fract() > 0.0);
            let evidence = if has_ties { "A shared win or a draw counts in part." } else { "" };
            Fault { evidence: evidence.to_owned(), ..Fault::of_seat(seat, wins.estimate, clause) }
        })
    }
}
