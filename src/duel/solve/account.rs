//! A solution in a designer's words: a sentence, the fault that it proves, and the first moves.

use std::cmp::Reverse;

use itertools::Itertools;

use super::solution::Solution;
use crate::duel::replay;
use crate::duel::rules::Value;
use crate::duel::terms::SEATS;
use crate::english::{count, counted, nth_player};
use crate::game::{Answer, Example, Fault, FaultKind, FindingsTable, MoveValue, Replay};
use crate::stats::Estimate;

/// A row names at most this many first moves, and their table has at most this many rows.
const MAX_NAMED: usize = 16;
const MAX_LINE_PLIES: usize = 32;

/// Adds the account of a game that is won, drawn or lost.
pub fn of_solution(answer: Answer, solution: Solution, has_rule: bool) -> Answer {
    let length = solution.remoteness.filter(|_| solution.value != Value::Draw);
    let length =
        length.map(|plies| format!(" in {}, counting both sides'", counted(plies.into(), "move")));
    let rule = match has_rule {
        true => " A short rule achieves it, so the game is over for anyone who learns the rule.",
        false => "",
    };
    let (result, length) = (result(solution.value), length.unwrap_or_default());
    let line = replay::in_words(&answer.line, SEATS, replay::ending(Some(solution.value), SEATS));
    let mut fault = proof(solution, has_rule, line);
    fault.example.take_if(|_| answer.line.is_empty());
    Answer {
        conclusion: Some(format!("With perfect play: {result}{length}.{rule}")),
        tables: Vec::from_iter(first_moves(&answer, false)),
        proof: Some(fault),
        ..answer
    }
}

/// Adds the account of a game that is won by a margin. Such a game is solved only near its end, which
/// proves no fault in its rules.
pub fn of_score(answer: Answer, score: i32) -> Answer {
    let margin = if score == 0 { String::new() } else { format!(" by {}", score.abs()) };
    Answer {
        conclusion: Some(format!("With perfect play: {}{margin}.", result(Value::of_sign(score)))),
        tables: Vec::from_iter(first_moves(&answer, true)),
        ..answer
    }
}

/// `value` is the first player's.
pub fn result(value: Value) -> &'static str {
    match value {
        Value::Win => "the first player wins",
        Value::Draw => "a draw",
        Value::Loss => "the second player wins",
    }
}

/// The fault that the `solution` of the start shows, with a best line as its example.
pub fn proof(solution: Solution, has_rule: bool, best_line: Replay) -> Fault {
    let (certain, how) = (Estimate::certain(1.0), if has_rule { ", by a short rule" } else { "" });
    let fault = if solution.value == Value::Draw {
        Fault::new(FaultKind::Drawish, certain, format!("perfect play always ends in a draw{how}"))
    } else {
        let seat = usize::from(solution.value == Value::Loss);
        let moves = solution.remoteness.filter(|&plies| plies > 0).map(|plies| plies.div_ceil(2));
        let moves =
            moves.map_or(String::new(), |moves| format!(" in {}", counted(moves.into(), "move")));
        Fault::of_seat(seat, certain, format!("{} can force a win{moves}{how}", nth_player(seat)))
    };
    Fault {
        example: Some(Box::new(Example { is_best_line: true, ..replay::example(best_line) })),
        ..fault
    }
}

/// The first moves from the best down, and a best line.
fn first_moves(answer: &Answer, is_score: bool) -> Option<FindingsTable> {
    answer.moves.first()?;
    let ranked = answer.moves.iter().sorted_by_key(|first| Reverse(merit(first))).collect_vec();
    let row = |alike: &[&MoveValue]| {
        let mut names = alike.iter().take(MAX_NAMED).map(|first| &first.name).join(", ");
        if alike.len() > MAX_NAMED {
            names += &format!(" and {} more", alike.len() - MAX_NAMED);
        }
        vec![result_of(alike[0], is_score), names]
    };
    let line = answer.line.iter().take(MAX_LINE_PLIES).join(", ");
    Some(FindingsTable {
        name: "first_moves".to_owned(),
        headings: ["result, and moves by both sides", "first moves"].map(String::from).into(),
        rows: ranked.chunk_by(|a, b| merit(a) == merit(b)).take(MAX_NAMED).map(row).collect(),
        note: (!line.is_empty()).then(|| format!("A best line begins: {line}.")),
    })
}

/// The value comes first. Then the winner hurries, and the loser delays.
fn merit(first: &MoveValue) -> impl Ord + use<> {
    let sign = i64::from(first.value.unwrap_or(0).signum());
    (first.value, -sign * i64::from(first.remoteness.unwrap_or(0)))
}

fn result_of(first: &MoveValue, is_score: bool) -> String {
    match first.value {
        None => "not solved".to_owned(),
        Some(0) => "draws".to_owned(),
        Some(value) => {
            let verb = if value > 0 { "wins" } else { "loses" };
            let plies =
                first.remoteness.map_or(String::new(), |plies| format!(" in {}", count(plies)));
            let margin = if is_score { format!(" by {}", value.abs()) } else { String::new() };
            format!("{verb}{plies}{margin}")
        }
    }
}
