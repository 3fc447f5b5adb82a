//! How a sentence names a setup, a player or a value.

use itertools::Itertools;

use crate::analysis::{Results, Standings};
use crate::digits::Digits;
use crate::english::{count, counted, listed};
use crate::experiment::{Cell, Factor};
use crate::game::Metric;
use crate::stats::Estimate;

/// The characters that a list of names may take in a sentence.
const MAX_LIST_LENGTH: usize = 120;
/// A player's name includes its settings only if they take at most this many bytes.
const MAX_CHANGES: usize = 60;

/// A value for a sentence, with its interval.
pub fn value(metric: &Metric, estimate: Estimate) -> String {
    Digits::new(metric, [estimate]).estimate(estimate)
}

/// Such as `50 trials (worth 5 distinct)`, for a `number` of a cell's trials or games.
pub fn with_distinct(results: &Results<'_>, cell: usize, number: u64, noun: &str) -> String {
    let distinct = results.distinct_trials(cell).zip(results.trials(cell));
    let distinct = distinct.map(|(distinct, all)| {
        let share = (u128::from(number) * u128::from(distinct)).div_ceil(all.into());
        format!(" (worth {} distinct)", count(share))
    });
    counted(number, noun) + &distinct.unwrap_or_default()
}

/// Names a cell by the factors that tell it from the others.
pub fn name_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(results.names().describe(&experiment.cells[cell], &experiment.schema.factors), cell)
}

/// Names a cell as [`name_of`] does, but without its method.
pub fn setup_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(results.names().describe(&experiment.cells[cell], experiment.setup_factors()), cell)
}

/// The cells' setups by name, or else their count if the names would be long.
pub fn setups_or_count(results: &Results<'_>, cells: &[usize]) -> String {
    let names = cells.iter().take(MAX_LIST_LENGTH).map(|&cell| setup_of(results, cell));
    list_within(&names.collect_vec(), MAX_LIST_LENGTH)
        .unwrap_or_else(|| counted(cells.len() as u64, "setup"))
}

/// Names in a sentence, if they take at most `room` characters or there is only one.
pub fn list_within(names: &[String], room: usize) -> Option<String> {
    let is_plain = |name: &String| !name.contains(", ") && !name.contains(" and ");
    let list = if names.iter().all(is_plain) { listed(names, "and") } else { names.join("; ") };
    (names.len() == 1 || list.chars().count() <= room).then_some(list)
}

fn or_number(name: String, cell: usize) -> String {
    if name.is_empty() { format!("setup {cell}") } else { name }
}

/// The point of the grid at which a tournament was played.
pub fn group_of(results: &Results<'_>, standings: &Standings) -> String {
    let axes = results.experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Case);
    results.names().describe(&results.experiment.cells[standings.cells[0]], axes)
}

/// The names of a match's two players, if they differ.
pub fn sides(results: &Results<'_>, number: usize) -> Option<[String; 2]> {
    let cell = &results.experiment.cells[number];
    if let Some(tournament) = &results.experiment.tournament {
        return Some(tournament.pairs[cell.case].map(|player| tournament.players[player].clone()));
    }
    let seats = &cell.listing.definition.seats.as_ref()?.tables;
    seats
        .iter()
        .map(|seat| player(results, cell, seat))
        .collect_array()
        .filter(|[first, second]| first != second)
}

/// The player in a seat, by its kind and the settings that are not that kind's defaults.
fn player(results: &Results<'_>, cell: &Cell, seat: &str) -> String {
    let paths =
        cell.listing.parameters.iter().filter(|listed| listed.table.as_deref() == Some(seat));
    let factor = Factor::Parameters(paths.map(|listed| listed.path.clone()).collect());
    let name = results
        .names()
        .level(&factor, cell)
        .unwrap_or_default()
        .replace(&format!(", {seat} "), ", ");
    match name.split_once(", ") {
        Some((kind, changes)) if changes.len() <= MAX_CHANGES => format!("{kind} ({changes})"),
        Some((kind, _)) => format!("{kind} (the {seat} player)"),
        None => name,
    }
}
