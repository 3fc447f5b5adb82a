//! What the scores of the skilled games show, which depends on what the players play for.

use itertools::Itertools;

use super::lab::{Inquiry, Tell};
use crate::diagnosis::{Scoreboard, is_drawn, share_of_win};
use crate::digits::Digits;
use crate::game::{Diagnosis, Fault, nth_player};
use crate::stats::Tally;
use crate::tabletop::Rulebook;
use crate::tabletop::referee::Record;

/// Sums of scores count as one if they differ by this share of the largest score.
const TOLERANCE: f64 = 1e-9;

/// What the players of a game play for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stakes {
    /// Having the top score. A lone player's game counts here, since it has no seats to compare.
    Wins,
    /// Scores with a constant sum, as in poker.
    Points,
    /// One score, which everyone gets: the game is cooperative.
    Shared,
}

impl Stakes {
    /// Skilled players may tie every game, or win every one together, so `games` must include random ones.
    pub fn of<'a>(games: impl Iterator<Item = &'a Record>) -> Self {
        let games =
            games.map(|record| &record.scores[..]).filter(|scores| scores.len() > 1).collect_vec();
        if games.iter().all(|scores| is_drawn(scores)) {
            return if games.iter().all_equal() { Self::Wins } else { Self::Shared };
        }
        let is_only_a_win = |scores: &&[f64]| {
            (0..scores.len()).all(|seat| scores[seat] == share_of_win(scores, seat))
        };
        let largest = games
            .iter()
            .copied()
            .flatten()
            .fold(0.0, |largest: f64, score| largest.max(score.abs()));
        let sums = games.iter().map(|scores| scores.iter().sum::<f64>()).minmax();
        let has_constant_sum =
            sums.into_option().is_some_and(|(least, most)| most - least <= TOLERANCE * largest);
        if has_constant_sum && !games.iter().all(is_only_a_win) { Self::Points } else { Self::Wins }
    }

    /// The number of faults that [`examine`] looks for.
    pub fn tests(self, players: usize) -> usize {
        let in_scores = if self == Self::Points { players } else { 0 };
        Scoreboard { players, games: Vec::new() }.tests() + in_scores
    }
}

pub fn examine<R: Rulebook>(
    inquiry: &Inquiry<'_, R>,
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) {
    let is_team = inquiry.stakes == Stakes::Shared;
    // A team counts as one player, and rivals' draws count alike whatever their scores.
    let players = if is_team { 1 } else { inquiry.lab.players() };
    let draw = vec![0.0; players];
    let games = inquiry.games.iter().map(|game| match &game.record.scores[..] {
        scores @ [_, ..] if is_team => &scores[..1],
        scores if is_drawn(scores) => &draw,
        scores => scores,
    });
    let scoreboard = Scoreboard { players, games: games.collect() };
    scoreboard.examine(inquiry.strictness, diagnosis, &mut *tell);
    scoreboard.add_doubts(inquiry.strictness, diagnosis);
    match inquiry.stakes {
        Stakes::Wins => {}
        Stakes::Points => examine_points(inquiry, &scoreboard, diagnosis, tell),
        Stakes::Shared => diagnosis.team_result = team_result(inquiry, &scoreboard),
    }
}

/// Finds the seats that score more than their share, though they may win no more often.
fn examine_points<R>(
    inquiry: &Inquiry<'_, R>,
    scoreboard: &Scoreboard<'_>,
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) {
    let (margin, digits) = (inquiry.scale.margin(), inquiry.scale.digits());
    let mut hidden: f64 = 0.0;
    for seat in 0..scoreboard.players {
        let Some(lead) = scoreboard.lead(seat, inquiry.strictness, inquiry.scale.deviation) else {
            continue;
        };
        if lead.low <= margin {
            hidden = hidden.max(lead.high);
            continue;
        }
        let clause = format!(
            "{} scores {} a game, against the average seat",
            nth_player(seat),
            digits.gain(lead.estimate)
        );
        let mut fault = Fault { is_in_scores: true, ..Fault::of_seat(seat, lead.estimate, clause) };
        if diagnosis.faults.iter().all(|found| found.subject != fault.subject) {
            let shows = |scores: &&[f64]| Scoreboard::lead_in(scores, seat) > 0.0;
            tell(&mut fault, scoreboard.games.iter().position(shows).unwrap_or(0));
            diagnosis.faults.push(fault);
        }
    }
    if hidden > margin {
        diagnosis.doubt(format!("that a seat scores {} more than the average", digits.gap(hidden)));
    }
}

fn team_result<R>(inquiry: &Inquiry<'_, R>, scoreboard: &Scoreboard<'_>) -> Option<String> {
    let scores = scoreboard.games.iter().copied().flatten().copied().collect_vec();
    let is_won_or_lost =
        inquiry.scale.has_shares && scores.iter().all(|score| score.fract() == 0.0);
    let estimate =
        if is_won_or_lost { Tally::rate(&scores) } else { Tally::real(&scores) }.estimate()?;
    let result = Digits::of(is_won_or_lost, [estimate]).estimate(estimate);
    let verb = if is_won_or_lost { "wins" } else { "scores" };
    let scope = if scores.len() < scoreboard.games.len() { " in the games that end" } else { "" };
    Some(format!("in skilled play the team {verb} {result}{scope}"))
}
