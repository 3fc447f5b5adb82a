//! An experiment's output folder, in which playlab touches only the files that it wrote.
//!
//! New files first wait beside their places, under hidden names. A journal then lists them, and
//! only then is each renamed into place. A kill before the journal leaves the old outputs, and
//! after it the next run finishes the renaming.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use itertools::{Itertools, chain};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::input::Problem;
use crate::report::{MANIFEST, Manifest, hash_file};
use crate::run::Progress;

/// Every run writes these.
const USUAL_TABLES: [&str; 2] = ["summary.parquet", "cells.parquet"];
/// The suffix of a new file that waits to be renamed into place.
const WAITING: &str = ".playlab-new";
const LEDGER: &str = "ledger.json";
const JOURNAL: &str = "journal.json";

/// By path within the folder, each file's hash.
type Hashes = BTreeMap<String, String>;

/// The files that the last run here wrote. The ledger still knows them if the manifest is damaged.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// The experiment file.
    source: String,
    files: Hashes,
}

/// A replacement that has begun.
#[derive(Serialize, Deserialize)]
struct Journal {
    /// The names and hashes of playlab's own files. A name may have two hashes, if a checkout
    /// has made the manifest differ from the ledger.
    old: Vec<(String, String)>,
    new: Ledger,
}

pub struct Folder {
    pub path: PathBuf,
    /// The hidden folder that holds the ledger and the journal.
    records: PathBuf,
    source: String,
}

impl Folder {
    /// Finishes any replacement that was cut short, and refuses, before any work is done, a folder
    /// whose contents are someone else's.
    pub fn open(
        path: PathBuf,
        records: &Path,
        source: &Path,
        progress: &dyn Progress,
    ) -> anyhow::Result<Self> {
        let source = source.canonicalize().unwrap_or_else(|_| source.to_owned());
        let folder =
            Self { path, records: records.to_owned(), source: source.display().to_string() };
        if let Some(journal) = read_json(&records.join(JOURNAL)) {
            folder.finish(&journal, progress)?;
        }
        folder.check_room(chain!([MANIFEST, "summary.md"], USUAL_TABLES), &folder.written())?;
        if let Some(Ledger { source, .. }) = folder.ledger()
            && source != folder.source
        {
            progress.note(&format!(
                "warning: {} holds the results of {source}, and those of {} will replace them; \
                 to keep both, rename one file or choose another `--out`",
                folder.path.display(),
                folder.source
            ));
        }
        Ok(folder)
    }

    /// Moves the outputs in `stage` here, in place of the earlier ones.
    pub fn replace(
        &self,
        stage: &Path,
        manifest: &Manifest,
        progress: &dyn Progress,
    ) -> anyhow::Result<()> {
        let mut files = manifest.results.clone();
        files.insert(MANIFEST.to_owned(), hash_file(&stage.join(MANIFEST))?);
        let journal =
            Journal { old: self.written(), new: Ledger { source: self.source.clone(), files } };
        let names = || journal.new.files.keys().map(String::as_str);
        self.check_room(names(), &journal.old)?;
        // A new folder can appear in one step.
        if self.path.exists() || fs::rename(stage, &self.path).is_err() {
            names().try_for_each(|name| self.bring(&stage.join(name), name))?;
            write_json(&self.records.join(JOURNAL), &journal)?;
        }
        Ok(self.finish(&journal, progress)?)
    }

    /// Puts a new file beside its place, which may be on another file system.
    fn bring(&self, new: &Path, name: &str) -> io::Result<()> {
        let (path, waiting) = (self.path.join(name), self.waiting(name));
        fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        move_file(new, &waiting)?;
        if let Some(old) = path.symlink_metadata().ok().filter(|old| old.is_file()) {
            // Some file systems have no permissions to keep.
            let _ = fs::set_permissions(waiting, old.permissions());
        }
        Ok(())
    }

