//! The working files, all of which are in one hidden folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::input::Problem;

/// The lists of all the experiments in an output folder.
pub const INDEXES: [&str; 2] = ["README.md", WEB_INDEX];
pub const WEB_INDEX: &str = "index.html";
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

/// The folder that holds each build's trained players.
pub fn players(out: &Path) -> PathBuf {
    out.join(HIDDEN).join("players")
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
