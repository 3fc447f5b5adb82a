//! `playlab deals`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use rayon::prelude::*;

use super::inputs::{Changes, Outside, whole};
use super::output::{print, say};
use crate::experiment::Experiment;
use crate::game::{Catalog, Value};
use crate::input::Problem;
use crate::random::Trial;
use crate::run::{chunks, measure};

/// Deals are measured this many at a time.
const BATCH: u64 = 64;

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
        .ok_or_else(|| "write two rates from 0 to 1, such as 0.2..0.4".to_owned())
}

impl Deals {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let experiment = self.changes.load(&self.file, catalog, Outside::Skipped)?;
        let cell = experiment.cell(self.cell)?;
        // A game without deals is refused before anything is played.
        self.deal(&experiment, 0)?;
        let wanted = self.count.unwrap_or(u64::MAX) as usize;
        let mut kept = 0;
        for batch in chunks(0..cell.trials, BATCH) {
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
        say(&format!("kept {kept} of {} deals; `--trials` sets how many are tried", cell.trials));
        Ok(())
    }

    fn deal(&self, experiment: &Experiment, number: u64) -> Result<String, Problem> {
        let cell = experiment.cell(self.cell)?;
        let trial = Trial { seed: experiment.seeds[0], number };
        cell.sampler().and_then(|sampler| sampler.setup(trial)).ok_or_else(|| {
            Problem::new(format!("{} has no deals", cell.game())).help("choose a Shanghai cell")
        })
    }

    /// A deal's line of the file, unless it is outside the band.
    fn line(&self, experiment: &Experiment, number: u64) -> Result<Option<String>, Problem> {
        let mut comment = format!("deal {number}");
        if let Some(band) = &self.band {
            let fixed = [("deal", Value::Whole(number as i64))];
            let cell = experiment.altered_cell(self.cell as usize, fixed)?;
            let metric = &cell.metrics()[0].name;
            match measure(&cell, metric, experiment.seeds[0], 0..self.replays.into()) {
                Some(rate) if band.contains(&rate) => comment += &format!(", {metric} {rate}"),
                _ => return Ok(None),
            }
        }
        Ok(Some(format!("{}  # {comment}", self.deal(experiment, number)?)))
    }
}
