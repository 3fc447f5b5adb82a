//! `playlab check`

use serde_json::{Value as Json, json};

use crate::experiment::{Cell, Experiment, Factor, Filtered};
use crate::game::Catalog;
use crate::game::digits::counted;
use crate::input::{Problem, Watch};
use crate::report::Table;
use crate::run::explain;
use crate::terminal::inputs::{Inputs, Outside};
use crate::terminal::output::print;

/// Cells whose games are tried. Of more, these are spread evenly.
const MAX_REHEARSED: usize = 50;

/// Validate experiments or scripts, play a few games of each script, and list the cells
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,
    /// Print the cells and the warnings, or the errors, as JSON
    #[arg(long)]
    pub json: bool,
}

impl Check {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let experiments = self.inputs.load(catalog, Outside::Skipped, &Watch::default())?;
        if self.json {
            experiments.iter().try_for_each(rehearse)?;
            return print(&format!("{:#}", Json::from_iter(experiments.iter().map(as_json))));
        }
        experiments.iter().try_for_each(|experiment| {
            rehearse(experiment)?;
            print(&describe(experiment))
        })
    }
}

fn rehearse(experiment: &Experiment) -> anyhow::Result<()> {
    let cells =
        experiment.cells.iter().enumerate().step_by(experiment.cells.len().div_ceil(MAX_REHEARSED));
    cells.filter_map(|(number, cell)| Some((number, cell.sampler()?))).try_for_each(
        |(number, sampler)| {
            sampler.rehearse(experiment.seeds[0]).map_err(|stop| explain(experiment, number, stop))
        },
    )
}

fn as_json(experiment: &Experiment) -> Json {
    let cell = |(number, cell): (usize, &Cell)| {
        let values = cell
            .listing
            .paths()
            .zip(&cell.values)
            .filter_map(|(path, value)| Some((path.to_string(), json!(value.as_ref()?))));
        json!({
            "cell": number,
            "label": cell.label,
            "game": cell.game(),
            "method": cell.method.name(),
            "trials": cell.is_sampled().then_some(cell.trials),
            "baseline_cell": cell.baseline,
            "params": Json::from_iter(values),
        })
    };
    json!({
        "name": experiment.name(),
        "title": experiment.title(),
        "seeds": experiment.seeds,
        "warnings": Json::from_iter(experiment.warnings().iter().map(Problem::json)),
        "cells": Json::from_iter(experiment.cells.iter().enumerate().map(cell)),
    })
}

fn describe(experiment: &Experiment) -> String {
    let (path, size) = (experiment.path.display(), size(experiment));
    format!("{path}: no errors found; {size}\n{}\n", cells(experiment).plain())
}

fn cells(experiment: &Experiment) -> Table {
    let varied =
        experiment.schema.parameters.iter().filter(|column| column.differs || column.on_axis);
    let parameters = varied.map(|column| Factor::Parameters(vec![column.path.clone()]));
    let factors: Vec<Factor> =
        [Factor::Case, Factor::Method].into_iter().chain(parameters).collect();
    let mut headings = vec!["cell".to_owned(), "game".to_owned()];
    headings.extend(factors.iter().map(Factor::name));
    headings.extend(["trials", "baseline"].map(String::from));
    let mut table = Table::new(headings);
    for (number, cell) in experiment.cells.iter().enumerate() {
        let mut row = vec![Some(number.to_string()), Some(cell.game().to_owned())];
        row.extend(factors.iter().map(|factor| factor.level(cell)));
        row.push(cell.is_sampled().then(|| {
            format!("{}{}", if cell.plans_trials() { "up to " } else { "" }, cell.trials)
        }));
        row.push(cell.baseline.map(|baseline| baseline.to_string()));
        table.push(row.into_iter().map(Option::unwrap_or_default));
    }
    table.without_blank_columns()
}

fn size(experiment: &Experiment) -> String {
    let cells = counted(experiment.cells.len() as u64, "cell");
    let per_seed: u64 = experiment.cells.iter().map(|cell| cell.trials).sum();
    let trials = counted(per_seed.saturating_mul(experiment.seeds.len() as u64), "trial");
    let cap = if experiment.stops_early() || experiment.cells.iter().any(Cell::plans_trials) {
        "at most "
    } else {
        ""
    };
    match &experiment.filter {
        Some(Filtered { dropped, .. }) => {
            format!("{cells}, {cap}{trials}; `where` drops {dropped}")
        }
        None => format!("{cells}, {cap}{trials}"),
    }
}
