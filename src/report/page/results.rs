//! The main table: a row for each setup, with the methods side by side.

use indexmap::IndexMap;
use itertools::Itertools;

use super::digits::{self, Digits};
use super::table::Entry;
use super::{MAX_ROWS, Page, Table, digits_of, name_of, overview};
use crate::analysis::Results;
use crate::experiment::{Cell, Experiment, Factor};
use crate::game::{Method, Metric};

/// Wider tables are split.
const MAX_VALUE_COLUMNS: usize = 4;
/// If the cases set more parameters than this, the settings list them instead.
const MAX_CASE_COLUMNS: usize = 3;
/// The characters that a fraction may take in a table of many rows, and of one setup.
const FRACTION_ROOM: (usize, usize) = (15, 80);

/// The cells that differ in nothing but their method.
type Setup = Vec<usize>;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let experiment = results.experiment;
    let factors =
        experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Method).collect_vec();
    let mut setups: IndexMap<Vec<Option<String>>, Setup> = IndexMap::new();
    for (number, cell) in experiment.cells.iter().enumerate() {
        setups
            .entry(factors.iter().map(|factor| factor.level(cell)).collect())
            .or_default()
            .push(number);
        if setups.len() > MAX_ROWS {
            break;
        }
    }
    let setups = setups.into_values().collect_vec();
    match &setups[..] {
        [setup] => page.table("results", one_setup(results, setup)),
        _ if overview::add_matrices(page, results, &factors) => {}
        _ if setups.len() > MAX_ROWS => overview::add_extremes(page, results),
        _ => add_setups(page, results, &setups),
    }
    page.paragraph(notes(results).join(" "));
    page.list(answer_notes(results));
}

fn notes(results: &Results<'_>) -> Vec<String> {
    let experiment = results.experiment;
    let mut notes = Vec::new();
    if experiment.cells.iter().any(Cell::is_sampled) {
        notes.push("Intervals are 95%.".to_owned());
    }
    if !experiment.cells.iter().all(Cell::is_sampled) {
        notes.push(
            "Computed values have no sampling error; summary.parquet has each fraction in full."
                .to_owned(),
        );
    }
    if let Some(band) = &experiment.presentation.band {
        let written = |value: f64| {
            experiment
                .schema
                .metric(&band.metric)
                .map_or(String::new(), |metric| digits::as_printed(metric, value, None))
        };
        notes.push(format!(
            "Bold marks {} from {} to {}.",
            band.metric,
            written(band.from),
            written(band.to)
        ));
    }
    let capped = results
        .outcomes
        .iter()
        .filter(|outcome| outcome.sample().is_some_and(|sample| sample.capped))
        .count();
    if capped > 0 {
        let cells = digits::counted(capped as u64, "cell");
        notes.push(format!("{cells} reached the cap on trials before the precision asked for, and cells.parquet says capped; raise trials to go on."));
    }
    notes
}

/// What the computations said of themselves. A note that many cells share is given once.
fn answer_notes(results: &Results<'_>) -> Vec<String> {
    let noted = super::verdict::noted_cells(results);
    let mut cells_by_note: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (cell, answer) in results
        .outcomes
        .iter()
        .enumerate()
        .filter_map(|(cell, outcome)| Some((cell, outcome.answer()?)))
    {
        answer
            .notes
            .iter()
            .filter(|_| !noted.contains(&cell))
            .for_each(|note| cells_by_note.entry(note).or_default().push(cell));
    }
    let item = |(note, cells): (&str, Vec<usize>)| match cells[..] {
        _ if cells.len() == results.cells() => note.to_owned(),
        [cell] => format!("{}: {note}", name_of(results, cell)),
        _ if cells.len() <= MAX_VALUE_COLUMNS => {
            format!("Cells {}: {note}", cells.iter().join(", "))
        }
        _ => format!("{}: {note}", digits::counted(cells.len() as u64, "cell")),
    };
    cells_by_note.into_iter().take(MAX_ROWS).map(item).collect()
}

/// A row for each metric.
fn one_setup(results: &Results<'_>, setup: &Setup) -> Table {
    let heading = |&cell: &usize| {
        if setup.len() > 1 { results.experiment.cells[cell].method.name() } else { "value" }
    };
    let mut table =
        Table::new(["metric"].into_iter().chain(setup.iter().map(heading)).chain(["meaning"]));
    for metric in results.experiment.shown() {
        let digits = digits_of(results, metric, setup.iter().copied());
        let values =
            setup.iter().map(|&cell| entry(results, cell, metric, digits, FRACTION_ROOM.1));
        table.push(
            [Entry::from(&*metric.name)]
                .into_iter()
                .chain(values)
                .chain([Entry::from(&*metric.help)]),
        );
    }
    table
}

