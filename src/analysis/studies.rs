//! Gathers the cells that solve or diagnose one set of rules, and asks their game what they show.

use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::results::{Judged, Results};
use crate::game::{Method, Observation, Study};

pub fn judge(results: &Results<'_>) -> Vec<Judged> {
    let cells = &results.experiment.cells;
    let mut studies: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (number, cell) in cells.iter().enumerate() {
        if cell.listing.definition.judge.is_some()
            && matches!(cell.method, Method::Solve | Method::Diagnose)
        {
            studies.entry(cell.rules()).or_default().push(number);
        }
    }
    // A diagnosis with other players, or with other decks in their seats, has a verdict of its own.
    let seating = |&number: &usize| {
        let parameters = cells[number].listing.parameters.iter().zip(&cells[number].values);
        parameters
            .filter(|(listed, _)| listed.table.is_some())
            .map(|(_, value)| value)
            .collect_vec()
    };
    let by_seating = |numbers: Vec<usize>| {
        let diagnosed =
            numbers.iter().copied().filter(|&cell| cells[cell].method == Method::Diagnose);
        let others = diagnosed.unique_by(seating).skip(1).map(|cell| vec![cell]).collect_vec();
        chain([numbers], others)
    };
    let judge = |numbers: Vec<usize>| {
        // Where cells differ only in their budgets, prefer a cell that was solved.
        let numbers =
            numbers.into_iter().sorted_by_key(|&cell| results.outcomes[cell].is_unsolved());
        let numbers = numbers.unique_by(|&cell| cells[cell].method).sorted().collect_vec();
        let observe = |&cell: &usize| Observation { cell, method: cells[cell].method, results };
        let study = Study { cells: numbers.iter().map(observe).collect() };
        Some(Judged {
            findings: cells[numbers[0]].listing.definition.judge?(&study)?,
            main_cell: study.by(Method::Diagnose).map_or(numbers[0], |found| found.cell),
            cells: numbers,
        })
    };
    studies.into_values().flat_map(by_seating).filter_map(judge).collect()
}