    /// Carries out a journal. Doing so twice does no harm.
    fn finish(&self, Journal { old, new }: &Journal, progress: &dyn Progress) -> io::Result<()> {
        let is_ours = |name: &str| {
            let known = old.iter().filter(|(old, _)| old == name).map(|(_, hash)| hash);
            self.hash(name).is_some_and(|found| known.chain(new.files.get(name)).contains(&found))
        };
        let is_there = |name: &str| self.path.join(name).symlink_metadata().is_ok();
        // The manifest goes last, so that it never vouches for a folder that is half new.
        let waiting = new.files.keys().filter(|name| self.waiting(name).exists());
        let waiting = waiting.sorted_by_key(|&name| name == MANIFEST).collect_vec();
        let stale = old.iter().map(|(name, _)| name).filter(|&name| !new.files.contains_key(name));
        let stale = stale.unique().filter(|name| is_there(name)).collect_vec();
        for name in chain!(&waiting, &stale).filter(|name| is_there(name) && !is_ours(name)) {
            let refuge = self.path.with_added_extension("kept").join(name);
            set_aside(&self.path.join(name), &refuge, "is not as playlab wrote it", progress)?;
        }
        // Freeing a large file is slow. Holding the old tables open defers that until every new file
        // is in place.
        let largest = waiting.iter().filter(|name| cfg!(unix) && name.ends_with(".parquet"));
        let held = largest.map(|name| File::open(self.path.join(name))).collect_vec();
        waiting.iter().try_for_each(|name| fs::rename(self.waiting(name), self.path.join(name)))?;
        stale.iter().try_for_each(|name| unless_missing(fs::remove_file(self.path.join(name))))?;
        drop(held);

        write_json(&self.records.join(LEDGER), new)?;
        unless_missing(fs::remove_file(self.records.join(JOURNAL)))?;
        self.tidy(chain!(new.files.keys(), stale));
        Ok(())
    }

    /// Removes what a killed run left waiting beside these files, and subfolders that are empty.
    fn tidy<'a>(&self, names: impl Iterator<Item = &'a String>) {
        for folder in names.filter_map(|name| Path::new(name).parent()).unique() {
            let folder = self.path.join(folder);
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            for entry in
                entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(WAITING))
            {
                let _ = fs::remove_file(entry.path());
            }
            let _ = fs::remove_dir(folder);
        }
    }

    fn check_room<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
        written: &[(String, String)],
    ) -> Result<(), Problem> {
        // With no list of its own files, playlab knows its folder by the tables, and keeps
        // whatever it finds in the way.
        let is_unlisted =
            written.is_empty() && USUAL_TABLES.iter().all(|name| self.path.join(name).is_file());
        let refuse = |path: &Path, fault: &str| {
            Err(Problem::new(format!("`{}` {fault}", path.display()))
                .help("move it, or choose another `--out`"))
        };
        for name in names {
            let path = self.path.join(name);
            let folder = path.parent().unwrap_or(&self.path);
            if folder.symlink_metadata().is_ok() && !folder.is_dir() {
                return refuse(
                    folder,
                    "is a file or a broken link, and the outputs need a folder of that name",
                );
            }
            if path.symlink_metadata().is_ok()
                && !is_unlisted
                && !written.iter().any(|(ours, _)| ours == name)
            {
                return refuse(&path, "is in the way, and playlab did not write it");
            }
        }
        Ok(())
    }

    /// The names and hashes of the files that earlier runs wrote here.
    fn written(&self) -> Vec<(String, String)> {
        let listed = Stored::read(&self.path).ok().filter(|stored| stored.is_intact);
        let listed = listed.into_iter().flat_map(|Stored { manifest, .. }| {
            chain!(manifest.results, self.hash(MANIFEST).map(|hash| (MANIFEST.to_owned(), hash)))
        });
        // A manifest may come from anyone, and must not name files elsewhere.
        let is_inside = |name: &str| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        chain!(self.ledger().unwrap_or_default().files, listed)
            .filter(|(name, _)| is_inside(name))
            .collect()
    }

    /// `None` if there is no ledger, or if the outputs have since been removed, so that it is stale.
    fn ledger(&self) -> Option<Ledger> {
        let ledger: Ledger = read_json(&self.records.join(LEDGER))?;
        chain!([MANIFEST], USUAL_TABLES).any(|name| self.path.join(name).exists()).then_some(ledger)
    }

    /// `None` for anything but a plain file that can be read.
    fn hash(&self, name: &str) -> Option<String> {
        let path = self.path.join(name);
        path.symlink_metadata().ok()?.is_file().then(|| hash_file(&path).ok())?
    }

    fn waiting(&self, name: &str) -> PathBuf {
        let path = self.path.join(name);
        path.with_file_name(format!(".{}{WAITING}", path.file_name().unwrap_or_default().display()))
    }
}

