//! Replaces one folder with another so that a crash leaves one or the other.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Puts `new` in the place of `target`. `spare` is a free name on the same file system.
pub fn replace(target: &Path, new: &Path, spare: &Path) -> io::Result<()> {
    if !target.exists() {
        return fs::rename(new, target);
    }
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, new, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return remove(new);
        }
    }
    // Network file systems cannot exchange. `recover` mends a crash between these two steps.
    fs::rename(target, spare)?;
    let placed = fs::rename(new, target);
    recover(target, spare).and(placed)
}

/// Finishes or undoes a [`replace`] that was cut short.
pub fn recover(target: &Path, spare: &Path) -> io::Result<()> {
    if spare.exists() && !target.exists() { fs::rename(spare, target) } else { remove(spare) }
}

/// Gives `new` everything in `old` whose path below it is not `ours`.
pub fn carry_over(old: &Path, new: &Path, ours: &dyn Fn(&Path) -> bool) -> io::Result<()> {
    let mut folders = Vec::from_iter(old.exists().then(|| old.to_owned()));
    while let Some(folder) = folders.pop() {
        let below = folder.strip_prefix(old).map_err(io::Error::other)?;
        let entries = fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()?;
        if entries.is_empty() {
            fs::create_dir_all(new.join(below))?;
        }
        for entry in entries {
            let name = below.join(entry.file_name());
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if !ours(&name) {
                fs::create_dir_all(new.join(below))?;
                fs::hard_link(entry.path(), new.join(&name))
                    .or_else(|_| fs::copy(entry.path(), new.join(&name)).map(drop))?;
            }
        }
    }
    Ok(())
}

/// Removes a folder, if it is there.
pub fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_between_two_renames_is_undone() {
        let root = tempfile::tempdir().unwrap();
        let (target, spare) = (root.path().join("target"), root.path().join("spare"));
        fs::create_dir(&spare).unwrap();
        fs::write(spare.join("notes"), "mine").unwrap();
        recover(&target, &spare).unwrap();
        assert_eq!(fs::read_to_string(target.join("notes")).unwrap(), "mine");
        assert!(!spare.exists());
    }
}
