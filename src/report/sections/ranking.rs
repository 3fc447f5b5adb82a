//! Several rule sets, from the most broken to the least.

use itertools::Itertools;

use super::study::Study;
use crate::report::page::{Page, Table};

pub const MAX_RANKED: usize = 60;

/// Empty unless there are a few, and all of them were diagnosed.
pub fn ranked<'s, 'a>(studies: &'s [Study<'a>]) -> Vec<&'s Study<'a>> {
    let all_diagnosed = studies.iter().all(|study| study.diagnosed.is_some());
    if !all_diagnosed || !(2..=MAX_RANKED).contains(&studies.len()) {
        return Vec::new();
    }
    let soundness = |study: &&Study<'_>| {
        let needs_thought = !study.has_rule();
        let is_lower_bound = needs_thought && !study.is_fully_judged();
        let depth = study.diagnosis("lookahead").map_or(0.0, |estimate| estimate.value);
        (needs_thought, is_lower_bound, (1000.0 * depth) as u64)
    };
    studies.iter().sorted_by_key(soundness).collect()
}

pub fn add(page: &mut Page, studies: &[Study<'_>]) {
    let ranked = ranked(studies);
    if ranked.is_empty() {
        return;
    }
    page.paragraph("From the most broken to the least: first the games that a short rule settles, then by how little look-ahead perfect play takes. Where the solver could not judge every position, the look-ahead is only a lower bound, and the game is ranked after the others.");
    let mut table = Table::new([
        "rank",
        "game",
        "perfect play",
        "short rule",
        "look-ahead",
        "safe moves",
        "random draws",
        "thinking pays to depth",
    ]);
    for (index, study) in ranked.into_iter().enumerate() {
        let bound = if study.is_fully_judged() { "" } else { " or more" };
        let rule =
            study.solution("by_rule").map_or("", |_| if study.has_rule() { "yes" } else { "no" });
        let result = study.solved.map_or("", |_| study.result().unwrap_or("unsolved"));
        table.push([
            (index + 1).to_string(),
            study.name.clone(),
            result.to_owned(),
            rule.to_owned(),
            study.shown("lookahead") + bound,
            study.shown("safe_moves"),
            study.with_interval("draws"),
            study.paying_depth(),
        ]);
    }
    page.table("ranking", table.without_blank_columns());
}
