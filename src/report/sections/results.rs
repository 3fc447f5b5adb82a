//! The main results, in the shape that suits their number, and the notes below them.

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};

use super::overview::{self, Matrix};
use super::setups::{self, Setup};
use super::{MAX_ROWS, name_of, verdict};
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english;
use crate::english::count;
use crate::experiment::{Cell, Experiment};
use crate::game::{Metric, Scale};
use crate::report::page::Page;
use crate::stats::Estimate;

/// A note that more cells share counts them instead.
const MAX_NAMED: usize = 4;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let setups = few_setups(results.experiment);
    if let Some([setup]) = setups.as_deref() {
        setups::add_one(page, results, setup);
    } else if let Some(matrix) = Matrix::of(results) {
        matrix.add(page);
    } else if let Some(setups) = setups {
        setups::add_many(page, results, &setups);
    } else {
        overview::add_spread(page, results);
    }
    page.paragraph(notes(results).join(" "));
    page.list(answer_notes(results));
}

/// Every setup, unless there are too many to list.
fn few_setups(experiment: &Experiment) -> Option<Vec<Setup>> {
    let mut setups: IndexMap<Vec<Option<String>>, Setup> = IndexMap::new();
    for (number, cell) in experiment.cells.iter().enumerate() {
        let levels = experiment.setup_factors().map(|factor| factor.level(cell)).collect();
        setups.entry(levels).or_default().push(number);
        if setups.len() > MAX_ROWS {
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

/// What the computations said of themselves. A note that many cells share is given once.
fn answer_notes(results: &Results<'_>) -> Vec<String> {
    // A game gives these among its findings.
    let noted =
        verdict::with_sections(results).iter().flat_map(|judged| &judged.cells).collect_vec();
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

pub fn in_band(results: &Results<'_>, metric: &Metric, estimate: Estimate) -> bool {
    results.experiment.band_of(metric).is_some_and(|band| band.holds(estimate.value))
}

/// The band's metric, and its range in words.
pub fn band_described(experiment: &Experiment) -> Option<(&Metric, String)> {
    let band = experiment.presentation.band.as_ref()?;
    let metric = experiment.schema.metric(&band.metric)?;
    Some((metric, band.describe(metric)))
}

fn band_is_reached(results: &Results<'_>, metric: &Metric) -> bool {
    let mut estimates =
        (0..results.cells()).filter_map(|cell| results.estimate(cell, &metric.name));
    estimates.any(|estimate| in_band(results, metric, estimate))
}

/// Such as `13 of 1,000`. Cells that are a random sample also get the share, with its interval.
pub fn band_tally(results: &Results<'_>, metric: &Metric, estimates: &[Estimate]) -> String {
    let inside = estimates.iter().filter(|&&estimate| in_band(results, metric, estimate)).count();
    let counts = format!("{} of {}", count(inside), count(estimates.len()));
    match Estimate::rate(inside as u64, estimates.len() as u64) {
        Some(share) if is_random_sample(results.experiment) => {
            let digits = Digits::new(&Metric::new("share", Scale::Rate, ""), [share]);
            format!("{counts}, or {}", digits.estimate(share))
        }
        _ => counts,
    }
}

/// Whether an axis only numbers random draws.
pub fn is_random_sample(experiment: &Experiment) -> bool {
    let cell = &experiment.cells[0];
    let axes = experiment.schema.parameters.iter().filter(|column| column.on_axis);
    let mut parameters = axes.filter_map(|column| cell.listing.parameter(&column.path));
    cell.is_sampled() && parameters.any(|parameter| parameter.field.nominal)
}
