//! `playlab run`, and `playlab merge`, which finishes a run that was split into shards.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use anyhow::{anyhow, bail};

use crate::error::Error;
use crate::experiment::Experiment;
use crate::game::Catalog;
use crate::pipeline;
use crate::pipeline::publish;
use crate::run::Shard;
use crate::store::{self, Reuse};
use crate::terminal::inputs::{Changes, Inputs, Out, Outside, Threads};
use crate::terminal::output::{announce, complain, say};
use crate::terminal::progress::{Bar, Notes};

/// Run experiments, and write their tables, reports and figures
#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    threads: Threads,
    /// Compute everything afresh
    #[arg(long)]
    force: bool,
    /// Compute only part I of N, counted from 0, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Run {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        self.threads.start()?;
        let mut experiments = self.inputs.load(catalog, Outside::Played)?;
        if let [only] = &mut experiments[..] {
            return self.run_one(only);
        }
        let mut failed = Vec::new();
        for experiment in &mut experiments {
            // A fault in one game must not cost the other experiments their results.
            let done = catch_unwind(AssertUnwindSafe(|| self.run_one(experiment)));
            let fault = |_| Err(anyhow!("{} stopped on a fault in the program", experiment.name()));
            if let Err(error) = done.unwrap_or_else(fault) {
                complain(&error);
                failed.push(experiment.name());
            }
        }
        if !failed.is_empty() {
            bail!(
                "{} of {} experiments failed: {}",
                failed.len(),
                experiments.len(),
                failed.join(", ")
            );
        }
        Ok(())
    }

    fn run_one(&self, experiment: &mut Experiment) -> anyhow::Result<()> {
        let out = &self.out.folder;
        let bar = Bar::new(experiment);
        let reuse = if self.force { Reuse::Nothing } else { Reuse::Cached };
        if let Some(shard) = self.shard {
            store::run_shard(experiment, out, shard, reuse, &bar)?;
            drop(bar);
            say(&format!(
                "finished shard {shard} of {}; `playlab merge` joins the shards",
                experiment.name()
            ));
            return Ok(());
        }
        let results = publish(experiment, out, reuse, &bar).map_err(|Error(cause)| cause)?;
        drop(bar);
        announce(&results, out)
    }
}

/// Write an experiment's outputs from its shards, once they are all there
#[derive(clap::Args)]
pub struct Merge {
    /// The experiment file
    file: PathBuf,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    threads: Threads,
}

impl Merge {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        self.threads.start()?;
        let mut experiment = self.changes.load(&self.file, catalog, Outside::Skipped)?;
        announce(&pipeline::merge(&mut experiment, &self.out.folder, &Notes)?, &self.out.folder)
    }
}
