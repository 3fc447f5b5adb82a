//! Results of more cells than a list can show.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::results::{band_described, band_tally, in_band};
use super::setups::{self, digits_of};
use super::{MAX_ROWS, PERCENTILE_HEADINGS, PERCENTILES};
use crate::analysis::Results;
use crate::experiment::Factor;
use crate::game::Metric;
use crate::game::digits::{self, Digits};
use crate::report::page::{Entry, Page, Table};
use crate::stats::Estimate;

/// Fewer cells read better as a list.
const MIN_MATRIX_CELLS: usize = 30;
const MAX_MATRIX_COLUMNS: usize = 14;
/// The most levels of a factor that splits the cells into tables or groups.
const MAX_GROUPS: usize = 8;
/// How many of the highest cells are listed, and of the lowest.
const EXTREMES: usize = 5;

/// Each metric with one factor down, one across and a table for each level of a third.
pub struct Matrix<'a> {
    results: &'a Results<'a>,
    down: Side<'a>,
    across: Side<'a>,
    facet: Option<Side<'a>>,
}

struct Side<'a> {
    factor: &'a Factor,
    levels: IndexSet<String>,
}

impl<'a> Matrix<'a> {
    /// `None` if the cells have no such shape.
    pub fn of(results: &'a Results<'a>) -> Option<Self> {
        let cells = &results.experiment.cells;
        let factors = &results.experiment.schema.factors;
        let is_complete = |factor: &Factor| cells.iter().all(|cell| factor.level(cell).is_some());
        if cells.len() < MIN_MATRIX_CELLS
            || !(2..=3).contains(&factors.len())
            || factors.contains(&Factor::Method)
            || !factors.iter().all(is_complete)
        {
            return None;
        }
        let mut sides = factors
            .iter()
            .map(|factor| Side { factor, levels: factor.levels(cells) })
            .sorted_by_key(|side| Reverse(side.levels.len()));
        let matrix =
            Self { results, down: sides.next()?, across: sides.next()?, facet: sides.next() };
        let fits = matrix.down.levels.len() <= MAX_ROWS
            && matrix.across.levels.len() <= MAX_MATRIX_COLUMNS
            && matrix.facet.as_ref().is_none_or(|facet| facet.levels.len() <= MAX_GROUPS);
        fits.then_some(matrix)
    }

    pub fn add(&self, page: &mut Page) {
        let results = self.results;
        let metrics = results.experiment.shown();
        for metric in &metrics {
            if metrics.len() > 1 {
                page.heading(3, &*metric.name);
            }
            self.add_metric(page, metric, if metrics.len() > 1 { 4 } else { 3 });
        }
        if results.samples().next().is_some() && results.cells() > MAX_ROWS {
            page.heading(3, "Highest and lowest");
            add_extremes(page, results);
        }
    }

    /// `level` is that of the tables' headings.
    fn add_metric(&self, page: &mut Page, metric: &Metric, level: usize) {
        let results = self.results;
        let cells = &results.experiment.cells;
        let digits = digits_of(results, metric, 0..cells.len());
        let widest = results
            .ranked(metric)
            .iter()
            .filter_map(|(_, estimate)| estimate.half_width())
            .fold(0.0, f64::max);
        let error = if widest > 0.0 {
            format!(" No interval is wider than ±{}.", digits.gap(widest))
        } else {
            String::new()
        };
        page.paragraph(format!(
            "{}, by {} (down) and {} (across).{error}",
            metric.name,
            self.down.factor.name(),
            self.across.factor.name()
        ));
        let title_of = |cell: usize| self.facet.as_ref()?.factor.phrase(&cells[cell]);
        for title in (0..cells.len()).map(title_of).unique() {
            if let Some(title) = &title {
                page.heading(level, title);
            }
            let numbers = (0..cells.len()).filter(|&cell| title_of(cell) == title);
            page.table("results", self.table(numbers, metric, digits));
        }
    }

