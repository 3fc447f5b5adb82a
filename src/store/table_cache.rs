//! Lets the trial table serve as the cache of its own rows, so that they are on disk only once.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use indexmap::IndexSet;
use itertools::iproduct;
use serde::{Deserialize, Serialize};

use crate::analysis::Results;
use crate::report::data::{StoredTrials, TRIALS_FILE};
use crate::report::{Manifest, hash_file};
use crate::run::{Cache, Key, Keys, Label, MAX_ROWS, Runner, chunks, length};

/// What a trial table holds, in order.
#[derive(Serialize, Deserialize)]
struct Contents {
    hash: String,
    seeds: Vec<u64>,
    /// The lists of metrics that the cells have.
    shapes: Vec<Vec<String>>,
    cells: Vec<TabledCell>,
}

#[derive(Serialize, Deserialize)]
struct TabledCell {
    key: Key,
    /// For each seed.
    trials: u64,
    /// The position of its metrics among the shapes.
    shape: usize,
}

impl Contents {
    fn label() -> Label {
        Label::whole(Key::of(TRIALS_FILE))
    }

    fn new(results: &Results<'_>, keys: &Keys, hash: &str) -> Self {
        let mut shapes: IndexSet<Vec<String>> = IndexSet::new();
        let mut cells = Vec::new();
        for (number, outcome) in results.outcomes.iter().enumerate() {
            let Some(sample) = outcome.sample() else { continue };
            let metrics = results.experiment.cells[number].native_metrics();
            let names = metrics.iter().map(|metric| metric.name.to_string()).collect();
            let (shape, _) = shapes.insert_full(names);
            cells.push(TabledCell { key: keys.cells[number], trials: sample.trials, shape });
        }
        Self {
            hash: hash.to_owned(),
            seeds: results.experiment.seeds.clone(),
            shapes: shapes.into_iter().collect(),
            cells,
        }
    }

    /// A test of whether the table holds all of a record's rows.
    fn holder(&self) -> impl Fn(&Label) -> bool {
        let trials: HashMap<Key, u64> =
            self.cells.iter().map(|cell| (cell.key, cell.trials)).collect();
        move |label| {
            trials.get(&label.key).is_some_and(|&trials| label.end <= trials)
                && self.seeds.binary_search(&label.seed).is_ok()
        }
    }
}

/// Brings the rows of the last run's table back into the cache, if the table is as it was written.
///
/// All of them come back: the run reads those that it needs in any order, and the rest would be
/// lost when the table is replaced.
pub fn recall(cache: &Cache, folder: &Path) -> anyhow::Result<()> {
    let path = folder.join(TRIALS_FILE);
    let Some(contents) = cache.get::<Contents>(Contents::label())? else { return Ok(()) };
    if !hash_file(&path).is_ok_and(|hash| hash == contents.hash) {
        return Ok(());
    }
    let mut table = StoredTrials::open(&path)?;
    for (cell, &seed) in iproduct!(&contents.cells, &contents.seeds) {
        for trials in chunks(0..cell.trials, MAX_ROWS) {
            let columns = table.next(length(&trials) as usize, &contents.shapes[cell.shape])?;
            let label = Label::new(cell.key, seed, trials);
            if !cache.missing_rows(label).is_empty() {
                cache.put_rows(label, &columns)?;
            }
        }
    }
    Ok(())
}

/// Rewrites the cache at `path` without the rows that the new table holds, and with any shards' work.
pub fn release(
    results: &Results<'_>,
    runner: &Runner<'_>,
    manifest: &Manifest,
    path: &Path,
) -> io::Result<()> {
    let Some(cache) = runner.cache else { return Ok(()) };
    let contents =
        manifest.results.get(TRIALS_FILE).map(|hash| Contents::new(results, &runner.keys, hash));
    let holder = contents.as_ref().map(Contents::holder);
    let is_tabled = |label: &Label| holder.as_ref().is_some_and(|holds| holds(label));
    let stale = Contents::label();
    let draft = path.with_extension("new");
    fs::write(&draft, "")?;
    let copy = cache.copy_to(&draft, |label| *label != stale && !is_tabled(label))?;
    if let Some(contents) = &contents {
        copy.put(Contents::label(), contents)?;
    }
    fs::rename(draft, path)
}
