//! What the scores of the skilled games show, which depends on what the players play for.

use itertools::Itertools;

use super::inquiry::{Inquiry, Objective, Tell};
use super::scoreboard::{Scoreboard, is_drawn};
use crate::digits::Digits;
use crate::english::nth_player;
use crate::game::{Diagnosis, Fault};
use crate::stats::Tally;

pub fn examine(inquiry: &Inquiry<'_>, diagnosis: &mut Diagnosis, tell: &mut Tell<'_>) {
    let is_team = inquiry.objective == Objective::Shared;
    // A team counts as one player, and rivals' draws count alike whatever their scores.
    let players = if is_team { 1 } else { inquiry.lab.game.players() };
    let draw = vec![0.0; players];
    let games = inquiry.games.iter().map(|game| match &game.record.scores[..] {
        scores @ [_, ..] if is_team => &scores[..1],
        scores if is_drawn(scores) => &draw,
        scores => scores,
    });
    let has_turn_limit = inquiry.lab.game.max_turns < u32::MAX;
    let scoreboard = Scoreboard { players, games: games.collect(), has_turn_limit };
    scoreboard.examine(inquiry.strictness, diagnosis, &mut *tell);
    scoreboard.add_doubts(inquiry.strictness, diagnosis);
    match inquiry.objective {
        Objective::Wins => {}
        Objective::Points => examine_points(inquiry, &scoreboard, diagnosis, tell),
        Objective::Shared => diagnosis.team_result = team_result(inquiry, &scoreboard),
    }
}

/// Finds the seats that score more than their share, though they may win no more often.
fn examine_points(
    inquiry: &Inquiry<'_>,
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

fn team_result(inquiry: &Inquiry<'_>, scoreboard: &Scoreboard<'_>) -> Option<String> {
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
