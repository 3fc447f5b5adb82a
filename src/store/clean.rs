//! Removes cached work. Outputs are never touched.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use super::lock::Lock;
use super::paths::{self, CACHE, LOCK, LOG, SHARD};
use crate::run::Progress;

/// Gives the bytes freed. With no `names`, every experiment is cleaned; one that is running is left alone.
pub fn clean(out: &Path, names: &[String], progress: &dyn Progress) -> io::Result<u64> {
    let mut freed = 0;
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
    // Held to the end, so that no run starts meanwhile.
    let locks: Option<Vec<Lock>> =
        locks.iter().map(|lock| Lock::if_free(&lock.path())).collect::<io::Result<_>>()?;
    if locks.is_none() {
        return Ok(None);
    }
    let mut freed = 0;
    for file in others {
        if [CACHE, SHARD, LOG].iter().any(|start| name_of(&file).starts_with(start)) {
            freed += file.metadata()?.len();
            fs::remove_file(file.path())?;
        }
    }
    Ok(Some(freed))
}

fn name_of(entry: &DirEntry) -> String {
    entry.file_name().to_string_lossy().into_owned()
}
