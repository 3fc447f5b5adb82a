//! The main results, in the shape that suits their number, and the notes below them.

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};

use super::band::{band_described, band_is_reached};
use super::faults::with_sections;
use super::limits::MAX_ROWS;
use super::overview::{self, Pivot};
use super::setups::{self, Setup};
use crate::analysis::Results;
use crate::english;
use crate::experiment::{Cell, Experiment};
use crate::report::page::Page;
use crate::report::phrases::name_of;

/// A note that more cells than this share gives their count, not their numbers.
const MAX_NAMED: usize = 4;
/// The most setups that a web page lists.
const MAX_LISTED: usize = 2500;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let setups = all_setups(results.experiment);
    let (pivot, is_long) =
        (Pivot::of(results), setups.as_ref().is_none_or(|all| all.len() > MAX_ROWS));
    match (setups.as_deref(), &pivot) {
        (Some([setup]), _) => setups::add_one(page, results, setup),
        (_, Some(pivot)) => pivot.add(page),
        (Some(setups), None) if !is_long => setups::add_many(page, results, setups),
        _ => overview::add_spread(page, results),
    }
    if let Some(setups) = setups.filter(|all| all.len() > 1 && (is_long || pivot.is_some())) {
        let title = format!("All {} setups in one table", english::count(setups.len()));
        page.appendix(title, setups::in_one_table(results, &setups));
    }
    page.paragraph(notes(results).join(" "));
    page.list(answer_notes(results));
}

/// Every setup, unless there are too many to list.
fn all_setups(experiment: &Experiment) -> Option<Vec<Setup>> {
    let mut setups: IndexMap<Vec<Option<String>>, Setup> = IndexMap::new();
    for (number, cell) in experiment.cells.iter().enumerate() {
        let levels = experiment.setup_factors().map(|factor| factor.level(cell)).collect();
        setups.entry(levels).or_default().push(number);
        if setups.len() > MAX_LISTED {
            return None;
        }
    }
    Some(setups.into_values().collect())
}

fn notes(results: &Results<'_>) -> Vec<String> {
    let experiment = results.experiment;
    let mut notes = Vec::new();
    if experiment.cells.iter().any(Cell::is_sampled) {
        notes.push("Intervals are 95%.".to_owned());
    }
    if !experiment.cells.iter().all(Cell::is_sampled) {
        let fractions =
            if has_fractions(results) { "; summary.parquet has their exact fractions" } else { "" };
        notes.push(format!("Computed values have no sampling error{fractions}."));
    }
    if let Some((metric, range)) = band_described(experiment) {
        notes.push(if band_is_reached(results, metric) {
            format!("Bold marks {} at {range}.", results.names().metric(metric))
        } else {
            format!("No estimate of {} is in the band of {range}.", results.names().metric(metric))
        });
    }
    let capped = results.samples().filter(|(_, sample)| sample.capped).count();
    if capped > 0 {
        let cells = english::counted(capped as u64, "setup");
        notes.push(format!("{cells} reached the cap on trials before they could stop, and cells.parquet says capped; raise trials to go on."));
    }
    notes
}

fn has_fractions(results: &Results<'_>) -> bool {
    let computed = results.experiment.cells.iter().positions(|cell| !cell.is_sampled());
    iproduct!(computed, results.shown())
        .filter_map(|(cell, metric)| results.reading(cell, &metric.name)?.exact)
        .any(|exact| exact.contains('/'))
}

/// The notes that came with computed answers. A note that many cells share is given once.
fn answer_notes(results: &Results<'_>) -> Vec<String> {
    // The verdict section already gives these cells' notes.
    let noted = with_sections(results).iter().flat_map(|judged| &judged.cells).collect_vec();
    let mut cells_by_note: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (cell, outcome) in results.outcomes.iter().enumerate() {
        let Some(answer) = outcome.answer().filter(|_| !noted.contains(&&cell)) else { continue };
        for note in &answer.notes {
            cells_by_note.entry(note).or_default().push(cell);
        }
    }
    let item = |(note, cells): (&str, Vec<usize>)| match cells[..] {
        _ if cells.len() == results.cells() => note.to_owned(),
        [cell] => format!("{}: {note}", name_of(results, cell)),
        _ if cells.len() <= MAX_NAMED => {
            format!("Setups {}: {note}", cells.iter().join(", "))
        }
        _ => format!("{}: {note}", english::counted(cells.len() as u64, "setup")),
    };
    cells_by_note.into_iter().take(MAX_ROWS).map(item).collect()
}
