//! One experiment's hidden working folder, held by one run at a time.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;

use super::folder::{Folder, unless_missing};
use super::lock::Lock;
use super::paths;
use crate::experiment::Experiment;
use crate::run::{Cache, Progress, program};

/// Whether a run may use what earlier runs computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reuse {
    /// Compute only what the cache lacks.
    Cached,
    /// Compute everything afresh.
    Nothing,
}

pub struct Workspace {
    out: PathBuf,
    pub outputs: Folder,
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
        paths::check_name(&experiment.path)?;
        let name = experiment.name();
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
            // Version 0.1 moved the folder here while it replaced it, and a kill could leave it so.
            if !out.join(&name).exists() {
                unless_missing(fs::rename(folder.join("retired"), out.join(&name)))?;
            }
            let outputs = Folder::open(out.join(&name), &folder, &experiment.path, progress)?;
            anyhow::Ok(Self { out: out.to_owned(), outputs, folder, _lock: lock })
        };
        open().with_context(|| format!("cannot write in `{}`", out.display()))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    pub fn cache_path(&self) -> PathBuf {
        self.folder.join(format!("{}{}", paths::CACHE, program()))
    }

    /// Opens this build's cache, and removes those of others, which nothing would read again.
    pub fn cache(&self, reuse: Reuse, shards: &[PathBuf]) -> io::Result<Cache> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let is_wanted = reuse == Reuse::Cached && entry.path() == self.cache_path();
            if entry.file_name().to_string_lossy().starts_with(paths::CACHE) && !is_wanted {
                fs::remove_file(entry.path())?;
            }
        }
        Cache::open_with(&self.cache_path(), shards)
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
