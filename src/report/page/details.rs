//! What lies behind the means: breakdowns, distributions and single seeds.

use itertools::{Itertools, iproduct};

use super::digits::{self, Digits};
use super::{MAX_ROWS, Page, Table, name_of, setup_of};
use crate::analysis::Results;
use crate::experiment::Breakdown;
use crate::game::Scale;
use crate::run::{Reading, Sample};

/// With more sampled cells than this, the details are left to the Parquet tables.
const MAX_CELLS: usize = 12;

/// A sampled cell, with a name that is empty if it is the only one.
struct Sampled<'a> {
    number: usize,
    name: String,
    sample: &'a Sample,
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    let samples = results
        .outcomes
        .iter()
        .enumerate()
        .filter_map(|(number, outcome)| Some((number, outcome.sample()?)))
        .collect_vec();
    if samples.len() > MAX_CELLS {
        if !results.experiment.breakdowns.is_empty() {
            page.paragraph("The breakdowns are too many to list; breakdowns.parquet has them.");
        }
        return;
    }
    let name = |number: usize| match samples.len() {
        1 => String::new(),
        _ if samples
            .iter()
            .map(|&(number, _)| results.experiment.cells[number].method)
            .all_equal() =>
        {
            setup_of(results, number)
        }
        _ => name_of(results, number),
    };
    let cells = samples
        .iter()
        .map(|&(number, sample)| Sampled { number, name: name(number), sample })
        .collect_vec();
    add_breakdowns(page, results, &cells);
    add_distributions(page, results, &cells);
    add_seeds(page, results, &cells);
}

/// Breakdowns that follow one another with one `by` share a table.
fn add_breakdowns(page: &mut Page, results: &Results<'_>, cells: &[Sampled<'_>]) {
    let experiment = results.experiment;
    let breakdowns: Vec<(usize, &Breakdown)> = experiment.breakdowns.iter().enumerate().collect();
    if !breakdowns.is_empty() {
        page.heading(2, "Breakdowns");
    }
    for group in breakdowns.chunk_by(|a, b| a.1.by == b.1.by).flat_map(|group| group.chunks(4)) {
        let by = &group[0].1.by;
        let is_rate =
            experiment.schema.metric(by).is_some_and(|metric| metric.scale == Scale::Rate);
        let digits = |&(index, breakdown): &(usize, &Breakdown)| {
            let estimates = cells
                .iter()
                .flat_map(|cell| cell.sample.groups(index))
                .filter_map(|(_, tally)| tally.estimate());
            experiment.schema.metric(&breakdown.metric).map(|metric| Digits::new(metric, estimates))
        };
        let digits = group.iter().filter_map(digits).collect_vec();
        let mut table = Table::new(
            ["cell", by, "trials"]
                .into_iter()
                .chain(group.iter().map(|(_, breakdown)| &*breakdown.metric)),
        );
        for cell in cells {
            for value in group
                .iter()
                .flat_map(|&(index, _)| cell.sample.groups(index))
                .map(|(value, _)| value)
                .sorted()
                .dedup()
            {
                let reading = |&(index, _): &(usize, _)| {
                    cell.sample.group(index, value).map_or_else(Reading::default, Reading::from)
                };
                let readings = group.iter().map(reading).collect_vec();
                let trials = readings.iter().filter_map(|reading| reading.n).max().unwrap_or(0);
                let value = value.map_or("none".to_owned(), |value| {
                    if is_rate { (value == 1).to_string() } else { value.to_string() }
                });
                let estimates = readings
                    .iter()
                    .zip(&digits)
                    .map(|(reading, digits)| digits.reading(reading, 0));
                table.push(
                    [cell.name.clone(), value, digits::count(trials)].into_iter().chain(estimates),
                );
            }
        }
        match table.rows.len() {
            ..=MAX_ROWS => page.table("breakdown", table.without_blank_columns()),
            rows => page.paragraph(format!(
                "The breakdown by {by} has {} rows; breakdowns.parquet has them.",
                digits::count(rows)
            )),
        }
    }
}

fn add_distributions(page: &mut Page, results: &Results<'_>, cells: &[Sampled<'_>]) {
    let mut table =
        Table::new(["metric", "cell", "least", "5%", "25%", "median", "75%", "95%", "greatest"]);
    for (metric, cell) in iproduct!(results.experiment.shown(), cells) {
        let tally = results.experiment.cells[cell.number]
            .metric(&metric.name)
            .map(|index| cell.sample.pooled(index));
        let Some(histogram) = tally
            .as_ref()
            .and_then(|tally| tally.distribution())
            .filter(|histogram| histogram.counts().len() > 1)
        else {
            continue;
        };
        let quantiles = [0, 5, 25, 50, 75, 95, 100]
            .into_iter()
            .filter_map(|percent| histogram.percentile(percent))
            .map(digits::count);
        table.push([metric.name.to_string(), cell.name.clone()].into_iter().chain(quantiles));
    }
    if (1..=MAX_ROWS / 2).contains(&table.rows.len()) {
        page.heading(2, "Distributions");
        page.table("distributions", table.without_blank_columns());
    }
}

fn add_seeds(page: &mut Page, results: &Results<'_>, cells: &[Sampled<'_>]) {
    let experiment = results.experiment;
    if experiment.seeds.len() == 1
        || !(1..=MAX_ROWS / 2).contains(&(cells.len() * experiment.seeds.len()))
    {
        return;
    }
    let metrics = experiment.shown().into_iter().take(4).collect_vec();
    let mut table =
        Table::new(["cell", "seed"].into_iter().chain(metrics.iter().map(|metric| &*metric.name)));
    let rows = iproduct!(cells, &experiment.seeds).collect_vec();
    let estimate = |(cell, &seed): (&Sampled<'_>, &u64), metric: &str| {
        cell.sample.of_seed(seed, experiment.cells[cell.number].metric(metric)?).estimate()
    };
    let digits = metrics
        .iter()
        .map(|metric| {
            Digits::new(metric, rows.iter().filter_map(|&row| estimate(row, &metric.name)))
        })
        .collect_vec();
    for &row in &rows {
        let values = metrics.iter().zip(&digits).map(|(metric, digits)| {
            estimate(row, &metric.name).map_or(String::new(), |found| digits.estimate(found))
        });
        table.push([row.0.name.clone(), row.1.to_string()].into_iter().chain(values));
    }
    page.heading(2, "By seed");
    page.table("by_seed", table.without_blank_columns());
}
