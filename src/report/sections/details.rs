//! What lies behind the means: breakdowns, distributions and single seeds.

use itertools::{Itertools, chain, iproduct};

use super::limits::{MAX_ROWS, MAX_VALUE_COLUMNS, PERCENTILE_HEADINGS, PERCENTILES};
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english;
use crate::experiment::Experiment;
use crate::game::{Metric, Scale};
use crate::reading::Reading;
use crate::report::page::{Page, TableEntry, TextTable};
use crate::report::phrases::{name_of, setup_of};
use crate::run::Sample;

/// With more sampled cells than this, the details are left to the Parquet tables.
const MAX_CELLS: usize = 12;
/// The most rows in a table that the experiment file did not ask for.
const MAX_UNASKED_ROWS: usize = MAX_ROWS / 2;

/// A sampled cell, with a name that is empty if it is the only one.
struct Sampled<'a> {
    number: usize,
    name: String,
    sample: &'a Sample,
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    let experiment = results.experiment;
    let count = results.samples().count();
    if count > MAX_CELLS {
        if !experiment.breakdowns.is_empty() {
            page.paragraph("The breakdowns are too many to list; breakdowns.parquet has them.");
        }
        return;
    }
    let one_method =
        results.samples().map(|(number, _)| experiment.cells[number].method).all_equal();
    let name = |number: usize| match count {
        1 => String::new(),
        _ if one_method => setup_of(results, number),
        _ => name_of(results, number),
    };
    let cells = results
        .samples()
        .map(|(number, sample)| Sampled { number, name: name(number), sample })
        .collect_vec();
    add_breakdowns(page, experiment, &cells);
    add_distributions(page, results, &cells);
    add_seeds(page, experiment, &cells);
}

/// Breakdowns that follow one another with one `by` share a table.
fn add_breakdowns(page: &mut Page, experiment: &Experiment, cells: &[Sampled<'_>]) {
    let breakdowns = &experiment.breakdowns;
    if !breakdowns.is_empty() {
        page.heading(2, "Breakdowns");
    }
    let indices = (0..breakdowns.len()).collect_vec();
    let runs = indices.chunk_by(|&a, &b| breakdowns[a].by == breakdowns[b].by);
    for columns in runs.flat_map(|run| run.chunks(MAX_VALUE_COLUMNS)) {
        let by = &breakdowns[columns[0]].by;
        let table = breakdown_table(experiment, by, columns, cells);
        match table.row_count() {
            ..=MAX_ROWS => page.table("breakdown", table.without_blank_columns()),
            rows => page.paragraph(format!(
                "The breakdown by {by} has {} rows; breakdowns.parquet has them.",
                english::count(rows)
            )),
        }
    }
}

/// A row for each cell and value of `by`. `columns` are positions among the breakdowns.
fn breakdown_table(
    experiment: &Experiment,
    by: &str,
    columns: &[usize],
    cells: &[Sampled<'_>],
) -> TextTable {
    let metric_of = |column: usize| &*experiment.breakdowns[column].metric;
    let digits_of = |&column: &usize| {
        let groups = cells.iter().flat_map(|cell| cell.sample.groups(column));
        let estimates = groups.filter_map(|(_, tally)| tally.estimate());
        Some(Digits::new(experiment.schema.metric(metric_of(column))?, estimates))
    };
    let digits = columns.iter().filter_map(digits_of).collect_vec();
    let is_rate = experiment.schema.metric(by).is_some_and(|metric| metric.scale == Scale::Rate);
    let title = |name: &str| {
        experiment
            .schema
            .metric(name)
            .map(|metric| experiment.presentation.names.metric(metric))
            .unwrap_or_default()
    };
    let metrics = columns.iter().map(|&column| title(metric_of(column)));
    let mut table =
        TextTable::new(chain!(["setup".to_owned(), title(by), "trials".to_owned()], metrics));
    for cell in cells {
        let groups = columns.iter().flat_map(|&column| cell.sample.groups(column));
        for value in groups.map(|(value, _)| value).sorted().dedup() {
            let reading = |&column: &usize| {
                cell.sample
                    .group(column, value)
                    .as_ref()
                    .map_or_else(Reading::default, Reading::from)
            };
            let readings = columns.iter().map(reading).collect_vec();
            let trials = readings.iter().filter_map(|reading| reading.n).max().unwrap_or(0);
            let value = match value {
                None => "none".to_owned(),
                Some(value) if is_rate => if value == 1 { "yes" } else { "no" }.to_owned(),
                Some(value) => value.to_string(),
            };
            let estimates = readings.iter().zip(&digits).map(|(reading, digits)| {
                TableEntry::of(reading.estimate, |_| digits.reading(reading, 0)).or("–")
            });
            table.push(chain!(
                [cell.name.clone(), value, english::count(trials)].map(Into::into),
                estimates
            ));
        }
    }
    table
}

fn add_distributions(page: &mut Page, results: &Results<'_>, cells: &[Sampled<'_>]) {
    let mut table = TextTable::new(chain!(["metric", "setup"], PERCENTILE_HEADINGS));
    for (metric, cell) in iproduct!(results.shown(), cells) {
        if let Some(histogram) = results.distribution(cell.number, &metric.name)
            && histogram.counts().len() > 1
        {
            let values =
                PERCENTILES.into_iter().filter_map(|percent| histogram.percentile(percent));
            table.push(chain!(
                [results.names().metric(metric), cell.name.clone()],
                values.map(english::count)
            ));
        }
    }
    if (1..=MAX_UNASKED_ROWS).contains(&table.row_count()) {
        page.heading(2, "Distributions");
        page.table("distributions", table.without_blank_columns());
    }
}

fn add_seeds(page: &mut Page, experiment: &Experiment, cells: &[Sampled<'_>]) {
    let seeds = &experiment.seeds;
    if seeds.len() == 1 || !(1..=MAX_UNASKED_ROWS).contains(&(cells.len() * seeds.len())) {
        return;
    }
    let estimate = |cell: &Sampled<'_>, seed: u64, metric: &Metric| {
        cell.sample.of_seed(seed, experiment.cells[cell.number].metric(&metric.name)?).estimate()
    };
    let digits_of = |metric: &Metric| {
        let rows = iproduct!(cells, seeds);
        Digits::new(metric, rows.filter_map(|(cell, &seed)| estimate(cell, seed, metric)))
    };
    let metrics = experiment.shown().into_iter().take(MAX_VALUE_COLUMNS);
    let columns = metrics.map(|metric| (metric, digits_of(metric))).collect_vec();
    let mut table = TextTable::new(chain!(
        ["setup", "seed"].map(String::from),
        columns.iter().map(|(metric, _)| experiment.presentation.names.metric(metric))
    ));
    for (cell, &seed) in iproduct!(cells, seeds) {
        let values = columns.iter().map(|(metric, digits)| {
            TableEntry::of(estimate(cell, seed, metric), |found| digits.estimate(found))
        });
        table.push(chain!([cell.name.clone(), seed.to_string()].map(Into::into), values));
    }
    page.heading(2, "By seed");
    page.table("by_seed", table.without_blank_columns());
}
