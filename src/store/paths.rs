//! The names of the working files, all of which are in one hidden folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::input::Problem;

/// The list of all the experiments in an output folder.
pub const INDEX: &str = "README.md";
const HIDDEN: &str = ".playlab";

/// How the names of an experiment's caches, shards and cluster logs start.
pub const CACHE: &str = "cache-";
pub const SHARD: &str = "shard-";
pub const LOG: &str = "log-";
/// How the name of every lock ends.
pub const LOCK: &str = "lock";

/// Refuses an experiment file whose folder of outputs would be hidden, or would be the index.
pub fn check_name(file: &Path) -> Result<(), Problem> {
    let stem = file.file_stem().unwrap_or_default();
    let fault = if stem.as_encoded_bytes().starts_with(b".") {
        "would have hidden outputs"
    } else if stem.eq_ignore_ascii_case(INDEX) {
        "would have its outputs where the list of all experiments is"
    } else {
        return Ok(());
    };
    let cure = format!("give it a name that starts with neither a dot nor `{INDEX}`");
    Err(Problem::new(format!("`{}` {fault}", file.display())).help(cure))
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
