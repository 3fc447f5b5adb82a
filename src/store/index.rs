//! Keeps the output folder's README up to date.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::Context;

use super::lock::lock;
use super::paths;
use crate::report::{self, Manifest};
use crate::run::Progress;

const SIGNATURE: &str =
    "<!-- Written by playlab after every run. Remove this line to keep your own edits. -->";

pub fn update(out: &Path, progress: &dyn Progress) -> anyhow::Result<()> {
    let path = out.join("README.md");
    let update = || {
        let hidden = paths::create_hidden(out)?;
        let _lock = lock(&hidden.join("index.lock"), || {})?;
        if path.symlink_metadata().is_ok()
            && !fs::read(&path).is_ok_and(|text| text.starts_with(SIGNATURE.as_bytes()))
        {
            progress
                .note(&format!("playlab did not write {}, and leaves it as it is", path.display()));
            return Ok(());
        }
        let draft = hidden.join("index.md");
        fs::write(
            &draft,
            format!("{SIGNATURE}\n\n{}", report::index(&manifests(out)?).markdown()),
        )?;
        fs::rename(draft, &path)
    };
    update().with_context(|| format!("cannot write `{}`", path.display()))
}

fn manifests(out: &Path) -> io::Result<Vec<(String, Manifest)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(out)? {
        let entry = entry?;
        if let Some(manifest) = Manifest::read(&entry.path()) {
            found.push((entry.file_name().to_string_lossy().into_owned(), manifest));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}