    fn table(
        &self,
        numbers: impl Iterator<Item = usize>,
        metric: &Metric,
        digits: Digits,
    ) -> Table {
        let Self { results, down, across, .. } = self;
        let place = |number: usize| {
            let cell = &results.experiment.cells[number];
            Some((down.factor.level(cell)?, across.factor.level(cell)?))
        };
        let by_place: HashMap<(String, String), usize> =
            numbers.filter_map(|number| Some((place(number)?, number))).collect();
        let entry = |row: &String, column: &String| {
            let Some(&cell) = by_place.get(&(row.clone(), column.clone())) else {
                return Entry::default();
            };
            match results.estimate(cell, &metric.name) {
                Some(found) => {
                    Entry::strong_if(digits.value(found), in_band(results, metric, found))
                }
                None => digits
                    .reading(&results.reading(cell, &metric.name).unwrap_or_default(), 0)
                    .into(),
            }
        };
        let corner = format!("{} / {}", down.factor.name(), across.factor.name());
        let mut table = Table::new(chain!([&corner], &across.levels));
        for row in &down.levels {
            let entries = across.levels.iter().map(|column| entry(row, column)).collect_vec();
            if entries.iter().any(|entry| !entry.text.is_empty()) {
                table.push(chain!([Entry::from(row)], entries));
            }
        }
        table.without_blank_columns()
    }
}

/// How each metric spreads over the cells, and the cells at the ends of the first.
pub fn add_spread(page: &mut Page, results: &Results<'_>) {
    let experiment = results.experiment;
    let count = digits::counted(results.cells() as u64, "cell");
    page.paragraph(format!("How the estimates of {count} are spread:"));
    let range = band_described(experiment).map(|(_, range)| range).unwrap_or_default();
    let mut table = Table::new(chain!(["metric", "cells", "mean"], PERCENTILE_HEADINGS, [&*range]));
    for metric in experiment.shown() {
        for (name, estimates) in groups(results, metric) {
            table
                .push(chain!([metric.name.to_string(), name], spread(results, metric, &estimates)));
        }
    }
    page.table("spread", table.without_blank_columns());
    add_extremes(page, results);
}

/// The estimates in ascending order, under each level of the first factor that has few.
pub fn groups(results: &Results<'_>, metric: &Metric) -> Vec<(String, Vec<Estimate>)> {
    let cells = &results.experiment.cells;
    let has_few_levels = |factor: &&Factor| (2..=MAX_GROUPS).contains(&factor.levels(cells).len());
    let grouping = results.experiment.schema.factors.iter().find(has_few_levels);
    let group_of =
        |cell: usize| grouping.and_then(|factor| factor.phrase(&cells[cell])).unwrap_or_default();
    let ascending = results.ranked(metric).into_iter().rev();
    let mut groups = ascending.map(|(cell, estimate)| (group_of(cell), estimate)).into_group_map();
    (0..cells.len()).map(group_of).unique().filter_map(|name| groups.remove_entry(&name)).collect()
}

/// The mean of some estimates, their percentiles, and how many of them are in the band.
fn spread(results: &Results<'_>, metric: &Metric, ascending: &[Estimate]) -> Vec<String> {
    let digits = Digits::new(metric, ascending.iter().copied());
    let count = ascending.len() as f64;
    let mean = ascending.iter().map(|estimate| estimate.value).sum::<f64>() / count;
    let percentiles = PERCENTILES.map(|percent| {
        let nearest = ((ascending.len() - 1) * percent as usize + 50) / 100;
        digits.value(ascending[nearest])
    });
    let inside = results.experiment.band_of(metric).map(|_| band_tally(results, metric, ascending));
    chain!([digits.number(mean)], percentiles, [inside.unwrap_or_default()]).collect()
}

fn add_extremes(page: &mut Page, results: &Results<'_>) {
    let metric = results.experiment.shown()[0];
    let ranked = results.ranked(metric);
    let ends = ranked
        .iter()
        .enumerate()
        .filter(|&(rank, _)| rank < EXTREMES || rank + EXTREMES >= ranked.len());
    let luck = if results.samples().next().is_some() {
        " A cell picked for being extreme owes some of that to luck."
    } else {
        ""
    };
    page.paragraph(format!(
        "The cells with the highest and the lowest {}; summary.parquet has them all.{luck}",
        metric.name
    ));
    setups::add_many(page, results, &ends.map(|(_, &(cell, _))| vec![cell]).collect_vec());
}
