//! Names for pieces of work, made of everything that could change their results.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use rayon::prelude::*;

use crate::experiment::{Cell, Experiment, Tune};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Key(pub(in crate::run) [u8; 16]);

impl Key {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(blake3::hash(bytes.as_ref()).as_bytes().as_chunks().0[0])
    }

    /// The key of a value's debug text, which quotes strings and prints floats in full, so that
    /// different values get different keys.
    pub fn describing(value: impl fmt::Debug) -> Self {
        Self::of(format!("{value:?}"))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[..8].iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// A key that differs between any two builds: the linker's build id, or else a hash of the
/// executable. If neither can be had, the key is unique to this run.
pub fn program() -> Key {
    static PROGRAM: LazyLock<Key> = LazyLock::new(|| {
        let read =
            || std::env::current_exe().and_then(std::fs::read).map_or_else(|_| unique(), Key::of);
        buildid::build_id().map_or_else(read, Key::of)
    });
    *PROGRAM
}

fn unique() -> Key {
    Key::describing((SystemTime::now(), std::process::id()))
}

pub struct Keys {
    /// By cell, the key of its rows or of its answer.
    pub cells: Vec<Key>,
    tallied: Key,
}

impl Keys {
    pub fn new(experiment: &Experiment) -> Self {
        let inputs = InputHashes::of(experiment);
        Self {
            cells: experiment.cells.par_iter().map(|cell| inputs.key(cell)).collect(),
            tallied: tallied(experiment),
        }
    }

    /// The key of a search's scores. It is needed before the tuned cell has its final values.
    pub fn tuning(experiment: &Experiment, tune: &Tune) -> Key {
        let start = InputHashes::of(experiment).key(&experiment.cells[tune.cell]);
        Key::describing((start, serde_json::json!(tune), tallied(experiment)))
    }

    /// The key of a cell's tallies, when it is compared with this baseline.
    pub fn sums(&self, experiment: &Experiment, cell: usize, baseline: Option<usize>) -> Key {
        let ranked: Vec<usize> = experiment.ranked_metrics(cell).collect();
        Key::describing((
            self.cells[cell],
            self.tallied,
            ranked,
            baseline.map(|baseline| self.cells[baseline]),
        ))
    }

    /// The key of all the work, which shards must agree on.
    pub fn whole(&self, experiment: &Experiment) -> Key {
        let mut hasher = blake3::Hasher::new();
        for (number, cell) in experiment.cells.iter().enumerate() {
            hasher
                .update(&self.sums(experiment, number, cell.baseline).0)
                .update(&cell.trials.to_le_bytes());
        }
        Key::describing((hasher.finalize(), &experiment.seeds, experiment.keep_trials))
    }
}

/// The key of what is tallied besides the game's own metrics.
fn tallied(experiment: &Experiment) -> Key {
    Key::describing((
        &experiment.formulas,
        &experiment.breakdowns,
        experiment.tournament.is_some(),
        experiment.sprt.is_some(),
    ))
}

/// The files that an experiment's games read.
struct InputHashes {
    /// By name.
    hashes: BTreeMap<String, String>,
    /// The files that were read before there were cells, such as scripts. They count for every cell.
    common: Vec<Arc<str>>,
}

impl InputHashes {
    fn of(experiment: &Experiment) -> Self {
        Self { hashes: experiment.files.hashes(), common: experiment.files.used() }
    }

    fn key(&self, cell: &Cell) -> Key {
        let values = cell.listing.paths().zip(&cell.values);
        let values: Vec<_> = values.filter(|(_, value)| value.is_some()).collect();
        let files = self.common.iter().chain(&cell.inputs);
        let files: Vec<_> = files.map(|file| (file, self.hashes.get(&**file))).collect();
        let only_this_run = (!cell.is_reproducible()).then(unique);
        Key::describing((program(), cell.game(), cell.method, values, files, only_this_run))
    }
}
