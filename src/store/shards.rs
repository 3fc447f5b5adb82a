//! Parts of an experiment that run apart, and their merging.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::paths::{self, LOCK, SHARD};
use super::workspace::Reuse;
use crate::experiment::Experiment;
use crate::input::Problem;
use crate::run::settle;
use crate::run::{Cache, Key, Keys, Lock, Progress, RecordLabel, Runner, Shard, program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShardState {
    /// Not there, not finished, or damaged.
    Missing,
    OtherProgram,
    OtherExperiment,
    Done,
    /// The shard's work has moved into the outputs and the cache.
    Merged,
}

impl ShardState {
    /// Why a shard in this state cannot be merged.
    const FAULTS: [(Self, &str); 3] = [
        (Self::Missing, "missing or unfinished"),
        (Self::OtherExperiment, "of another experiment, or of this one before it changed"),
        (Self::OtherProgram, "from another version or build of playlab"),
    ];

    pub fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Merged)
    }
}

/// The last record of a finished shard.
#[derive(Serialize, Deserialize)]
struct Footer {
    program: Key,
    work: Key,
    is_merged: bool,
}

impl Footer {
    fn label() -> RecordLabel {
        RecordLabel::whole(Key::of("footer"))
    }
}

/// The shards of one experiment in one output folder. Each is a cache that ends with a footer.
pub struct Shards {
    out: PathBuf,
    pub folder: PathBuf,
    /// The cache key of the whole experiment.
    pub key: Key,
}

impl Shards {
    pub fn of(experiment: &Experiment, out: &Path) -> Result<Self, Problem> {
        if let Some(obstacle) = obstacle(experiment) {
            let file = experiment.path.display();
            let message = format!("`{file}` cannot run in shards, because it has {obstacle}");
            return Err(Problem::new(message).help("remove that, or run it on one machine"));
        }
        Ok(Self {
            out: out.to_owned(),
            folder: paths::experiments(out).join(experiment.name()),
            key: Keys::new(experiment).whole(experiment),
        })
    }

    pub fn create_folder(&self) -> io::Result<()> {
        paths::create_hidden(&self.out)?;
        fs::create_dir_all(&self.folder)
    }

    pub fn state(&self, shard: Shard) -> ShardState {
        let cache = Cache::read_only(&self.path(shard)).ok();
        match cache.and_then(|cache| cache.get::<Footer>(Footer::label()).ok()?) {
            None => ShardState::Missing,
            Some(footer) if footer.program != program() => ShardState::OtherProgram,
            Some(footer) if footer.work != self.key => ShardState::OtherExperiment,
            Some(footer) if footer.is_merged => ShardState::Merged,
            Some(_) => ShardState::Done,
        }
    }

    fn path(&self, shard: Shard) -> PathBuf {
        self.folder.join(format!("{SHARD}{}-of-{}", shard.index, shard.count))
    }

    /// The shards that have a file, in any state.
    fn present(&self) -> impl Iterator<Item = Shard> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| {
            entry.file_name().to_str()?.strip_prefix(SHARD)?.replace("-of-", "/").parse().ok()
        })
    }

    fn footer(&self, cache: &Cache, is_merged: bool) -> io::Result<()> {
        cache.put(Footer::label(), &Footer { program: program(), work: self.key, is_merged })
    }

    /// Empties these shards, whose work is now in the outputs and the cache.
    pub fn mark_merged(&self, paths: &[PathBuf]) -> io::Result<()> {
        paths.iter().try_for_each(|path| {
            fs::write(path, "")?;
            self.footer(&Cache::open(path)?, true)
        })
    }

    /// The files of a whole set, or else what is wrong with the set that is nearest to whole.
    pub fn whole_set(&self) -> Result<Vec<PathBuf>, Problem> {
        let counts = self.present().map(|shard| shard.count).sorted().dedup();
        let sets = counts
            .map(|count| Shard::all(count).map(|shard| (shard, self.state(shard))).collect_vec());
        let Some(set) = sets.max_by_key(|set| readiness(set)) else {
            let message = format!("there are no shards in `{}`", self.folder.display());
            return Err(Problem::new(message)
                .help("run each with `playlab run FILE --shard I/N` and the same `--out`"));
        };
        let mut faults = Vec::new();
        for (faulty, fault) in ShardState::FAULTS {
            let shards = set.iter().filter(|(_, state)| *state == faulty);
            let shards = shards.map(|(shard, _)| shard).join(", ");
            if !shards.is_empty() {
                faults.push(format!("{fault}: {shards}"));
            }
        }
        if !faults.is_empty() {
            return Err(Problem::new(format!(
                "the shards cannot be merged; {}",
                faults.join("; ")
            ))
            .help("run those again with `--shard`, with the same file, options and program")
            .help(format!("the logs of jobs on a cluster are in `{}`", self.folder.display())));
        }
        Ok(set.into_iter().map(|(shard, _)| self.path(shard)).collect())
    }
}

/// What keeps an experiment on one machine.
fn obstacle(experiment: &Experiment) -> Option<&'static str> {
    if experiment.precision.is_some() {
        Some("`precision`, which needs all the trials so far to know when to stop")
    } else if experiment.sprt.is_some() {
        Some("`sprt`, which needs all the trials so far to know when to stop")
    } else if experiment.tune.is_some() {
        Some("`tune`, whose every step depends on the last")
    } else if experiment.cells.iter().any(|cell| !cell.is_reproducible()) {
        Some("an outside engine")
    } else {
        None
    }
}

/// Orders sets of shards: by whether any has work to merge, then by the thousandths finished.
fn readiness(set: &[(Shard, ShardState)]) -> impl Ord + use<> {
    let states = || set.iter().map(|&(_, state)| state);
    let finished = states().filter(|state| state.is_finished()).count();
    (states().contains(&ShardState::Done), 1000 * finished / set.len())
}

pub fn run_shard(
    experiment: &mut Experiment,
    out: &Path,
    shard: Shard,
    reuse: Reuse,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let shards = Shards::of(experiment, out)?;
    let mut run = || {
        shards.create_folder()?;
        let path = shards.path(shard);
        let _lock = Lock::wait(&path.with_extension(LOCK), || {
            progress.note(&format!("waiting for another run of shard {shard}"))
        })?;
        match shards.state(shard) {
            ShardState::Done | ShardState::Merged if reuse == Reuse::Cached => return Ok(()),
            ShardState::Missing | ShardState::OtherExperiment if reuse == Reuse::Cached => {}
            _ => fs::write(&path, "")?,
        }
        let cache = Cache::open(&path)?;
        let players = reuse.players(experiment, out)?;
        settle(experiment, Some(&cache), &players, progress)?;
        Runner::new(experiment, Some(&cache), progress).run_shard(shard)?;
        anyhow::Ok(shards.footer(&cache, false)?)
    };
    run().with_context(|| format!("cannot write shard {shard} in `{}`", shards.folder.display()))
}
