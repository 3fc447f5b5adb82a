//! A solved cell's first moves, and a best line.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::analysis::Results;
use crate::game::MoveValue;
use crate::report::digits::count;
use crate::report::page::{Page, Table};

/// A row names at most this many moves, and the table has at most this many rows.
const MAX_NAMED: usize = 16;
const MAX_LINE_PLIES: usize = 32;

pub fn add(page: &mut Page, results: &Results<'_>, cell: usize) {
    let Some(answer) = results.outcomes[cell].answer().filter(|answer| !answer.moves.is_empty())
    else {
        return;
    };
    let is_score = results.experiment.cells[cell].metric("score").is_some();
    let ranked = answer.moves.iter().sorted_by_key(|first| Reverse(merit(first))).collect_vec();
    let mut table = Table::new(["the player who moves", "first moves"]);
    for alike in ranked.chunk_by(|a, b| merit(a) == merit(b)).take(MAX_NAMED) {
        let mut names = alike.iter().take(MAX_NAMED).map(|first| &first.name).join(", ");
        if alike.len() > MAX_NAMED {
            names += &format!(" and {} more", alike.len() - MAX_NAMED);
        }
        table.push([result(alike[0], is_score), names]);
    }
    page.table("first_moves", table);
    if !answer.line.is_empty() {
        let line = answer.line.iter().take(MAX_LINE_PLIES).join(", ");
        page.paragraph(format!("A best line begins: {line}."));
    }
}

/// The value comes first. Then the winner hurries, and the loser delays.
fn merit(first: &MoveValue) -> impl Ord + use<> {
    let sign = i64::from(first.value.unwrap_or(0).signum());
    (first.value, -sign * i64::from(first.remoteness.unwrap_or(0)))
}

fn result(first: &MoveValue, is_score: bool) -> String {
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
