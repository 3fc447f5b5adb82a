//! The working files, all of which are in one hidden folder, and the locks that keep two runs from
//! writing the same ones.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::input::Problem;

/// The lists of all the experiments in an output folder.
pub const INDEXES: [&str; 2] = ["README.md", "index.html"];
const HIDDEN: &str = ".playlab";
/// The longest name that common file systems take.
const MAX_NAME_BYTES: usize = 255;

/// How the names of an experiment's caches, shards and cluster logs start.
pub const CACHE: &str = "cache-";
pub const SHARD: &str = "shard-";
pub const LOG: &str = "log-";
/// How the name of every lock ends.
pub const LOCK: &str = "lock";

/// Refuses a name whose folder of outputs would be hidden, or elsewhere, or would be an index.
pub fn check_name(name: &str) -> Result<(), Problem> {
    let fault = if name.starts_with('.') {
        "would have hidden outputs"
    } else if name.is_empty() || name.contains(std::path::is_separator) {
        "is not the name of one folder"
    } else if name.len() > MAX_NAME_BYTES {
        return Err(Problem::new(format!(
            "the experiment `{name}` has too long a name for a folder"
        ))
        .help(format!("shorten it to {MAX_NAME_BYTES} bytes")));
    } else if INDEXES.iter().any(|index| name.eq_ignore_ascii_case(index)) {
        "would have its outputs where the list of all experiments is"
    } else {
        return Ok(());
    };
    let cure = format!(
        "give it a name that has no slash, starts with no dot, and is neither `{}`",
        INDEXES.join("` nor `")
    );
    Err(Problem::new(format!("the experiment `{name}` {fault}")).help(cure))
}

/// The folder that holds each experiment's working folder.
pub fn experiments(out: &Path) -> PathBuf {
    out.join(HIDDEN).join("experiments")
}

/// Makes the hidden folder, and tells git to pass over it.
pub fn create_hidden(out: &Path) -> io::Result<PathBuf> {
    let folder = out.join(HIDDEN);
    fs::create_dir_all(&folder)?;
    if !folder.join(".gitignore").exists() {
        fs::write(folder.join(".gitignore"), "*\n")?;
    }
    Ok(folder)
}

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
