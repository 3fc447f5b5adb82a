//! Tables of setups: the cells that differ in nothing but their method, side by side.

use itertools::{Itertools, chain};

use super::band::in_band;
use super::limits::MAX_VALUE_COLUMNS;
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english;
use crate::experiment::{Experiment, Factor};
use crate::game::{Method, Metric};
use crate::report::page::{NUMBER, Page, TableEntry, TextTable};

/// If the cases set more parameters than this, the settings list them instead.
const MAX_CASE_COLUMNS: usize = 3;
/// The characters that a fraction may take in a table of one setup, and in one of many.
const FRACTION_ROOM_ALONE: usize = 80;
const FRACTION_ROOM_AMONG_MANY: usize = 15;

/// The numbers of a setup's cells.
pub type Setup = Vec<usize>;

#[derive(Clone, Copy)]
struct MetricColumn<'a> {
    metric: &'a Metric,
    method: Method,
}

/// A row for each metric.
pub fn add_one(page: &mut Page, results: &Results<'_>, setup: &Setup) {
    let heading = |&cell: &usize| {
        if setup.len() > 1 { results.experiment.cells[cell].method.name() } else { "value" }
    };
    let mut table = TextTable::new(chain!(["metric"], setup.iter().map(heading)));
    for metric in results.shown() {
        let digits = digits_of(results, metric, setup.iter().copied());
        let values =
            setup.iter().map(|&cell| entry(results, cell, metric, digits, FRACTION_ROOM_ALONE));
        table.push(chain!([TableEntry::from(results.names().metric(metric))], values));
    }
    page.table("results", table);
}

/// A row for each setup, in as many tables as the metrics need. No metric is split between two.
pub fn add_many(page: &mut Page, results: &Results<'_>, setups: &[Setup]) {
    let mut tables: Vec<Vec<MetricColumn<'_>>> = Vec::new();
    for metric in results.shown() {
        let columns = columns_of(results, metric, setups);
        match tables.last_mut() {
            Some(last) if last.len() + columns.len() <= MAX_VALUE_COLUMNS => last.extend(columns),
            _ => tables.push(columns),
        }
    }
    for columns in tables.iter().filter(|columns| !columns.is_empty()) {
        page.table("results", side_by_side(results, setups, columns));
    }
}

/// A row for each setup, with all of the metrics.
pub fn in_one_table(results: &Results<'_>, setups: &[Setup]) -> TextTable {
    let columns =
        results.shown().into_iter().flat_map(|metric| columns_of(results, metric, setups));
    side_by_side(results, setups, &columns.collect_vec())
}

/// A column for each method that has the metric.
fn columns_of<'a>(
    results: &Results<'_>,
    metric: &'a Metric,
    setups: &[Setup],
) -> Vec<MetricColumn<'a>> {
    let cells = setups.iter().flatten().map(|&cell| &results.experiment.cells[cell]);
    let methods = cells.filter(|cell| cell.metric(&metric.name).is_some()).map(|cell| cell.method);
    methods.unique().map(|method| MetricColumn { metric, method }).collect()
}

fn side_by_side(
    results: &Results<'_>,
    setups: &[Setup],
    columns: &[MetricColumn<'_>],
) -> TextTable {
    let cells = &results.experiment.cells;
    let keys = SetupColumns::new(results);
    let heading = |&MetricColumn { metric, method }: &MetricColumn<'_>| match columns
        .iter()
        .filter(|other| other.metric == metric)
        .count()
    {
        1 => results.names().metric(metric),
        _ => format!("{} ({})", results.names().metric(metric), method.name()),
    };
    let mut table = TextTable::new(chain!(keys.headings(), columns.iter().map(heading)));
    let digits = columns
        .iter()
        .map(|column| digits_of(results, column.metric, setups.iter().flatten().copied()))
        .collect_vec();
    for setup in setups {
        let values = columns.iter().zip(&digits).map(|(column, &digits)| {
            match setup.iter().find(|&&cell| cells[cell].method == column.method) {
                Some(&cell) => {
                    entry(results, cell, column.metric, digits, FRACTION_ROOM_AMONG_MANY)
                }
                None => TableEntry::default(),
            }
        });
        let values = values.collect_vec();
        if values.iter().any(|value| !value.text.is_empty()) {
            table.push(keys.of(setup).into_iter().map(TableEntry::from).chain(values));
        }
    }
    table.without_blank_columns()
}

/// The columns that say which setup a row is.
struct SetupColumns<'a> {
    results: &'a Results<'a>,
    factors: Vec<Factor>,
    trials_vary: bool,
}