pub fn unless_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Writes atomically, by renaming a draft.
fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let draft = path.with_extension("new");
    fs::write(&draft, serde_json::to_vec(value)?)?;
    fs::rename(draft, path)
}

/// Moves a file to `refuge`, with a number if that name is taken, and says so. `why` follows the
/// file's name in that message.
pub fn set_aside(path: &Path, refuge: &Path, why: &str, progress: &dyn Progress) -> io::Result<()> {
    let [stem, extension] = [refuge.file_stem(), refuge.extension()].map(Option::unwrap_or_default);
    let (mut kept, mut number) = (refuge.to_owned(), 1);
    while kept.symlink_metadata().is_ok() {
        number += 1;
        kept.set_file_name(format!("{}-{number}.{}", stem.display(), extension.display()));
    }
    kept.parent().map_or(Ok(()), fs::create_dir_all)?;
    move_file(path, &kept)?;
    progress.note(&format!("warning: {} {why}, and is kept as {}", path.display(), kept.display()));
    Ok(())
}

/// Sets `notes.md` aside as `notes.kept.md`.
pub fn keep_beside(path: &Path, why: &str, progress: &dyn Progress) -> io::Result<()> {
    let extension = path.extension().unwrap_or_default().display();
    set_aside(path, &path.with_extension(format!("kept.{extension}")), why, progress)
}

/// Renames a file, or copies and removes it if it must cross file systems.
pub fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).or_else(|_| fs::copy(from, to).and_then(|_| fs::remove_file(from)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_that_was_cut_short_is_finished_by_the_next_run() {
        let root = tempfile::tempdir().unwrap();
        let open =
            || Folder::open(root.path().join("e"), root.path(), Path::new("e.toml"), &()).unwrap();
        let folder = open();
        let hashes = |names: &[&str], text: &str| {
            names
                .iter()
                .map(|&name| (name.to_owned(), blake3::hash(text.as_bytes()).to_string()))
                .collect_vec()
        };
        let journal = Journal {
            old: hashes(&["a.md", "b.md", "c.md", "gone.md"], "old"),
            new: Ledger {
                source: String::new(),
                files: hashes(&["a.md", "b.md", "c.md"], "new").into_iter().collect(),
            },
        };
        write_json(&root.path().join(JOURNAL), &journal).unwrap();
        fs::create_dir(&folder.path).unwrap();
        for (name, text) in
            [("a.md", "new"), ("b.md", "old"), ("c.md", "edited since"), ("gone.md", "old")]
        {
            fs::write(folder.path.join(name), text).unwrap();
        }
        for name in ["b.md", "c.md", "never listed.md"] {
            fs::write(folder.waiting(name), "new").unwrap();
        }
        open();
        let found = fs::read_dir(&folder.path).unwrap().flatten().map(|entry| {
            format!(
                "{}: {}",
                entry.file_name().display(),
                fs::read_to_string(entry.path()).unwrap()
            )
        });
        assert_eq!(found.sorted().collect_vec(), ["a.md: new", "b.md: new", "c.md: new"]);
        assert_eq!(fs::read_to_string(root.path().join("e.kept/c.md")).unwrap(), "edited since");
    }
}
