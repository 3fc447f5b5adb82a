//! The hidden folder of trained players, which all the experiments of an output folder share.
//!
//! Each build has a folder in it. A run holds that folder's lock in common with other runs, and so
//! keeps it from being removed.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;

use super::folder::unless_missing;
use super::paths::{self, LOCK};
use crate::run::{Access, Lock, PlayerCache, program};

fn own_folder(out: &Path) -> PathBuf {
    paths::players(out).join(program().to_string())
}

/// This build's players, to read. Nothing is written or locked.
pub fn read_players(out: &Path) -> PlayerCache {
    PlayerCache::in_folder(own_folder(out), Access::Read, None)
}

/// This build's players. Those of other builds are removed, since nothing would read them again.
pub fn open_players(out: &Path, access: Access) -> anyhow::Result<PlayerCache> {
    let folder = own_folder(out);
    let open = || {
        paths::create_hidden(out)?;
        fs::create_dir_all(paths::players(out))?;
        let in_use = Lock::share(&folder.with_extension(LOCK))?;
        remove_unused(out, |other| other != folder)?;
        fs::create_dir_all(&folder)?;
        io::Result::Ok(PlayerCache::in_folder(folder.clone(), access, Some(in_use)))
    };
    open().with_context(|| format!("cannot write in `{}`", out.display()))
}

/// Removes each build's folder that `is_unwanted` and that no run is using. Returns the bytes freed.
pub fn remove_unused(out: &Path, is_unwanted: impl Fn(&Path) -> bool) -> io::Result<u64> {
    let mut freed = 0;
    for entry in fs::read_dir(paths::players(out)).into_iter().flatten() {
        let folder = entry?.path();
        if folder.is_dir()
            && is_unwanted(&folder)
            && let Some(_held) = Lock::if_free(&folder.with_extension(LOCK))?
        {
            // Another run may have removed it since.
            for file in fs::read_dir(&folder).into_iter().flatten() {
                freed += file?.metadata()?.len();
            }
            unless_missing(fs::remove_dir_all(&folder))?;
        }
    }
    Ok(freed)
}
