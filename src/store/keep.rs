//! Saves a user's file before playlab writes one of that name.

use std::path::Path;
use std::{fs, io};

use crate::run::Progress;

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

/// Also from one file system to another.
pub fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).or_else(|_| fs::copy(from, to).and_then(|_| fs::remove_file(from)))
}