pub fn add_setups<'a>(page: &mut Page, results: &Results<'a>, setups: &[Setup]) {
    let cells = &results.experiment.cells;
    let numbers = || setups.iter().flatten().copied();
    let columns = |metric: &'a Metric| {
        numbers()
            .filter(move |&cell| cells[cell].metric(&metric.name).is_some())
            .map(move |cell| (metric, cells[cell].method))
    };
    let mut groups: Vec<Vec<(&Metric, Method)>> = Vec::new();
    for columns in
        results.experiment.shown().into_iter().map(|metric| columns(metric).unique().collect_vec())
    {
        match groups.last_mut() {
            Some(group) if group.len() + columns.len() <= MAX_VALUE_COLUMNS => {
                group.extend(columns)
            }
            _ => groups.push(columns),
        }
    }
    groups
        .iter()
        .filter(|group| !group.is_empty())
        .for_each(|group| page.table("results", side_by_side(results, setups, group)));
}

fn side_by_side(results: &Results<'_>, setups: &[Setup], columns: &[(&Metric, Method)]) -> Table {
    let experiment = results.experiment;
    let keys = Keys::new(results);
    let heading = |&(metric, method): &(&Metric, Method)| match columns
        .iter()
        .filter(|(other, _)| *other == metric)
        .count()
    {
        1 => metric.name.to_string(),
        _ => format!("{} ({})", metric.name, method.name()),
    };
    let mut table = Table::new(keys.headings().into_iter().chain(columns.iter().map(heading)));
    let digits = columns
        .iter()
        .map(|(metric, _)| digits_of(results, metric, setups.iter().flatten().copied()))
        .collect_vec();
    for setup in setups {
        let value = |(&(metric, method), &digits): (&(&Metric, Method), &Digits)| {
            let cell = setup.iter().find(|&&cell| experiment.cells[cell].method == method);
            cell.map_or_else(Entry::default, |&cell| {
                entry(results, cell, metric, digits, FRACTION_ROOM.0)
            })
        };
        let values = columns.iter().zip(&digits).map(value).collect_vec();
        if values.iter().any(|value| !value.text.is_empty()) {
            table.push(keys.of(setup).into_iter().map(Entry::from).chain(values));
        }
    }
    table.without_blank_columns()
}

/// The columns that say which setup a row is.
struct Keys<'a> {
    results: &'a Results<'a>,
    factors: Vec<Factor>,
    trials_vary: bool,
}

impl<'a> Keys<'a> {
    fn new(results: &'a Results<'a>) -> Self {
        let experiment = results.experiment;
        let factors =
            experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Method).cloned();
        let trials = results.outcomes.iter().filter_map(|outcome| Some(outcome.sample()?.trials));
        Self {
            results,
            factors: factors.chain(case_columns(experiment).unwrap_or_default()).collect(),
            trials_vary: trials.dedup().count() > 1,
        }
    }

    fn headings(&self) -> Vec<String> {
        let factors = self.factors.iter().map(Factor::name);
        ["cell".to_owned()].into_iter().chain(factors).chain(["trials".to_owned()]).collect()
    }

    fn of(&self, setup: &Setup) -> Vec<String> {
        let experiment = self.results.experiment;
        let level = |factor: &Factor| {
            setup.iter().find_map(|&cell| factor.level(&experiment.cells[cell])).unwrap_or_default()
        };
        let samples = setup
            .iter()
            .filter_map(|&cell| self.results.outcomes[cell].sample())
            .filter(|_| self.trials_vary);
        let trials = samples.map(|sample| {
            digits::count(sample.trials * experiment.seeds.len() as u64)
                + if sample.capped { " (capped)" } else { "" }
        });
        [setup.iter().join(", ")]
            .into_iter()
            .chain(self.factors.iter().map(level))
            .chain([trials.dedup().join(", ")])
            .collect()
    }
}

/// The parameters in which cases differ, if they are few enough to be columns.
pub fn case_columns(experiment: &Experiment) -> Option<Vec<Factor>> {
    let paths = experiment
        .schema
        .parameters
        .iter()
        .filter(|column| !column.on_axis && column.differs)
        .map(|column| column.path.clone());
    Some(paths.map(|path| Factor::Parameters(vec![path])).collect_vec())
        .filter(|columns| columns.len() <= MAX_CASE_COLUMNS && experiment.tournament.is_none())
}

/// One cell's value of a metric. A sample size is added where some trials had no value.
pub fn entry(
    results: &Results<'_>,
    cell: usize,
    metric: &Metric,
    digits: Digits,
    room: usize,
) -> Entry {
    let experiment = results.experiment;
    let Some(reading) = results.reading(cell, &metric.name) else { return Entry::default() };
    if results.outcomes[cell].status() == "unsolved" {
        return "unsolved".into();
    }
    let played =
        results.outcomes[cell].sample().map(|sample| sample.trials * experiment.seeds.len() as u64);
    let size = reading
        .n
        .filter(|_| reading.n != played)
        .map_or(String::new(), |n| format!(", n = {}", digits::count(n)));
    Entry::strong_if(
        digits.reading(&reading, room) + &size,
        in_band(results, metric, reading.estimate),
    )
}

pub fn in_band(
    results: &Results<'_>,
    metric: &Metric,
    estimate: Option<crate::stats::Estimate>,
) -> bool {
    results
        .experiment
        .presentation
        .band
        .as_ref()
        .zip(estimate)
        .is_some_and(|(band, estimate)| band.holds(&metric.name, estimate.value))
}
