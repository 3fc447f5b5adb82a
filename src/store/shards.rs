//! Parts of an experiment that run apart, and their merging.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;

use super::workspace::{Workspace, folder_of, lock};
use super::{Reuse, publish_with};
use crate::analysis::Results;
use crate::experiment::Experiment;
use crate::input::Problem;
use crate::run::{Cache, Key, Keys, Progress, Runner, Shard, program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Not there, not finished, or damaged.
    Missing,
    OtherProgram,
    OtherExperiment,
    Done,
    /// Its work has moved into the outputs and the cache.
    Merged,
}

/// The shards of one experiment in one output folder. Each is a cache that ends with a seal.
pub struct Shards {
    pub folder: PathBuf,
    /// The key of all the work.
    pub key: Key,
}

impl Shards {
    pub fn of(experiment: &Experiment, out: &Path) -> Result<Self, Problem> {
        let obstacles = [
            (
                experiment.precision.is_some(),
                "`precision`, which needs all the trials so far to know when to stop",
            ),
            (experiment.tune.is_some(), "`tune`, whose every step depends on the last"),
            (experiment.cells.iter().any(|cell| !cell.is_reproducible()), "an outside engine"),
        ];
        match obstacles.into_iter().find(|(holds, _)| *holds) {
            Some((_, obstacle)) => Err(Problem::new(format!(
                "`{}` cannot run in shards, because it has {obstacle}",
                experiment.path.display()
            ))
            .help("remove that, or run it on one machine")),
            None => Ok(Self {
                folder: folder_of(out, &experiment.name()),
                key: Keys::new(experiment).whole(experiment),
            }),
        }
    }

    pub fn state(&self, shard: Shard) -> State {
        let cache = Cache::read_only(&self.path(shard)).ok();
        match cache.and_then(|cache| cache.get::<(Key, Key, bool)>(seal_key(), 0, 0..0).ok()?) {
            None => State::Missing,
            Some((built, ..)) if built != program() => State::OtherProgram,
            Some((_, key, _)) if key != self.key => State::OtherExperiment,
            Some((.., true)) => State::Merged,
            Some(_) => State::Done,
        }
    }

    fn path(&self, shard: Shard) -> PathBuf {
        self.folder.join(format!("shard-{}-of-{}", shard.index, shard.count))
    }

    fn seal(&self, cache: &Cache, is_merged: bool) -> io::Result<()> {
        cache.put(seal_key(), 0, 0..0, &(program(), self.key, is_merged))
    }

    /// The shards of a whole set, or else what is wrong with the set that is nearest to whole.
    fn whole_set(&self) -> Result<Vec<Shard>, Problem> {
        let names = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        let counts = names
            .filter_map(|name| {
                Some(name.strip_prefix("shard-")?.replace("-of-", "/").parse::<Shard>().ok()?.count)
            })
            .sorted()
            .dedup();
        let sets = counts.map(|count| {
            (0..count)
                .map(|index| (Shard { index, count }, self.state(Shard { index, count })))
                .collect_vec()
        });
        let share = |set: &Vec<(Shard, State)>, wanted: &[State]| {
            1000 * set.iter().filter(|(_, state)| wanted.contains(state)).count() / set.len()
        };
        let set = sets.max_by_key(|set| {
            (share(set, &[State::Done]) > 0, share(set, &[State::Done, State::Merged]))
        });
        let set = set.ok_or_else(|| {
            Problem::new(format!("there are no shards in `{}`", self.folder.display()))
                .help("run each with `playlab run FILE --shard I/N` and the same `--out`")
        })?;
        let faults = [
            (State::Missing, "missing or unfinished"),
            (State::OtherExperiment, "of another experiment, or of this one before it changed"),
            (State::OtherProgram, "from another version or build of playlab"),
        ];
        let named = |(wanted, fault): (State, &str)| {
            Some(
                set.iter().filter(|(_, state)| *state == wanted).map(|(shard, _)| shard).join(", "),
            )
            .filter(|shards| !shards.is_empty())
            .map(|shards| format!("{fault}: {shards}"))
        };
        match faults.into_iter().filter_map(named).join("; ") {
            faults if faults.is_empty() => Ok(set.into_iter().map(|(shard, _)| shard).collect()),
            faults => Err(Problem::new(format!("the shards cannot be merged; {faults}"))
                .help("run those again with `--shard`, with the same file, options and program")),
        }
    }
}

fn seal_key() -> Key {
    Key::of("seal")
}

pub fn run_shard(
    experiment: &Experiment,
    out: &Path,
    shard: Shard,
    reuse: Reuse,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let shards = Shards::of(experiment, out)?;
    let run = || {
        super::workspace::hidden_folder(out)?;
        fs::create_dir_all(&shards.folder)?;
        let path = shards.path(shard);
        let _lock = lock(&path.with_extension("lock"), || {
            progress.note(&format!("waiting for another run of shard {shard}"))
        })?;
        match shards.state(shard) {
            State::Done | State::Merged if reuse == Reuse::Cached => return Ok(()),
            State::Missing | State::OtherExperiment if reuse == Reuse::Cached => {}
            _ => fs::write(&path, "")?,
        }
        let cache = Cache::open(&path, &[""; 0])?;
        Runner::new(experiment, Some(&cache), progress).run_shard(shard)?;
        shards.seal(&cache, false)
    };
    run().with_context(|| format!("cannot write shard {shard} in `{}`", shards.folder.display()))
}

pub fn merge<'a>(
    experiment: &'a mut Experiment,
    out: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<Results<'a>> {
    let shards = Shards::of(experiment, out)?;
    let paths = shards.whole_set()?.into_iter().map(|shard| shards.path(shard)).collect_vec();
    let workspace = Workspace::open(out, &experiment.name(), progress)?;
    let results = publish_with(experiment, &workspace, Reuse::Cached, &paths, progress)?;
    for path in &paths {
        fs::write(path, "")?;
        shards.seal(&Cache::open(path, &[""; 0])?, true)?;
    }
    Ok(results)
}
