//! The file locks that keep two runs from writing the same files.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// A file lock, held until it is dropped or the program ends, however it ends.
pub struct Lock {
    _file: File,
    /// Why the file system gave no lock. NFS and Lustre often have none, each with an error of its
    /// own, and one run at a time is still safe there.
    pub refusal: Option<io::Error>,
}

impl Lock {
    pub fn wait(path: &Path, before_waiting: impl FnOnce()) -> io::Result<Self> {
        if let Some(lock) = Self::if_free(path)? {
            return Ok(lock);
        }
        before_waiting();
        let file = open(path)?;
        Ok(Self { refusal: file.lock().err(), _file: file })
    }

    /// A lock that any number of runs can hold at once. It waits only for a sole holder.
    pub fn share(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        Ok(Self { refusal: file.lock_shared().err(), _file: file })
    }

    /// `None` if another run holds the lock.
    pub fn if_free(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        let attempt = file.try_lock();
        Ok(Self::after(attempt, file))
    }

    fn after(attempt: Result<(), TryLockError>, file: File) -> Option<Self> {
        match attempt {
            Ok(()) => Some(Self { _file: file, refusal: None }),
            Err(TryLockError::WouldBlock) => None,
            Err(TryLockError::Error(error)) => Some(Self { _file: file, refusal: Some(error) }),
        }
    }
}

/// Windows locks a file only if it is open for reading or writing, and NFS only if for writing.
fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_another_run_stands_in_the_way() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let held = Lock::wait(&path, || panic!("nobody holds it")).unwrap();
        assert!(held.refusal.is_none() && Lock::if_free(&path).unwrap().is_none());
        // ENOLCK, and the kernel's own ENOTSUPP.
        for code in [37, 524] {
            let attempt = Err(TryLockError::Error(io::Error::from_raw_os_error(code)));
            assert!(Lock::after(attempt, open(&path).unwrap()).unwrap().refusal.is_some());
        }
    }
}
