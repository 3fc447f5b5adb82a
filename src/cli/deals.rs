//! `playlab deals`

use std::path::PathBuf;

use rayon::prelude::*;

use super::inputs::{Changes, Outside, whole};
use crate::game::{Catalog, Value};
use crate::input::Problem;
use crate::random::Trial;
use crate::run::measure;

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
    band: Option<(f64, f64)>,
    /// The games played on each deal to judge it
    #[arg(long, value_name = "N", default_value = "200", value_parser = clap::value_parser!(u32).range(1..), requires = "band")]
    replays: u32,
    #[command(flatten)]
    changes: Changes,
}

fn band(text: &str) -> Result<(f64, f64), String> {
    let ends = text
        .split_once("..")
        .and_then(|(from, to)| from.trim().parse().ok().zip(to.trim().parse().ok()));
    ends.filter(|&(from, to)| 0.0 <= from && from <= to && to <= 1.0)
        .ok_or_else(|| "write two rates from 0 to 1, such as 0.2..0.4".to_owned())
}

impl Deals {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let experiment = self.changes.load(&self.file, catalog, Outside::Skipped)?;
        let (cell, seed) = (experiment.cell(self.cell)?, experiment.seeds[0]);
        let no_deals =
            || Problem::new(format!("{} has no deals", cell.game())).help("choose a Shanghai cell");
        let line = |number: u64| {
            cell.sampler()
                .and_then(|sampler| sampler.setup(Trial { seed, number }))
                .ok_or_else(no_deals)
        };
        line(0)?;
        let metric = &cell.metrics()[0].name;
        let judge = |number: u64| {
            let Some((from, to)) = self.band else {
                return Ok(Some(format!("{}  # deal {number}", line(number)?)));
            };
            let fixed =
                experiment.variant(self.cell as usize, [("deal", Value::Whole(number as i64))])?;
            let rate = measure(&fixed, metric, seed, 0..self.replays.into())
                .filter(|rate| (from..=to).contains(rate));
            rate.map(|rate| {
                Ok::<_, Problem>(format!("{}  # deal {number}, {metric} {rate}", line(number)?))
            })
            .transpose()
        };
        let (wanted, mut kept) = (self.count.unwrap_or(u64::MAX) as usize, 0);
        for first in (0..cell.trials).step_by(BATCH as usize) {
            let lines: Vec<Option<String>> = (first..cell.trials.min(first + BATCH))
                .into_par_iter()
                .map(judge)
                .collect::<Result<_, _>>()?;
            for line in lines.into_iter().flatten().take(wanted - kept) {
                super::print(&line)?;
                kept += 1;
            }
            if kept == wanted {
                return Ok(());
            }
        }
        super::say(&format!(
            "kept {kept} of {} deals; `--trials` sets how many are tried",
            cell.trials
        ));
        Ok(())
    }
}
