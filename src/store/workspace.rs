//! One experiment's hidden working folder, held by one run at a time.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::{NamedTempFile, TempPath};

use super::folder::{Folder, unless_missing};
use super::paths::{self, CACHE, LOCK, LOG, SHARD};
use super::{index, players, stored, table_cache};
use crate::analysis::Results;
use crate::experiment::Experiment;
use crate::report::Manifest;
use crate::run::{Access, Cache, Keys, Lock, PlayerCache, Progress, program};

/// The most shards that a merge holds open. macOS allows a program 256 open files in all.
const MAX_OPEN_SHARDS: usize = 32;

/// Whether a run may use what earlier runs computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reuse {
    /// Compute only what the cache lacks.
    Cached,
    /// Compute everything afresh.
    Nothing,
}

impl Reuse {
    /// The cache of trained players in `out`. It is not made for an experiment that needs none.
    pub(crate) fn players(
        self,
        experiment: &Experiment,
        out: &Path,
    ) -> anyhow::Result<PlayerCache> {
        let access = if self == Self::Cached { Access::Write } else { Access::Overwrite };
        match experiment.may_train() {
            true => players::open_players(out, access),
            false => Ok(PlayerCache::default()),
        }
    }
}

pub struct Workspace {
    out: PathBuf,
    outputs: Folder,
    folder: PathBuf,
    _lock: Lock,
}

/// A folder of outputs in the making, which is removed when it is dropped.
pub struct Stage(PathBuf);

impl Workspace {
    /// Waits for any other run of this name.
    pub fn open(
        out: &Path,
        experiment: &Experiment,
        progress: &dyn Progress,
    ) -> anyhow::Result<Self> {
        let name = experiment.name();
        paths::check_name(&name)?;
        let open = || {
            paths::create_hidden(out)?;
            let folder = paths::experiments(out).join(&name);
            fs::create_dir_all(&folder)?;
            let lock = Lock::wait(&folder.join(paths::LOCK), || {
                progress.note(&format!("waiting for another run of {name}"))
            })?;
            if let Some(refusal) = &lock.refusal {
                progress.note(&format!("note: this file system has no locks ({refusal}), so run {name} only once at a time"));
            }
            stored::recover(&out.join(&name), &folder)?;
            let outputs = Folder::open(out.join(&name), &folder, &experiment.path, progress)?;
            anyhow::Ok(Self { out: out.to_owned(), outputs, folder, _lock: lock })
        };
        open().with_context(|| format!("cannot write in `{}`", out.display()))
    }

    /// Opens this build's cache, with the rows of the last trial table back in it. The caches of
    /// other builds are removed, since nothing would read them again.
    pub fn cache(&self, reuse: Reuse, shards: &[PathBuf]) -> anyhow::Result<Cache> {
        let open = || {
            for entry in fs::read_dir(&self.folder)? {
                let entry = entry?;
                let is_wanted = reuse == Reuse::Cached && entry.path() == self.cache_path();
                if entry.file_name().to_string_lossy().starts_with(paths::CACHE) && !is_wanted {
                    fs::remove_file(entry.path())?;
                }
            }
            let joined = (shards.len() > MAX_OPEN_SHARDS).then(|| self.join(shards)).transpose()?;
            let shards = joined.as_ref().map_or(shards.to_vec(), |path| vec![path.to_path_buf()]);
            let cache = Cache::open_with(&self.cache_path(), &shards)?;
            table_cache::recall(&cache, &self.outputs.path)?;
            Ok(cache)
        };
        open().map_err(|error| self.explain(error))
    }

    /// One temporary cache with the records of all these shards. A cache is only its records, one
    /// after another.
    fn join(&self, shards: &[PathBuf]) -> io::Result<TempPath> {
        let mut joined = NamedTempFile::with_prefix_in(CACHE, &self.folder)?;
        for shard in shards {
            io::copy(&mut File::open(shard)?, joined.as_file_mut())?;
        }
        Ok(joined.into_temp_path())
    }

    /// Says that an I/O error is the cache's, since nothing else is read or written during play.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        if error.is::<io::Error>() {
            error.context(format!("cannot use the cache in `{}`", self.folder.display()))
        } else {
            error
        }
    }

    /// Puts the staged outputs in place, lets the cache drop the rows that the trial table now holds,
    /// and updates the index.
    pub fn commit(
        &self,
        stage: Stage,
        manifest: &Manifest,
        results: &Results<'_>,
        keys: &Keys,
        cache: Cache,
        progress: &dyn Progress,
    ) -> anyhow::Result<()> {
        let folder = self.outputs.path.display();
        let failed =
            || format!("cannot replace the files in `{folder}`; close any that a program has open");
        self.outputs.replace(stage.path(), manifest, progress).with_context(failed)?;
        let release = || {
            let draft = self.cache_path().with_extension("new");
            table_cache::release(results, keys, manifest, &cache, &draft)?;
            // On many file systems, Windows cannot replace a file that is open.
            drop(cache);
            fs::rename(draft, self.cache_path())
        };
        release().map_err(|error| self.explain(error.into()))?;
        index::update(&self.out, progress)
    }

    fn cache_path(&self) -> PathBuf {
        self.folder.join(format!("{}{}", paths::CACHE, program()))
    }

    pub fn stage(&self) -> io::Result<Stage> {
        let stage = Stage(self.folder.join("draft"));
        unless_missing(fs::remove_dir_all(stage.path()))?;
        fs::create_dir(stage.path())?;
        Ok(stage)
    }
}

impl Stage {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        // The next run tries again.
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Removes caches, shards and logs, and returns the bytes freed. With no `names`, every experiment is
/// cleaned, and the trained players that they share go too. An experiment that is running is left alone.
pub fn clean(out: &Path, names: &[String], progress: &dyn Progress) -> io::Result<u64> {
    let mut freed = players::remove_unused(out, |_| names.is_empty())?;
    for entry in fs::read_dir(paths::experiments(out)).into_iter().flatten() {
        let entry = entry?;
        let name = name_of(&entry);
        if !names.is_empty() && !names.contains(&name) {
            continue;
        }
        match clean_folder(&entry.path())? {
            Some(bytes) => freed += bytes,
            None => progress.note(&format!("{name} is running, and is left alone")),
        }
    }
    Ok(freed)
}

/// The bytes freed, or `None` if a run holds one of the folder's locks.
fn clean_folder(folder: &Path) -> io::Result<Option<u64>> {
    let files: Vec<DirEntry> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
    let (locks, others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| name_of(file).ends_with(LOCK));
    // Shards can outnumber the files that may be open, so their locks are taken one at a time.
    for lock in locks {
        if Lock::if_free(&lock.path())?.is_none() {
            return Ok(None);
        }
    }
    let mut freed = 0;
    for file in others {
        let name = name_of(&file);
        let lock = match [CACHE, SHARD, LOG].into_iter().find(|start| name.starts_with(start)) {
            Some(SHARD) => file.path().with_extension(LOCK),
            Some(_) => folder.join(LOCK),
            None => continue,
        };
        // A run may have started since.
        if let Some(_held) = Lock::if_free(&lock)? {
            freed += file.metadata()?.len();
            fs::remove_file(file.path())?;
        }
    }
    Ok(Some(freed))
}

fn name_of(entry: &DirEntry) -> String {
    entry.file_name().to_string_lossy().into_owned()
}
