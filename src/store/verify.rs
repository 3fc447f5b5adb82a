//! Checks stored outputs against their manifest, and their tables against a fresh run.

use std::io::ErrorKind;
use std::path::Path;

use itertools::Itertools;

use super::compare::{Differences, compare};
use super::players::read_players;
use super::stored::{Stored, numbered};
use crate::analysis::Results;
use crate::experiment::Experiment;
use crate::report::data::TRIALS_FILE;
use crate::report::{MANIFEST, Manifest, PAGE_FILE, hash_file};
use crate::run::{self, Cache, Progress, Runner};

/// Outputs that are too large to keep in version control, and may be missing.
const OPTIONAL: [&str; 2] = [TRIALS_FILE, PAGE_FILE];

/// What is wrong with the outputs in `out`. `progress` is told what could not be checked. Nothing
/// is cached or changed, and only trained players are taken from the cache.
pub fn verify(
    experiment: &mut Experiment,
    out: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<String>> {
    let name = experiment.name();
    let note = |note: String| progress.note(&format!("{name}: {note}"));
    let folder = out.join(&name);
    if !folder.is_dir() {
        return Ok(vec![format!(
            "there are no outputs in {}; `playlab run` writes them",
            folder.display()
        )]);
    }
    let manifest = match Stored::read(&folder) {
        Ok(Stored { manifest, is_intact: true }) => manifest,
        Ok(_) => return Ok(vec![format!("{MANIFEST} has been changed since it was written")]),
        Err(error) => return Ok(vec![format!("{MANIFEST} cannot be read: {error}")]),
    };
    let damage =
        manifest.results.iter().filter_map(|(file, hash)| match hash_file(&folder.join(file)) {
            Ok(found) => {
                (found != *hash).then(|| format!("{file} has been changed since it was written"))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Some(format!("{file} cannot be read: {error}"))
            }
            Err(_) if OPTIONAL.contains(&file.as_str()) => {
                note(format!("skipped {file}, which is not there"));
                None
            }
            Err(_) => Some(format!("{file} is missing")),
        });
    let damage = damage.collect_vec();
    if !damage.is_empty() {
        note("skipped recomputing the tables, because the stored files are not whole".to_owned());
        return Ok(damage);
    }

    notes(experiment, &manifest).for_each(note);
    run::settle(experiment, None, &read_players(out), progress)?;
    let compares_trials = experiment.has_trial_table() && folder.join(TRIALS_FILE).exists();
    let cache = compares_trials.then(Cache::temporary).transpose()?;
    let runner = Runner::new(experiment, cache.as_ref(), progress);
    let results = Results::new(experiment, runner.run()?);
    let Differences { faults, notes } = compare(&results, &runner, &folder, &manifest);
    notes.into_iter().for_each(note);

    let arguments = manifest.overrides.arguments();
    if !faults.is_empty() && !arguments.is_empty() && arguments != experiment.overrides.arguments()
    {
        let arguments = arguments.join(" ");
        return Ok(vec![format!(
            "the stored run was made with `{arguments}`; give `verify` the same"
        )]);
    }
    Ok(faults)
}

/// What limits the comparison with a fresh run.
fn notes(experiment: &Experiment, manifest: &Manifest) -> impl Iterator<Item = String> {
    let skipped = experiment.cells.iter().positions(|cell| !cell.is_reproducible()).collect_vec();
    let skipped = (!skipped.is_empty()).then(|| {
        format!(
            "skipped, because an outside engine makes them not reproducible: {}",
            numbered(&skipped)
        )
    });
    let edited = experiment
        .files
        .hashes()
        .into_iter()
        .filter(|(file, hash)| manifest.inputs.get(file) != Some(hash));
    let edited = edited.map(|(file, _)| {
        format!("{file} has changed since the run; the report may be out of date")
    });
    edited.chain(skipped)
}
