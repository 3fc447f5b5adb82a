//! The metrics that every tabletop game has, and a trial's row of them.

use itertools::{Itertools, chain, iproduct};

use super::parameters::{ENTRANTS, seat_table};
use super::referee::Record;
use crate::game::{Better, Metric, Role, Scale};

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

/// Makes `row` that of a trial, from the record of its one game, or of the two games of a match. The
/// [`warnings`] come last; a cell that lacks the second has no column for it, and drops it.
pub fn trial_row<'a>(
    row: &mut Vec<f64>,
    players: usize,
    records: impl Iterator<Item = &'a Record> + Clone,
) {
    row.clear();
    match records.clone().exactly_one() {
        Ok(game) => game_row(row, players, &game.scores, f64::NAN, game.turns, &game.counts),
        Err(games) => row.push(match_points(&games.collect_vec(), players)),
    }
    row.push(records.clone().any(|record| record.scores.is_empty()).into());
    row.push(records.map(|record| f64::from(record.blind_moves)).sum());
}

/// The first entrant's share of the comparisons between its scores and the other's at the same
/// table. A lone player's is compared across the two games. An unfinished game is a tie.
fn match_points(games: &[&Record], players: usize) -> f64 {
    let points = |ours: Option<&f64>, theirs: Option<&f64>| match ours.zip(theirs) {
        Some((ours, theirs)) if ours != theirs => f64::from(ours > theirs),
        _ => 0.5,
    };
    if players == 1 {
        return points(games[0].scores.first(), games[1].scores.first());
    }
    let pairs = iproduct!((0..players).step_by(2), (1..players).step_by(2));
    let both_games = |(even, odd): (usize, usize)| {
        points(games[0].scores.get(even), games[0].scores.get(odd))
            + points(games[1].scores.get(odd), games[1].scores.get(even))
    };
    pairs.clone().map(both_games).sum::<f64>() / (2 * pairs.count()) as f64
}
