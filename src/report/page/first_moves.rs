//! A solved cell's first moves, and a best line.

use itertools::Itertools;

use super::{Page, Table};
use crate::analysis::Results;
use crate::game::MoveValue;

/// A row names at most this many moves, and the table has at most this many rows.
const MAX_NAMED: usize = 16;

pub fn add(page: &mut Page, results: &Results<'_>, cell: usize) {
    let Some(answer) = results.outcomes[cell].answer().filter(|answer| !answer.moves.is_empty())
    else {
        return;
    };
    let is_score = results.experiment.cells[cell].metric("score").is_some();
    let merit = |first: &MoveValue| {
        (
            first.value,
            -i64::from(first.value.unwrap_or(0).signum())
                * i64::from(first.remoteness.unwrap_or(0)),
        )
    };
    let ranked =
        answer.moves.iter().sorted_by_key(|first| std::cmp::Reverse(merit(first))).collect_vec();
    let mut table = Table::new(["for its maker", "first moves"]);
    for alike in ranked.chunk_by(|a, b| merit(a) == merit(b)).take(MAX_NAMED) {
        let plies = alike[0].remoteness.map_or(String::new(), |plies| format!(" in {plies}"));
        let result = match alike[0].value {
            None => "not solved".to_owned(),
            Some(0) => "draws".to_owned(),
            Some(value) => format!(
                "{}{plies}{}",
                if value > 0 { "wins" } else { "loses" },
                if is_score { format!(" by {}", value.abs()) } else { String::new() }
            ),
        };
        let more = if alike.len() > MAX_NAMED {
            format!(" and {} more", alike.len() - MAX_NAMED)
        } else {
            String::new()
        };
        table.push([
            result,
            alike.iter().take(MAX_NAMED).map(|first| &first.name).join(", ") + &more,
        ]);
    }
    page.table("first_moves", table);
    if !answer.line.is_empty() {
        page.paragraph(format!(
            "A best line begins: {}.",
            answer.line.iter().take(2 * MAX_NAMED).join(", ")
        ));
    }
}
