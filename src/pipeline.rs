//! A run from start to finish.

use std::path::{Path, PathBuf};

use crate::analysis::{Results, recognise_team};
use crate::experiment::Experiment;
use crate::report;
use crate::run::{self, Progress, Runner};
use crate::store::{Reuse, Shards, Workspace};

/// Trains, tunes, plays, analyses, reports and stores. `shards` are the paths of further caches to read.
fn pipeline<'a>(
    experiment: &'a mut Experiment,
    out: &Path,
    reuse: Reuse,
    shards: &[PathBuf],
    progress: &dyn Progress,
) -> anyhow::Result<Results<'a>> {
    let workspace = Workspace::open(out, experiment, progress)?;
    let cache = workspace.cache(reuse, shards)?;
    let players = reuse.players(experiment, out)?;
    run::settle(experiment, Some(&cache), &players, progress)?;
    let runner = Runner::new(experiment, Some(&cache), progress);
    let outcomes = runner.run().map_err(|error| workspace.explain(error))?;
    let Runner { keys, .. } = runner;
    recognise_team(experiment, &outcomes);
    let runner = Runner::with_keys(experiment, keys, Some(&cache), progress);
    let results = Results::new(experiment, outcomes);
    let stage = workspace.stage()?;
    let manifest = report::write(
        &results,
        &runner,
        stage.path(),
        &out.join(results.experiment.name()),
        progress,
    )?;
    let Runner { keys, .. } = runner;
    workspace.commit(stage, &manifest, &results, &keys, cache, progress)?;
    Ok(results)
}

/// Runs an experiment on rayon's current pool, and writes its outputs to a folder of its name in `out`.
pub fn publish<'a>(
    experiment: &'a mut Experiment,
    out: &Path,
    reuse: Reuse,
    progress: &dyn Progress,
) -> anyhow::Result<Results<'a>> {
    pipeline(experiment, out, reuse, &[], progress)
}

/// Writes the outputs of an experiment whose trials were played by shards.
pub fn merge<'a>(
    experiment: &'a mut Experiment,
    out: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<Results<'a>> {
    let shards = Shards::of(experiment, out)?;
    let paths = shards.whole_set()?;
    let results = pipeline(experiment, out, Reuse::Cached, &paths, progress)?;
    shards.mark_merged(&paths)?;
    Ok(results)
}
