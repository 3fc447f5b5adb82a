//! What the scores of some games show of who plays with whom, and for what.

use itertools::Itertools;

use super::scoreboard::{is_drawn, share_of_win};
use crate::digits::Digits;
use crate::english::{listed, nth_player};
use crate::random::Trial;
use crate::tabletop::{Aim, Record};

/// The least gain that counts, in standard deviations of a result. For two players who win or lose, that
/// is five percentage points.
const MARGIN: f64 = 0.1;
/// Sums of scores count as one if they differ by this share of the largest score.
const TOLERANCE: f64 = 1e-9;

/// What the players of a game play for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    /// Having the top score. A lone player's game counts here, since it has no seats to compare.
    Wins,
    /// Scores with a constant sum, as in poker.
    Points,
    /// One score, which everyone gets: the game is cooperative.
    Shared,
}

impl Objective {
    /// `games` are the scores of finished games. Skilled players may tie every game, or win every one
    /// together, so they must include random ones.
    pub fn of(games: &[&[f64]]) -> Self {
        if games.iter().all(|scores| scores.iter().all_equal()) {
            let is_team = games.iter().any(|scores| is_drawn(scores)) && !games.iter().all_equal();
            return if is_team { Self::Shared } else { Self::Wins };
        }
        let is_only_a_win = |scores: &&[f64]| {
            scores.iter().all(|&score| score == 0.0 || score == 1.0)
                || (0..scores.len()).all(|seat| scores[seat] == share_of_win(scores, seat))
        };
        let largest =
            games.iter().copied().flatten().fold(0.0, |most: f64, score| most.max(score.abs()));
        let sums = games.iter().map(|scores| scores.iter().sum::<f64>()).minmax();
        let has_constant_sum =
            sums.into_option().is_some_and(|(least, most)| most - least <= TOLERANCE * largest);
        if has_constant_sum && !games.iter().all(is_only_a_win) { Self::Points } else { Self::Wins }
    }
}

/// The seats of each side. A side is one player, a partnership, or the whole of a cooperative team.
#[derive(Clone)]
pub struct Sides(pub Vec<Vec<usize>>);

impl Sides {
    /// Partners always score alike, and have beaten someone together.
    pub fn of(games: &[&[f64]], players: usize, objective: Objective) -> Self {
        let are_partners = |one: usize, other: usize| {
            let has_won = |scores: &&[f64]| !is_drawn(scores) && share_of_win(scores, one) > 0.0;
            objective == Objective::Shared
                || games.iter().all(|scores| scores[one] == scores[other])
                    && games.iter().any(has_won)
        };
        let mut sides: Vec<Vec<usize>> = Vec::new();
        for seat in 0..players {
            match sides.iter_mut().find(|side| are_partners(side[0], seat)) {
                Some(side) => side.push(seat),
                None => sides.push(vec![seat]),
            }
        }
        Self(sides)
    }

    pub fn has_rivals(&self) -> bool {
        self.0.len() > 1
    }

    pub fn has_teams(&self) -> bool {
        self.0.iter().any(|side| side.len() > 1)
    }

    /// The side that is tried on a deal. Camps change with each trial, so sides change with each two.
    pub fn on(&self, trial: Trial) -> &[usize] {
        &self.0[(trial.number / 2 % self.0.len() as u64) as usize]
    }

    /// By side. Empty if the game is unfinished.
    pub fn scores(&self, record: &Record) -> Vec<f64> {
        self.0.iter().filter_map(|side| record.scores.get(side[0]).copied()).collect()
    }

    /// Such as `the first player`, or `the team of players 1 and 3`.
    pub fn name(&self, side: usize) -> String {
        match &self.0[side][..] {
            &[seat] => nth_player(seat),
            seats => {
                let players = seats.iter().map(|seat| seat + 1).collect_vec();
                format!("the team of players {}", listed(&players, "and"))
            }
        }
    }
}

/// What a seat's results are like, in random and in skilled play. A result is what it plays for.
#[derive(Clone, Copy)]
pub struct Scale {
    aim: Aim,
    pub has_shares: bool,
    pub deviation: f64,
    /// What a game that does not end is worth: a draw to rivals, and the worst to anyone else.
    unfinished: f64,
}

impl Scale {
    pub fn of(games: &[&[f64]], aim: Aim, sides: &Sides) -> Self {
        let aim = if sides.has_rivals() { aim } else { Aim::Score };
        let results = |scores| (0..<[f64]>::len(scores)).map(move |seat| aim.payoff(scores, seat));
        let results = games.iter().copied().flat_map(results).collect_vec();
        let count = results.len().max(1) as f64;
        let mean = results.iter().sum::<f64>() / count;
        let squares: f64 = results.iter().map(|result| (result - mean) * (result - mean)).sum();
        Self {
            aim,
            has_shares: results.iter().all(|result| (0.0..=1.0).contains(result)),
            deviation: (squares / count).sqrt(),
            unfinished: if sides.has_rivals() {
                mean
            } else {
                results.into_iter().fold(mean, f64::min)
            },
        }
    }

    /// The least gain that counts.
    pub fn margin(self) -> f64 {
        MARGIN * self.deviation
    }

    pub fn result(self, record: &Record, seat: usize) -> f64 {
        if record.scores.is_empty() {
            self.unfinished
        } else {
            self.aim.payoff(&record.scores, seat)
        }
    }

    pub fn digits(self) -> Digits {
        Digits::showing_gap(self.has_shares, self.margin() / 2.0)
    }

    /// For the effect of one card, which may be far less than the margin.
    pub fn fine_digits(self) -> Digits {
        Digits::showing_gap(self.has_shares, self.margin() / 10.0)
    }

    /// What a result is called in a sentence.
    pub fn noun(self) -> &'static str {
        if self.has_shares { "wins" } else { "score" }
    }
}
