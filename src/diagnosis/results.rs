//! What the scores of the skilled games show, which depends on what the players play for.

use itertools::Itertools;

use super::inquiry::{Inquiry, Tell};
use super::notes::Notes;
use super::scoreboard::{Scoreboard, is_drawn};
use super::sides::Objective;
use crate::digits::Digits;
use crate::game::{Diagnosis, Fault};

pub fn examine(inquiry: &Inquiry<'_>, diagnosis: &mut Diagnosis, tell: &mut Tell<'_>) {
    let Inquiry { lab, sides, yardstick, .. } = inquiry;
    // Draws count alike whatever their scores.
    let scores = |notes: &Notes<'_>| match sides.scores(&notes.record) {
        scores if is_drawn(&scores) => vec![0.0; scores.len()],
        scores => scores,
    };
    // What a side brings, such as a deck, may be the cause of its advantage.
    let brought = Some(lab.game.rulebook.seat_values()).filter(|values| !values.iter().all_equal());
    let name = |side: usize| match &brought {
        Some(values) => {
            let own = sides.0[side].iter().map(|&seat| &values[seat]).unique();
            format!("{}, with {},", sides.name(side), own.format(" and "))
        }
        None => sides.name(side),
    };
    let scoreboard = Scoreboard {
        sides,
        names: (0..sides.0.len()).map(name).collect(),
        games: inquiry.games.iter().map(scores).collect(),
        yardstick,
        has_turn_limit: lab.game.max_turns < u32::MAX,
    };
    scoreboard.examine(diagnosis, |fault, game| tell(fault, game, None));
    scoreboard.add_doubts(diagnosis);
    if inquiry.objective == Objective::Points {
        examine_points(inquiry, &scoreboard, diagnosis, tell);
    }
    let favoured = diagnosis.faults.iter_mut().filter(|fault| fault.subject.is_some());
    for fault in favoured.filter(|_| brought.is_some()) {
        let advice = "A tournament tells the seat's part from that of what it brings.";
        fault.evidence = format!("{} {advice}", fault.evidence).trim_start().to_owned();
    }
    diagnosis.sides.clone_from(&sides.0);
    diagnosis.team_result = match (sides.has_teams(), sides.has_rivals()) {
        (true, false) => team_result(inquiry, &scoreboard),
        (true, true) => diagnosis.seats.first().map(|&wins| {
            format!(
                "in skilled play {} wins {}",
                sides.name(0),
                Digits::fixed(true, 0).estimate(wins)
            )
        }),
        (false, _) => None,
    };
}

/// Finds the sides that score more than their share, though they may win no more often.
fn examine_points(
    inquiry: &Inquiry<'_>,
    scoreboard: &Scoreboard<'_>,
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) {
    let (margin, digits) = (inquiry.scale.margin(), inquiry.scale.digits());
    let mut hidden: f64 = 0.0;
    for (side, name) in scoreboard.names.iter().enumerate() {
        let Some(lead) = scoreboard.lead(side) else {
            continue;
        };
        if lead.low <= margin {
            hidden = hidden.max(lead.high);
            continue;
        }
        let clause = format!(
            "{name} scores {} a game, against the average seat",
            digits.gain(lead.estimate)
        );
        let seat = inquiry.sides.0[side][0];
        let mut fault = Fault { is_in_scores: true, ..Fault::of_seat(seat, lead.estimate, clause) };
        if diagnosis.faults.iter().all(|found| found.subject != fault.subject) {
            let shows = |scores: &Vec<f64>| Scoreboard::lead_in(scores, side) > 0.0;
            tell(&mut fault, scoreboard.games.iter().position(shows).unwrap_or(0), None);
            diagnosis.faults.push(fault);
        }
    }
    if hidden > margin {
        diagnosis.doubt(format!("that a seat scores {} more than the average", digits.gap(hidden)));
    }
}

fn team_result(inquiry: &Inquiry<'_>, scoreboard: &Scoreboard<'_>) -> Option<String> {
    let scores = scoreboard
        .games
        .iter()
        .map(|scores| scores.first().copied().unwrap_or(f64::NAN))
        .collect_vec();
    let is_won_or_lost = scores.iter().all(|score| score.is_nan() || [0.0, 1.0].contains(score));
    let estimate = inquiry.yardstick.mean(&scores, is_won_or_lost)?;
    let result = Digits::of(is_won_or_lost, [estimate]).estimate(estimate);
    let verb = if is_won_or_lost { "wins" } else { "scores" };
    let scope =
        if scores.iter().any(|score| score.is_nan()) { " in the games that end" } else { "" };
    Some(format!("in skilled play the team {verb} {result}{scope}"))
}
