//! `playlab check`

use super::inputs::{Inputs, Outside};
use crate::experiment::{Experiment, Factor};
use crate::game::Catalog;
use crate::report::{Table, counted};

/// Validate experiments and list their cells, without running or writing anything
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,
}

impl Check {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        self.inputs
            .load(catalog, Outside::Skipped)?
            .iter()
            .try_for_each(|experiment| super::print(&describe(experiment)))
    }
}

fn describe(experiment: &Experiment) -> String {
    let varied =
        experiment.schema.parameters.iter().filter(|column| column.differs || column.on_axis);
    let parameters = varied.map(|column| Factor::Parameters(vec![column.path.clone()]));
    let factors: Vec<Factor> =
        [Factor::Case, Factor::Method].into_iter().chain(parameters).collect();
    let names = factors.iter().map(Factor::name);
    let mut table = Table::new(
        ["cell", "game"]
            .map(String::from)
            .into_iter()
            .chain(names)
            .chain(["trials", "baseline"].map(String::from)),
    );
    for (number, cell) in experiment.cells.iter().enumerate() {
        let levels = factors.iter().map(|factor| factor.level(cell));
        let rest = [
            cell.is_sampled().then(|| cell.trials.to_string()),
            cell.baseline.map(|baseline| baseline.to_string()),
        ];
        table.push(
            [number.to_string(), cell.game().to_owned()]
                .into_iter()
                .chain(levels.chain(rest).map(Option::unwrap_or_default)),
        );
    }
    let trials = experiment
        .cells
        .iter()
        .map(|cell| cell.trials)
        .sum::<u64>()
        .saturating_mul(experiment.seeds.len() as u64);
    let cap = if experiment.precision.is_some() { "at most " } else { "" };
    let dropped = experiment
        .filter
        .as_ref()
        .map_or(String::new(), |(_, dropped)| format!("; `where` drops {dropped}"));
    let size = format!(
        "{}, {cap}{}{dropped}",
        counted(experiment.cells.len() as u64, "cell"),
        counted(trials, "trial")
    );
    format!("{}: {size}\n{}\n", experiment.path.display(), table.without_blank_columns().plain())
}
