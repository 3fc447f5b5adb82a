//! Gathers the cells that solve or diagnose one set of rules, and asks their game what they show.

use indexmap::IndexMap;
use itertools::Itertools;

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
    studies.into_values().filter_map(judge).collect()
}
