//! `playlab transcripts`

use std::path::PathBuf;

use rayon::prelude::*;

use crate::game::Catalog;
use crate::random::Trial;
use crate::run::{chunks, explain};
use crate::terminal::inputs::{Changes, Outside, whole};
use crate::terminal::output::print;
use crate::terminal::tune_first;

const TRIALS_AT_ONCE: u64 = 64;

/// Print the games of a two-player match, a line of moves each, for other programs to read
#[derive(clap::Args)]
pub struct Transcripts {
    /// The experiment file
    file: PathBuf,
    /// The cell, as `playlab check` numbers them
    #[arg(long, value_name = "C", default_value = "0", value_parser = whole)]
    cell: u64,
    #[command(flatten)]
    changes: Changes,
}

impl Transcripts {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let mut experiment = self.changes.load(&self.file, catalog, Outside::Played)?;
        tune_first(&mut experiment, self.cell, None)?;
        let cell = experiment.cell(self.cell)?;
        let lack = || {
            cell.place.problem(format!("cell {} has no transcripts", self.cell)).help("choose a simulated match of a built-in game for two; `playlab replay` tells any other")
        };
        let sampler = cell.sampler().ok_or_else(lack)?;
        for (&seed, trials) in experiment.seeds.iter().flat_map(|seed| {
            chunks(0..cell.trials, TRIALS_AT_ONCE).map(move |trials| (seed, trials))
        }) {
            let played: Vec<_> = trials
                .into_par_iter()
                .map(|number| sampler.extras().transcripts(Trial { seed, number }))
                .collect();
            for lines in played {
                let lines = lines.map_err(|stop| explain(&experiment, self.cell as usize, stop))?;
                print(&lines.ok_or_else(lack)?.join("\n"))?;
            }
        }
        Ok(())
    }
}