impl<'a> SetupColumns<'a> {
    fn new(results: &'a Results<'a>) -> Self {
        let experiment = results.experiment;
        let of_cases = case_columns(experiment).unwrap_or_default();
        Self {
            results,
            factors: experiment.setup_factors().cloned().chain(of_cases).collect(),
            trials_vary: !results.samples().map(|(_, sample)| sample.trials).all_equal(),
        }
    }

    fn headings(&self) -> Vec<String> {
        let factors = self.factors.iter().map(|factor| self.results.names().factor(factor));
        chain!([NUMBER.to_owned()], factors, ["trials".to_owned()]).collect()
    }

    fn of(&self, setup: &Setup) -> Vec<String> {
        let cells = &self.results.experiment.cells;
        let level = |factor: &Factor| {
            setup
                .iter()
                .find_map(|&cell| self.results.names().level(factor, &cells[cell]))
                .unwrap_or_default()
        };
        let trials = if self.trials_vary { self.trials(setup) } else { String::new() };
        chain!([setup.iter().join(", ")], self.factors.iter().map(level), [trials]).collect()
    }

    fn trials(&self, setup: &Setup) -> String {
        let seeds = self.results.experiment.seeds.len() as u64;
        let samples = setup.iter().filter_map(|&cell| self.results.outcomes[cell].sample());
        let counts = samples.map(|sample| {
            english::count(sample.trials * seeds) + if sample.capped { " (capped)" } else { "" }
        });
        counts.dedup().join(", ")
    }
}

/// The parameters in which cases differ, if they are few enough to be columns.
pub fn case_columns(experiment: &Experiment) -> Option<Vec<Factor>> {
    let columns = experiment
        .schema
        .parameters
        .iter()
        .filter(|column| !column.on_axis && column.differs)
        .map(|column| Factor::Parameters(vec![column.path.clone()]))
        .collect_vec();
    (columns.len() <= MAX_CASE_COLUMNS && experiment.tournament.is_none()).then_some(columns)
}

/// Digits that suit the metric in all of `cells`.
pub fn digits_of(
    results: &Results<'_>,
    metric: &Metric,
    cells: impl Iterator<Item = usize>,
) -> Digits {
    Digits::new(metric, cells.filter_map(|cell| results.estimate(cell, &metric.name)))
}

/// One cell's value of a metric. A sample size is added where some trials had no value.
fn entry(
    results: &Results<'_>,
    cell: usize,
    metric: &Metric,
    digits: Digits,
    room: usize,
) -> TableEntry {
    let Some(reading) = results.reading(cell, &metric.name) else { return TableEntry::default() };
    let outcome = &results.outcomes[cell];
    if outcome.is_unsolved() {
        return "unsolved".into();
    }
    let seeds = results.experiment.seeds.len() as u64;
    let played = outcome.sample().map(|sample| sample.trials * seeds);
    let size = match reading.n {
        Some(n) if Some(n) != played => format!(", n = {}", english::count(n)),
        _ => String::new(),
    };
    let is_marked = reading.estimate.is_some_and(|estimate| in_band(results, metric, estimate));
    let value = reading.estimate.map(|estimate| estimate.value);
    TableEntry::number(digits.reading(&reading, room) + &size, value).strong_if(is_marked)
}
