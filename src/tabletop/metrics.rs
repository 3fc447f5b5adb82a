//! The metrics that every tabletop game has, and a trial's row of them.

use itertools::chain;

use super::parameters::{ENTRANTS, seat_table};
use super::referee::Record;
use crate::game::{Better, Columns, Metric, MetricKey, Role, Scale};

pub const DRAWS: Metric = Metric::new("draws", Scale::Rate, "everyone has the same score")
    .incidental()
    .in_role(Role::Draws);
pub const TURNS: Metric = Metric::new("turns", Scale::Whole, "the turns that the game took");
pub const UNFINISHED: Metric =
    Metric::new("unfinished", Scale::Rate, "the game did not end").in_role(Role::Warning);
pub const BLIND_MOVES: Metric = Metric::new(
    "blind_moves",
    Scale::Whole,
    "a thinking player moved at random, since no guess fitted what it had seen or no imagined game ended",
)
.in_role(Role::Warning);
pub const MATCH_POINTS: Metric = Metric::new(
    "match_points",
    Scale::Share,
    "tournament: how often the first entrant outscored the second, a tie being half",
)
.titled("first entrant's points")
.better(Better::Higher)
.of_side(ENTRANTS[0])
.in_role(Role::Points);
pub const OPTION_TAKEN: Metric = Metric::new(
    "option_taken",
    Scale::Share,
    "with `watched_option`: the share of its offers in the game that were taken",
);
pub const EXPLOITABILITY: Metric = Metric::new(
    "exploitability",
    Scale::Real,
    "solve: the mean of what the players could gain by a best response to the solution",
)
.in_role(Role::Exploitability);

fn for_each_player(players: usize, stem: &str, scale: Scale, help: &str) -> Vec<Metric> {
    let metric = |player| {
        let metric =
            Metric::named(format!("{stem}_{player}"), scale, format!("player {player}{help}"));
        let title = if players > 1 { format!("player {player}'s {stem}") } else { stem.to_owned() };
        let side = if players > 1 { seat_table(player - 1) } else { String::new() };
        Metric { title: title.into(), side: side.into(), ..metric.better(Better::Higher) }
    };
    (1..=players).map(metric).collect()
}

pub fn score_metrics(players: usize) -> Vec<Metric> {
    let scores = for_each_player(players, "score", Scale::Real, "'s score");
    scores.into_iter().map(|score| score.in_role(Role::Score)).collect()
}

/// The metrics of one game, in the order of [`game_row`]. `own` are the rulebook's.
pub fn game_metrics(players: usize, own: &[Metric]) -> Vec<Metric> {
    let wins = for_each_player(players, "wins", Scale::Rate, " wins, alone or with others");
    let endings = chain(wins.into_iter().map(|wins| wins.in_role(Role::Wins)), [DRAWS])
        .filter(|_| players > 1);
    chain!(endings, score_metrics(players), [TURNS], own.iter().cloned()).collect()
}

/// Adds the metrics of one game. An unfinished one has no `scores`, and gets `no_score` for each.
pub fn game_row(
    row: &mut Vec<f64>,
    players: usize,
    scores: &[f64],
    no_score: f64,
    turns: u32,
    counts: &[f64],
) {
    let top = scores.iter().copied().fold(f64::MIN, f64::max);
    let is_drawn = !scores.is_empty() && scores.iter().all(|&score| score == top);
    if players > 1 {
        let wins = (0..players).map(|seat| !is_drawn && scores.get(seat) == Some(&top));
        row.extend(wins.chain([is_drawn]).map(f64::from));
    }
    row.extend((0..players).map(|seat| scores.get(seat).copied().unwrap_or(no_score)));
    row.push(turns.into());
    row.extend(counts);
}

pub fn warnings() -> [Metric; 2] {
    [
        UNFINISHED.with_advice("such a game has no scores and no winner, so raise `max_turns` or give the game a sure end"),
        BLIND_MOVES.with_advice("it needs random play to reach an end within `max_turns`, and it guesses best where hidden things come from `draw` and are shown or played as they are"),
    ]
}

/// Adds the metrics of a game that was played.
pub fn record_row(row: &mut Vec<f64>, players: usize, record: &Record) {
    game_row(row, players, &record.scores, f64::NAN, record.turns, &record.counts);
}

/// Adds the [`warnings`] of a trial's games, which end its row. A cell that lacks the second warning has
/// no column for it, and drops it.
pub fn warning_row<'a>(row: &mut Vec<f64>, records: impl Iterator<Item = &'a Record> + Clone) {
    row.push(records.clone().any(|record| record.scores.is_empty()).into());
    row.push(records.map(|record| f64::from(record.blind_moves)).sum());
}

/// The row of a trial that is one game.
pub fn trial_row(players: usize, record: &Record) -> Vec<f64> {
    let mut row = Vec::new();
    record_row(&mut row, players, record);
    warning_row(&mut row, [record].into_iter());
    row
}

/// Adds a game's counts by key to the last of `rows`, in which the game's metrics start at `first`.
pub fn push_keys(rows: &mut Columns, first: usize, players: usize, record: &Record) {
    for (MetricKey { metric, key }, &amount) in &record.by_key {
        let metric = first + first_own_column(players) + metric;
        rows.push_key(MetricKey { metric, key: key.clone() }, amount);
    }
}

/// The position of the first seat's score in a game's row.
pub fn first_score_column(players: usize) -> usize {
    if players > 1 { players + 1 } else { 0 }
}

/// The position of the first of the rulebook's own metrics in a game's row.
pub fn first_own_column(players: usize) -> usize {
    first_score_column(players) + players + 1
}
