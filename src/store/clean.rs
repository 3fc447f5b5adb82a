//! Removes cached work. Outputs are never touched.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::workspace::folder_of;
use crate::run::Progress;

/// Gives the bytes freed. With no `names`, every experiment is cleaned; one that is running is left alone.
pub fn clean(out: &Path, names: &[String], progress: &dyn Progress) -> io::Result<u64> {
    let mut freed = 0;
    for experiment in fs::read_dir(folder_of(out, "")).into_iter().flatten() {
        let (name, folder) = experiment
            .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))?;
        if !names.is_empty() && !names.contains(&name) {
            continue;
        }
        let files: Vec<fs::DirEntry> = fs::read_dir(&folder)?.collect::<io::Result<_>>()?;
        let (locks, others): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|file| file.file_name().as_encoded_bytes().ends_with(b"lock"));
        let held: Vec<File> = locks
            .iter()
            .map(|lock| File::options().append(true).open(lock.path()))
            .collect::<io::Result<_>>()?;
        if held.iter().any(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock))) {
            progress.note(&format!("{name} is running, and is left alone"));
            continue;
        }
        for file in others.iter().filter(|file| {
            ["cache-", "shard-", "log-"]
                .iter()
                .any(|start| file.file_name().to_string_lossy().starts_with(start))
        }) {
            freed += file.metadata()?.len();
            fs::remove_file(file.path())?;
        }
    }
    Ok(freed)
}
