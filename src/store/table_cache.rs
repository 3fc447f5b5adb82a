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
use crate::run::{Cache, Key, Keys, MAX_ROWS, RecordLabel, chunks, length};

/// What a trial table holds, in order.
#[derive(Serialize, Deserialize)]
struct TableContents {
    hash: String,
    seeds: Vec<u64>,
    /// The distinct lists of metrics that the cells have.
    metric_lists: Vec<Vec<String>>,
    cells: Vec<TabledCell>,
}

#[derive(Serialize, Deserialize)]
struct TabledCell {
    key: Key,
    /// The number of trials for each seed.
    trials: u64,
    /// The position of the cell's metrics among `metric_lists`.
    metric_list: usize,
    /// Whether its rows also have counts by key, which the table lacks.
    has_keys: bool,
}

impl TableContents {
    fn label() -> RecordLabel {
        RecordLabel::whole(Key::of(TRIALS_FILE))
    }

    fn new(results: &Results<'_>, keys: &Keys, hash: &str) -> Self {
        let mut metric_lists: IndexSet<Vec<String>> = IndexSet::new();
        let mut cells = Vec::new();
        for (number, outcome) in results.outcomes.iter().enumerate() {
            let Some(sample) = outcome.sample() else { continue };
            let metrics = results.experiment.cells[number].native_metrics();
            let names = metrics.iter().map(|metric| metric.name.to_string()).collect();
            let (metric_list, _) = metric_lists.insert_full(names);
            cells.push(TabledCell {
                key: keys.cells[number],
                trials: sample.trials,
                metric_list,
                has_keys: results.has_keys(number),
            });
        }
        Self {
            hash: hash.to_owned(),
            seeds: results.experiment.seeds.clone(),
            metric_lists: metric_lists.into_iter().collect(),
            cells,
        }
    }

    /// A test of whether the table holds all of a record's rows.
    fn covers(&self) -> impl Fn(&RecordLabel) -> bool {
        let whole = self.cells.iter().filter(|cell| !cell.has_keys);
        let trials: HashMap<Key, u64> = whole.map(|cell| (cell.key, cell.trials)).collect();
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
    let Some(contents) = cache.get::<TableContents>(TableContents::label())? else { return Ok(()) };
    if !hash_file(&path).is_ok_and(|hash| hash == contents.hash) {
        return Ok(());
    }
    let mut table = StoredTrials::open(&path)?;
    for (cell, &seed) in iproduct!(&contents.cells, &contents.seeds) {
        for trials in chunks(0..cell.trials, MAX_ROWS) {
            let columns =
                table.next(length(&trials) as usize, &contents.metric_lists[cell.metric_list])?;
            let label = RecordLabel::new(cell.key, seed, trials);
            if !cache.missing_rows(label).is_empty() {
                cache.put_rows(label, &columns)?;
            }
        }
    }
    Ok(())
}

/// Copies the cache to `draft`, without the rows that the new table holds, and with any shards' work.
pub fn release(
    results: &Results<'_>,
    keys: &Keys,
    manifest: &Manifest,
    cache: &Cache,
    draft: &Path,
) -> io::Result<()> {
    let contents =
        manifest.results.get(TRIALS_FILE).map(|hash| TableContents::new(results, keys, hash));
    let covers = contents.as_ref().map(TableContents::covers);
    let is_tabled = |label: &RecordLabel| covers.as_ref().is_some_and(|holds| holds(label));
    let stale = TableContents::label();
    fs::write(draft, "")?;
    let copy = cache.copy_to(draft, |label| *label != stale && !is_tabled(label))?;
    if let Some(contents) = &contents {
        copy.put(TableContents::label(), contents)?;
    }
    Ok(())
}
