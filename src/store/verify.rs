//! Recomputes an experiment and compares it with its stored tables.

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;

use crate::analysis::Results;
use crate::experiment::Experiment;
use crate::report::{self, Manifest, TRIALS_FILE};
use crate::run::{self, Cache, Progress, Runner};

/// What differs between the outputs in `out` and a fresh run. Nothing is cached or changed.
pub fn verify(
    experiment: &mut Experiment,
    out: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<String>> {
    let folder = out.join(experiment.name());
    if !folder.is_dir() {
        return Ok(vec![format!(
            "there are no outputs in {}; `playlab run` writes them",
            folder.display()
        )]);
    }
    run::settle(experiment, None, progress)?;
    let compares_trials = experiment.has_trial_table() && folder.join(TRIALS_FILE).exists();
    if experiment.has_trial_table() && !compares_trials {
        progress.note(&format!(
            "{}: {TRIALS_FILE} is not there, so only the other tables are compared",
            experiment.name()
        ));
    }
    let skipped = experiment.cells.iter().positions(|cell| !cell.is_reproducible()).collect_vec();
    if !skipped.is_empty() {
        progress.note(&format!(
            "{}: skipped, because an outside engine makes them not reproducible: {} {}",
            experiment.name(),
            if skipped.len() == 1 { "cell" } else { "cells" },
            skipped.iter().join(", ")
        ));
    }
    let cache = compares_trials.then(Cache::temporary).transpose()?;
    let runner = Runner::new(experiment, cache.as_ref(), progress);
    let results = Results::new(experiment, runner.run().context("cannot store the trials")?);
    let manifest = Manifest::read(&folder);
    let differences = report::differences(&results, &runner, &folder, manifest.as_ref());
    let arguments = manifest.map(|manifest| manifest.overrides.arguments()).unwrap_or_default();
    if !differences.is_empty()
        && !arguments.is_empty()
        && arguments != experiment.overrides.arguments()
    {
        let arguments = arguments.join(" ");
        return Ok(vec![format!(
            "the stored run was made with `{arguments}`; give `verify` the same"
        )]);
    }
    Ok(differences)
}
