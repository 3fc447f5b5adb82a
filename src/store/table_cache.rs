//! Lets the trial table serve as the cache of its own rows, so that they are on disk only once.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::analysis::Results;
use crate::report::{Manifest, StoredTrials, TRIALS_FILE};
use crate::run::{Cache, Key, MAX_ROWS, Runner};

/// What a trial table holds, in order.
#[derive(Serialize, Deserialize)]
struct Contents {
    hash: String,
    seeds: Vec<u64>,
    /// The lists of metrics that the cells have.
    shapes: Vec<Vec<String>>,
    /// Each cell's key, its trials for each seed, and its shape.
    cells: Vec<(Key, u64, usize)>,
}

fn contents_key() -> Key {
    Key::of(TRIALS_FILE)
}

/// Brings the rows of the last run's table back into the cache, if the table is as it was written.
pub fn recall(cache: &Cache, folder: &Path) -> anyhow::Result<()> {
    let path = folder.join(TRIALS_FILE);
    let hash = || {
        io::Result::Ok(
            blake3::Hasher::new().update_reader(File::open(&path)?)?.finalize().to_string(),
        )
    };
    let Some(contents) = cache
        .get::<Contents>(contents_key(), 0, 0..0)?
        .filter(|contents| hash().is_ok_and(|hash| hash == contents.hash))
    else {
        return Ok(());
    };
    let mut table = StoredTrials::open(&path)?;
    for (&(key, trials, shape), &seed) in itertools::iproduct!(&contents.cells, &contents.seeds) {
        for range in
            (0..trials).step_by(MAX_ROWS as usize).map(|start| start..trials.min(start + MAX_ROWS))
        {
            let columns =
                table.next((range.end - range.start) as usize, &contents.shapes[shape])?;
            if !cache.missing_rows(key, seed, range.clone()).is_empty() {
                cache.put_rows(key, seed, range, &columns)?;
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
    let (experiment, mut shapes, mut cells) =
        (results.experiment, indexmap::IndexSet::new(), Vec::new());
    let hash = manifest.results.get(TRIALS_FILE).cloned();
    for ((cell, outcome), &key) in experiment
        .cells
        .iter()
        .zip(&results.outcomes)
        .zip(&runner.keys.cells)
        .filter(|_| hash.is_some())
    {
        let names: Vec<String> = cell.metrics()[..cell.measures.native()]
            .iter()
            .map(|metric| metric.name.to_string())
            .collect();
        cells.extend(
            outcome.sample().map(|sample| (key, sample.trials, shapes.insert_full(names).0)),
        );
    }
    let tabled: HashMap<Key, u64> = cells.iter().map(|&(key, trials, _)| (key, trials)).collect();
    let draft = path.with_extension("new");
    fs::write(&draft, "")?;
    let is_tabled = |key: Key, seed: u64, end: u64| {
        tabled.get(&key).is_some_and(|&trials| end <= trials)
            && experiment.seeds.binary_search(&seed).is_ok()
    };
    let copy = cache.copy_to(&draft, |key, seed, trials| {
        key != contents_key() && !is_tabled(key, seed, trials.end)
    })?;
    if let Some(hash) = hash {
        copy.put(
            contents_key(),
            0,
            0..0,
            &Contents {
                hash,
                seeds: experiment.seeds.clone(),
                shapes: shapes.into_iter().collect(),
                cells,
            },
        )?;
    }
    fs::rename(draft, path)
}
