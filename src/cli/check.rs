//! `playlab check`

use serde_json::{Value as Json, json};

use super::rehearsal::rehearse;
use crate::english::counted;
use crate::experiment::{Cell, Experiment, Factor, Filtered, enrolments};
use crate::game::Catalog;
use crate::input::{Problem, Watch};
use crate::report::TextTable;
use crate::terminal::inputs::{Inputs, Outside};
use crate::terminal::output::{print, say};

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
        // Engines' commands are checked if any is given. Rehearsing starts none.
        let outside = if self.inputs.has_engines() { Outside::Played } else { Outside::Skipped };
        let experiments = self.inputs.load(catalog, outside, &Watch::default())?;
        for experiment in &experiments {
            rehearse(experiment)?;
            if outside == Outside::Skipped && !experiment.cells.iter().all(Cell::is_reproducible) {
                say(&format!(
                    "note: {} runs only with `--engine NAME=COMMAND`; give that here to check it too",
                    experiment.path.display()
                ));
            }
            if !self.json {
                print(&describe(experiment))?;
            }
        }
        if self.json {
            print(&format!("{:#}", Json::from_iter(experiments.iter().map(as_json))))?;
        }
        Ok(())
    }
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
        "trainings": enrolments(&experiment.cells).len(),
        "warnings": Json::from_iter(experiment.warnings().iter().map(Problem::json)),
        "cells": Json::from_iter(experiment.cells.iter().enumerate().map(cell)),
    })
}

fn describe(experiment: &Experiment) -> String {
    let (path, size) = (experiment.path.display(), size(experiment));
    let needs = experiment.training_needs().map(|needs| format!("; it needs {needs}"));
    let needs = needs.unwrap_or_default();
    format!("{path}: no errors found; {size}{needs}\n{}\n", cells(experiment).plain())
}

fn cells(experiment: &Experiment) -> TextTable {
    let varied =
        experiment.schema.parameters.iter().filter(|column| column.differs || column.on_axis);
    let parameters = varied.map(|column| Factor::Parameters(vec![column.path.clone()]));
    let factors: Vec<Factor> =
        [Factor::Case, Factor::Method].into_iter().chain(parameters).collect();
    let mut headings = vec!["cell".to_owned(), "game".to_owned()];
    headings.extend(factors.iter().map(Factor::name));
    headings.extend(["trials", "baseline"].map(String::from));
    let mut table = TextTable::new(headings);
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
