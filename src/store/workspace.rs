//! One experiment's hidden working folder, held by one run at a time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;

use super::lock::lock;
use super::{paths, swap};
use crate::input::Problem;
use crate::report::{MANIFEST, Manifest};
use crate::run::{Cache, Progress, program};

/// Lists the outputs as the manifest does, so that a damaged manifest does not disown them.
const LEDGER: &str = "written";
/// Every run writes these.
const USUAL_OUTPUTS: [&str; 4] = [MANIFEST, "summary.md", "summary.parquet", "cells.parquet"];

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
    target: PathBuf,
    folder: PathBuf,
    _lock: File,
}

/// A folder of outputs in the making, which is removed unless it is committed.
pub struct Stage(PathBuf);

impl Workspace {
    /// Waits for any other run of this name.
    pub fn open(out: &Path, name: &str, progress: &dyn Progress) -> anyhow::Result<Self> {
        let open = || {
            paths::create_hidden(out)?;
            let folder = paths::experiments(out).join(name);
            fs::create_dir_all(&folder)?;
            let lock = lock(&folder.join(paths::LOCK), || {
                progress.note(&format!("waiting for another run of {name}"))
            })?;
            let workspace =
                Self { out: out.to_owned(), target: out.join(name), folder, _lock: lock };
            swap::recover(&workspace.target, &workspace.retired())?;
            io::Result::Ok(workspace)
        };
        open().with_context(|| format!("cannot write in `{}`", out.display()))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    pub fn target(&self) -> &Path {
        &self.target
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

    /// Refuses, before any work is done, a folder whose contents are someone else's.
    pub fn check_target(&self) -> Result<(), Problem> {
        if self.target.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            let problem = Problem::new(format!(
                "`{}` is a file or a link, and the outputs need a folder of that name",
                self.target.display()
            ));
            return Err(problem.help("move it, or choose another `--out`"));
        }
        self.check_room(USUAL_OUTPUTS, &self.written())
    }

    pub fn stage(&self) -> io::Result<Stage> {
        let stage = Stage(self.folder.join("stage"));
        swap::remove(stage.path())?;
        fs::create_dir(stage.path())?;
        Ok(stage)
    }

    /// Replaces the earlier outputs in one step, and keeps every file that playlab did not write.
    pub fn commit(&self, stage: Stage, manifest: &Manifest) -> anyhow::Result<()> {
        let old = self.written();
        let new = || manifest.results.keys().map(String::as_str).chain([MANIFEST]);
        self.check_room(new(), &old)?;
        let commit = || {
            swap::carry_over(&self.target, stage.path(), &|path| {
                path.to_str().is_some_and(|path| old.contains(&path.replace('\\', "/")))
            })?;
            swap::replace(&self.target, stage.path(), &self.retired())?;
            fs::write(self.folder.join(LEDGER), new().join("\n"))
        };
        commit().with_context(|| format!("cannot replace `{}`", self.target.display()))
    }

    fn check_room<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
        ours: &BTreeSet<String>,
    ) -> Result<(), Problem> {
        for name in names.into_iter().filter(|&name| !ours.contains(name)) {
            let path = self.target.join(name);
            if path.symlink_metadata().is_ok() {
                let message =
                    format!("`{}` is in the way, and playlab did not write it", path.display());
                return Err(Problem::new(message).help("move it, or choose another `--out`"));
            }
        }
        Ok(())
    }

    /// The files in the target that an earlier run wrote.
    fn written(&self) -> BTreeSet<String> {
        if let Some(manifest) = Manifest::read(&self.target) {
            return manifest.results.into_keys().chain([MANIFEST.to_owned()]).collect();
        }
        // Without a summary table the folder has been emptied since, and may hold anything.
        let ledger = fs::read_to_string(self.folder.join(LEDGER))
            .ok()
            .filter(|_| self.target.join("summary.parquet").exists());
        ledger.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn retired(&self) -> PathBuf {
        self.folder.join("retired")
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
        let _ = swap::remove(&self.0);
    }
}
