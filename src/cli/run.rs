//! `playlab run`, and `playlab merge`, which finishes a run that was split into shards.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::watch::watch;
use crate::experiment::Experiment;
use crate::game::Catalog;
use crate::input::Watch;
use crate::pipeline::{self, publish};
use crate::report;
use crate::run::Shard;
use crate::store::{self, Reuse};
use crate::terminal::inputs::{Inputs, Out, Outside, RunChanges, Threads};
use crate::terminal::output::{
    Failures, NotesOnly, announce, catch_panic, complain, open_page, print, say, say_where,
};
use crate::terminal::progress::Bar;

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
    /// Print each experiment's name, folder and headline, or the errors, as JSON
    #[arg(long)]
    pub json: bool,
    /// Run again whenever a file that the experiment reads is saved
    #[arg(long, conflicts_with_all = ["shard", "json", "force"])]
    watch: bool,
    /// Open the report in a browser, or the list of reports if there are several
    #[arg(long, conflicts_with = "shard")]
    open: bool,
}

impl Run {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        self.threads.start()?;
        if self.watch {
            return watch(&self.inputs, catalog, &self.out.folder, self.open);
        }
        let mut experiments = self.inputs.load(catalog, Outside::Played, &Watch::default())?;
        let done = match &mut experiments[..] {
            [only] => vec![self.run_one(only)?],
            several => self.run_all(several)?,
        };
        if self.open {
            open_page(&self.out.folder.join(match &experiments[..] {
                [only] => Path::new(&only.name()).join(report::PAGE_FILE),
                _ => store::WEB_INDEX.into(),
            }));
        }
        if self.json { print(&format!("{:#}", Json::from(done))) } else { Ok(()) }
    }

    fn run_all(&self, experiments: &mut [Experiment]) -> anyhow::Result<Vec<Json>> {
        let (mut done, mut failed) = (Vec::new(), Vec::new());
        let count = experiments.len();
        for (number, experiment) in (1..).zip(experiments) {
            let name = experiment.name();
            say(&format!("[{number}/{count}] {name}"));
            match catch_panic(&name, || self.run_one(experiment)) {
                Ok(entry) => done.push(entry),
                Err(error) => {
                    complain(&error);
                    failed.push((name, error));
                }
            }
        }
        if failed.is_empty() {
            return Ok(done);
        }
        let names = failed.iter().map(|(name, _)| name).join(", ");
        let summary = format!("{} of {count} experiments failed: {names}", failed.len());
        Err(Failures { summary, errors: failed.into_iter().map(|(_, error)| error).collect() }
            .into())
    }

    /// Runs one experiment, and gives its entry for `--json`.
    fn run_one(&self, experiment: &mut Experiment) -> anyhow::Result<Json> {
        let (out, name, bar) = (&self.out.folder, experiment.name(), Bar::new(experiment));
        let reuse = if self.force { Reuse::Nothing } else { Reuse::Cached };
        let entry = |headline: Option<String>| json!({ "name": name, "folder": out.join(&name).to_string_lossy(), "headline": headline });
        if let Some(shard) = self.shard {
            store::run_shard(experiment, out, shard, reuse, &bar)?;
            drop(bar);
            say(&format!("finished shard {shard} of {name}; `playlab merge` joins the shards"));
            return Ok(entry(None));
        }
        let results = publish(experiment, out, reuse, &bar)?;
        drop(bar);
        if self.json {
            say_where(&results, out)
        } else {
            announce(&results, out)?
        }
        if let Some(line) = &results.experiment.presentation.authorship.proposal {
            say(&format!(
                "note: so that the headline does not outlive an edit of the setups, put `{line}` at the top of the file"
            ));
        }
        Ok(entry(self.json.then(|| report::headline(&results, &report::answer(&results)))))
    }
}

/// Write an experiment's outputs from its shards, once they are all there
#[derive(clap::Args)]
pub struct Merge {
    /// The experiment file
    file: PathBuf,
    #[command(flatten)]
    changes: RunChanges,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    threads: Threads,
}

impl Merge {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        self.threads.start()?;
        let mut experiment =
            self.changes.load(&self.file, catalog, Outside::Skipped, &Watch::default())?;
        announce(&pipeline::merge(&mut experiment, &self.out.folder, &NotesOnly)?, &self.out.folder)
    }
}
