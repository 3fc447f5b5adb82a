//! `playlab merge`

use std::path::PathBuf;

use super::inputs::{Changes, Out, Outside, Threads};
use super::output::announce;
use super::progress::Notes;
use crate::game::Catalog;
use crate::store;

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
        announce(&store::merge(&mut experiment, &self.out.folder, &Notes)?, &self.out.folder)
    }
}
