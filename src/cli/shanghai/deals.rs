//! `playlab deals`

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Once;

use rayon::prelude::*;

use crate::builtin::shanghai::DEAL;
use crate::experiment::Experiment;
use crate::game::{Catalog, Metric, Role, Value};
use crate::input::Problem;
use crate::random::Trial;
use crate::run::{chunks, measure};
use crate::terminal::inputs::{Changes, Outside, whole};
use crate::terminal::output::{print, say};
use crate::terminal::tune_first;

/// Deals are measured this many at a time.
const BATCH: u64 = 64;

/// A fault in the policy is told of for the first deal that shows it.
static WARNED: Once = Once::new();

/// Print a Shanghai cell's deals as a deals file, perhaps only those of some difficulty
#[derive(clap::Args)]
pub struct Deals {
    /// The experiment file
    file: PathBuf,
    /// The cell whose layout, dealer and policy are used
    #[arg(long, value_name = "C", default_value = "0", value_parser = whole)]
    cell: u64,
    /// Stop after this many deals [default: go through the cell's trials]
    #[arg(long, value_name = "N", value_parser = whole)]
    count: Option<u64>,
    /// Keep a deal only if the cell's policy clears it this often, as in 0.2..0.4
    #[arg(long, value_name = "FROM..TO", value_parser = band)]
    band: Option<RangeInclusive<f64>>,
    /// The games played on each deal to judge it
    #[arg(long, value_name = "N", default_value = "200", value_parser = clap::value_parser!(u32).range(1..), requires = "band")]
    replays: u32,
    #[command(flatten)]
    changes: Changes,
}

fn band(text: &str) -> Result<RangeInclusive<f64>, String> {
    let ends = text
        .split_once("..")
        .and_then(|(from, to)| from.trim().parse().ok().zip(to.trim().parse().ok()));
    ends.filter(|&(from, to)| 0.0 <= from && from <= to && to <= 1.0)
        .map(|(from, to)| from..=to)
        .ok_or_else(|| {
            "write two rates from 0 to 1, such as 0.2..0.4 for 20 to 40 percent".to_owned()
        })
}

impl Deals {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let mut experiment = self.changes.load(&self.file, catalog, Outside::Skipped)?;
        // A game without deals is refused before anything is played.
        self.deal(&experiment, 0)?;
        if self.band.is_some() {
            tune_first(&mut experiment, self.cell, None)?;
        }
        let cell = experiment.cell(self.cell)?;
        let wanted = self.count.unwrap_or(u64::MAX) as usize;
        let mut kept = 0;
        // With `deal = 7` every trial has the one deal, so a band has only that to judge.
        let is_one_deal = self.band.is_some() && cell.value(DEAL.name()).is_some();
        let tried = if is_one_deal { 1 } else { cell.trials };
        for batch in chunks(0..tried, BATCH) {
            let lines: Vec<Option<String>> = batch
                .into_par_iter()
                .map(|number| self.line(&experiment, number))
                .collect::<Result<_, _>>()?;
            for line in lines.into_iter().flatten().take(wanted - kept) {
                print(&line)?;
                kept += 1;
            }
            if kept == wanted {
                return Ok(());
            }
        }
        say(&format!("kept {kept} of {tried} deals; `--trials` sets how many are tried"));
        Ok(())
    }

    fn deal(&self, experiment: &Experiment, number: u64) -> Result<String, Problem> {
        let cell = experiment.cell(self.cell)?;
        let trial = Trial { seed: experiment.seeds[0], number };
        cell.sampler().and_then(|sampler| sampler.extras().setup(trial)).ok_or_else(|| {
            Problem::new(format!("{} has no deals", cell.game())).help("choose a Shanghai cell")
        })
    }

    /// A deal's line of the file, unless it is outside the band.
    fn line(&self, experiment: &Experiment, trial: u64) -> anyhow::Result<Option<String>> {
        let cell = experiment.cell(self.cell)?;
        let number = cell.value(DEAL.name()).and_then(Value::whole).unwrap_or(trial as i64);
        let mut comment = format!("deal {number}");
        if let Some(band) = &self.band {
            let fixed = [(DEAL.name(), Value::Whole(number))];
            let cell = experiment.altered_cell(self.cell as usize, fixed, &cell.place)?;
            let mean = |metric: &Metric| {
                measure(&cell, &metric.name, experiment.seeds[0], 0..self.replays.into(), &())
            };
            for metric in cell.metrics().iter().filter(|metric| metric.role == Role::Warning) {
                if mean(metric)? > Some(0.0) {
                    WARNED.call_once(|| {
                        say(&format!("warning: on deal {number}, {}", metric.meaning()))
                    });
                }
            }
            let metric = &cell.metrics()[0];
            match mean(metric)? {
                Some(rate) if band.contains(&rate) => {
                    comment += &format!(", {} {rate}", metric.name)
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(format!("{}  # {comment}", self.deal(experiment, trial)?)))
    }
}
