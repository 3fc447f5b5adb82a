//! The output folder: locks, working files, and results that appear whole or not at all.

mod index;
mod swap;
mod verify;
mod workspace;

use std::path::Path;

use anyhow::Context;

pub use self::verify::verify;
use self::workspace::Workspace;
use crate::analysis::Results;
use crate::experiment::{Cell, Experiment};
use crate::report;
use crate::run::{self, Progress, Spool};

/// Runs an experiment on rayon's current pool, and writes its outputs to a folder of its name in `out`.
pub fn publish<'a>(
    experiment: &'a mut Experiment,
    out: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<Results<'a>> {
    let workspace = Workspace::open(out, &experiment.name(), progress)?;
    workspace.check_target()?;
    run::settle(experiment, progress)?;
    let keeps_trials = experiment.keep_trials && experiment.cells.iter().any(Cell::is_sampled);
    let spool = keeps_trials.then(|| Spool::create_in(workspace.folder())).transpose()?;
    let outcomes =
        run::run(experiment, spool.as_ref(), progress).context("cannot store the trials")?;
    let results = Results::new(experiment, outcomes);
    let stage = workspace.stage()?;
    let manifest = report::write(&results, spool.as_ref(), stage.path(), progress)?;
    workspace.commit(stage, &manifest)?;
    index::update(out, progress)?;
    Ok(results)
}
