//! Results of more cells than a list can show.

use std::collections::HashMap;

use itertools::Itertools;

use super::digits::{self, Digits};
use super::results::{add_setups, in_band};
use super::table::Entry;
use super::{MAX_ROWS, Page, Table, digits_of};
use crate::analysis::Results;
use crate::experiment::Factor;
use crate::game::Metric;

/// Fewer cells read better as a list.
const MIN_MATRIX_CELLS: usize = 30;
const MAX_MATRIX_COLUMNS: usize = 14;
const MAX_MATRICES: usize = 8;
/// How many of the highest cells are listed, and of the lowest.
const EXTREMES: usize = 5;

/// Lays the first metric out with one factor down, one across and a table for each level of a
/// third. Returns false, having added nothing, if the cells have no such shape.
pub fn add_matrices(page: &mut Page, results: &Results<'_>, factors: &[&Factor]) -> bool {
    let experiment = results.experiment;
    let cells = &experiment.cells;
    let complete =
        || cells.iter().all(|cell| factors.iter().all(|factor| factor.level(cell).is_some()));
    if cells.len() < MIN_MATRIX_CELLS
        || !(2..=3).contains(&factors.len())
        || experiment.schema.factors.contains(&Factor::Method)
        || !complete()
    {
        return false;
    }
    let sized = factors
        .iter()
        .map(|&factor| (factor, factor.levels(cells)))
        .sorted_by_key(|(_, levels)| usize::MAX - levels.len())
        .collect_vec();
    let (down, across, facet) = (&sized[0], &sized[1], sized.get(2));
    if down.1.len() > MAX_ROWS
        || across.1.len() > MAX_MATRIX_COLUMNS
        || facet.is_some_and(|(_, levels)| levels.len() > MAX_MATRICES)
    {
        return false;
    }
    let metric = experiment.shown()[0];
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
        down.0.name(),
        across.0.name()
    ));
    let facet_of = |&number: &usize| facet.and_then(|(factor, _)| factor.phrase(&cells[number]));
    for title in (0..cells.len()).map(|number| facet_of(&number)).unique() {
        title.iter().for_each(|title| page.heading(3, title));
        let place = |number: usize| {
            ((down.0.level(&cells[number]), across.0.level(&cells[number])), number)
        };
        let numbers: HashMap<_, _> =
            (0..cells.len()).filter(|number| facet_of(number) == title).map(place).collect();
        let mut table = Table::new(
            [format!("{} / {}", down.0.name(), across.0.name())]
                .into_iter()
                .chain(across.1.iter().cloned()),
        );
        for row in &down.1 {
            let values = across
                .1
                .iter()
                .map(|column| numbers.get(&(Some(row.clone()), Some(column.clone()))));
            let values = values
                .map(|number| {
                    number.map_or_else(Entry::default, |&number| {
                        value(results, number, metric, digits)
                    })
                })
                .collect_vec();
            if values.iter().any(|value| !value.text.is_empty()) {
                table.push([Entry::from(row)].into_iter().chain(values));
            }
        }
        page.table("results", table.without_blank_columns());
    }
    if widest > 0.0 && cells.len() > MAX_ROWS {
        page.heading(3, "Highest and lowest");
        list_extremes(page, results);
    }
    true
}

fn value(results: &Results<'_>, cell: usize, metric: &Metric, digits: Digits) -> Entry {
    let estimate = results.estimate(cell, &metric.name);
    Entry::strong_if(
        estimate.map_or("–".to_owned(), |estimate| digits.value(estimate)),
        in_band(results, metric, estimate),
    )
}

/// How each metric spreads over the cells, and the cells at the ends of the first.
pub fn add_extremes(page: &mut Page, results: &Results<'_>) {
    page.paragraph(format!(
        "How the estimates of {} are spread:",
        digits::counted(results.cells() as u64, "cell")
    ));
    let (experiment, all) = (results.experiment, &results.experiment.cells);
    let grouping = experiment
        .schema
        .factors
        .iter()
        .find(|factor| (2..=MAX_MATRICES).contains(&factor.levels(all).len()));
    let group_of =
        |cell: usize| grouping.and_then(|factor| factor.phrase(&all[cell])).unwrap_or_default();
    let mut table = Table::new([
        "metric",
        "cells",
        "mean",
        "least",
        "5%",
        "25%",
        "median",
        "75%",
        "95%",
        "greatest",
        "in the band",
    ]);
    for metric in experiment.shown() {
        let mut groups = results
            .ranked(metric)
            .into_iter()
            .rev()
            .map(|(cell, estimate)| (group_of(cell), estimate))
            .into_group_map();
        for (name, values) in
            (0..all.len()).map(group_of).unique().filter_map(|name| groups.remove_entry(&name))
        {
            let (digits, count) =
                (Digits::new(metric, values.iter().copied()), values.len() as f64);
            let mean = values.iter().map(|estimate| estimate.value).sum::<f64>() / count;
            let quantiles = [0, 5, 25, 50, 75, 95, 100]
                .map(|percent| digits.value(values[((values.len() - 1) * percent + 50) / 100]));
            let inside =
                values.iter().filter(|&&estimate| in_band(results, metric, Some(estimate))).count()
                    as f64;
            let band = experiment
                .presentation
                .band
                .as_ref()
                .filter(|band| band.metric == metric.name)
                .map_or(String::new(), |_| format!("{:.1}%", 100.0 * inside / count));
            table.push(
                [metric.name.to_string(), name, digits.number(mean)]
                    .into_iter()
                    .chain(quantiles)
                    .chain([band]),
            );
        }
    }
    page.table("spread", table.without_blank_columns());
    list_extremes(page, results);
}

fn list_extremes(page: &mut Page, results: &Results<'_>) {
    let metric = results.experiment.shown()[0];
    let ranked = results.ranked(metric);
    let ends = ranked
        .iter()
        .enumerate()
        .filter(|&(rank, _)| rank < EXTREMES || rank + EXTREMES >= ranked.len());
    let luck = if results.outcomes.iter().any(|outcome| outcome.sample().is_some()) {
        " A cell picked for being extreme owes some of that to luck."
    } else {
        ""
    };
    page.paragraph(format!(
        "The cells with the highest and the lowest {}; summary.parquet has them all.{luck}",
        metric.name
    ));
    add_setups(page, results, &ends.map(|(_, &(cell, _))| vec![cell]).collect_vec());
}
