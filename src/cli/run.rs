//! `playlab run`

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{anyhow, bail};

use super::inputs::{Inputs, Out, Outside, Threads};
use super::output::{announce, complain, say};
use super::progress::Bar;
use crate::error::Error;
use crate::experiment::Experiment;
use crate::game::Catalog;
use crate::run::Shard;
use crate::store::{self, Reuse};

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
        let results = store::publish(experiment, out, reuse, &bar).map_err(|Error(cause)| cause)?;
        drop(bar);
        announce(&results, out)
    }
}
