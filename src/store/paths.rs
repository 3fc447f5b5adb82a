//! The names of the working files, all of which are in one hidden folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const HIDDEN: &str = ".playlab";

/// How the names of an experiment's caches, shards and cluster logs start.
pub const CACHE: &str = "cache-";
pub const SHARD: &str = "shard-";
pub const LOG: &str = "log-";
/// How the name of every lock ends.
pub const LOCK: &str = "lock";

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
