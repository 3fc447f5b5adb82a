//! `playlab verify`

use anyhow::bail;

use super::inputs::{Inputs, Out, Outside, Threads};
use super::output::say;
use super::progress::Bar;
use crate::game::Catalog;
use crate::store;

/// Recompute experiments and compare them with their stored tables, changing nothing
#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    threads: Threads,
}

impl Verify {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        self.threads.start()?;
        let mut failed = Vec::new();
        for mut experiment in self.inputs.load(catalog, Outside::Skipped)? {
            let bar = Bar::new(&experiment);
            let name = experiment.name();
            let differences = store::verify(&mut experiment, &self.out.folder, &bar)?;
            drop(bar);
            differences.iter().for_each(|difference| say(&format!("{name}: {difference}")));
            if differences.is_empty() {
                say(&format!("{name}: verified"));
            } else {
                failed.push(name);
            }
        }
        if !failed.is_empty() {
            bail!("not verified: {}", failed.join(", "));
        }
        Ok(())
    }
}
