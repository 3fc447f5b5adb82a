//! A run from start to finish: the cache, the work, and the outputs.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::workspace::{Reuse, Workspace};
use super::{index, table_cache};
use crate::analysis::Results;
use crate::error::Error;
use crate::experiment::Experiment;
use crate::report;
use crate::run::{self, Progress, Runner};

/// Runs an experiment on rayon's current pool, and writes its outputs to a folder of its name in `out`.
pub fn publish<'a>(
    experiment: &'a mut Experiment,
    out: &Path,
    reuse: Reuse,
    progress: &dyn Progress,
) -> Result<Results<'a>, Error> {
    let workspace = Workspace::open(out, experiment, progress).map_err(Error)?;
    publish_with(experiment, &workspace, reuse, &[], progress).map_err(Error)
}

/// `shards` are further caches to read.
pub fn publish_with<'a>(
    experiment: &'a mut Experiment,
    workspace: &Workspace,
    reuse: Reuse,
    shards: &[PathBuf],
    progress: &dyn Progress,
) -> anyhow::Result<Results<'a>> {
    let failed = || format!("cannot use the cache in `{}`", workspace.folder().display());
    let cache = workspace.cache(reuse, shards).with_context(failed)?;
    table_cache::recall(&cache, &workspace.outputs.path).with_context(failed)?;
    run::settle(experiment, Some(&cache), progress)?;

    let runner = Runner::new(experiment, Some(&cache), progress);
    let results = Results::new(
        experiment,
        runner.run().map_err(|error| {
            if error.is::<io::Error>() { error.context(failed()) } else { error }
        })?,
    );
    let stage = workspace.stage()?;
    let manifest = report::write(&results, &runner, stage.path(), progress)?;
    let replaced = workspace.outputs.replace(stage.path(), &manifest, progress);
    replaced.with_context(|| {
        format!("cannot replace the files in `{}`", workspace.outputs.path.display())
    })?;
    table_cache::release(&results, &runner, &manifest, &workspace.cache_path())
        .with_context(failed)?;
    index::update(workspace.out(), progress)?;
    Ok(results)
}
