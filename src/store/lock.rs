//! Keeps two runs from writing the same files.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Holds a lock until the file is dropped or the program ends, however it ends.
pub fn lock(path: &Path, before_waiting: impl FnOnce()) -> io::Result<File> {
    let file = File::options().create(true).append(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            before_waiting();
            file.lock()?;
        }
        // Some cluster file systems have no locks, and one run at a time is still safe there.
        Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => {
            return Err(error);
        }
        _ => {}
    }
    Ok(file)
}
