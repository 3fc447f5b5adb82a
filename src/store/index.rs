//! Keeps the output folder's README and index page up to date.

use std::cmp::Reverse;
use std::path::Path;
use std::{fs, io};

use anyhow::Context;
use itertools::Itertools;

use super::folder::keep_beside;
use super::paths::{self, INDEXES};
use super::stored::{Stored, predates_checksums};
use crate::report::{self, Manifest, PAGE_FILE};
use crate::run::{Key, Lock, Progress};

const SIGNATURE: &str =
    "<!-- Written by playlab after every run. Remove this line to keep your own edits. -->";

pub fn update(out: &Path, progress: &dyn Progress) -> anyhow::Result<()> {
    let update = || {
        let hidden = paths::create_hidden(out)?;
        let _lock = Lock::wait(&hidden.join("index.lock"), || {})?;
        let manifests = manifests(out)?;
        // Pages are not kept in version control, so a fresh clone has none.
        let written = |name: &str| {
            fs::metadata(out.join(name).join(PAGE_FILE)).and_then(|page| page.modified())
        };
        let pages =
            manifests.iter().filter_map(|(name, _)| Some((Reverse(written(name).ok()?), &**name)));
        let pages = pages.sorted().map(|(_, name)| name).collect_vec();
        let texts =
            [report::index(&manifests).markdown(), report::web_index(&manifests, &pages).html()];
        INDEXES
            .iter()
            .zip(texts)
            .try_for_each(|(name, text)| replace(&out.join(name), &hidden, &text, progress))
    };
    update().with_context(|| format!("cannot write the list of experiments in `{}`", out.display()))
}

fn replace(path: &Path, hidden: &Path, page: &str, progress: &dyn Progress) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        match fs::read_to_string(path).unwrap_or_default().strip_prefix(SIGNATURE) {
            Some(text) if is_edited(text) => keep_beside(path, "was edited", progress)?,
            Some(_) => {}
            None => {
                let path = path.display();
                progress.note(&format!("playlab did not write {path}, and leaves it as it is"));
                return Ok(());
            }
        }
    }
    let draft = hidden.join("index");
    fs::write(&draft, format!("{SIGNATURE}\n{}\n\n{page}", checksum(page)))?;
    fs::rename(draft, path)
}

/// An index's second line, with the hash of the `page` that follows.
fn checksum(page: &str) -> String {
    format!("<!-- Checksum: {} -->", Key::of(page.trim().replace('\r', "")))
}

/// Whether the text below the signature fails its checksum.
fn is_edited(text: &str) -> bool {
    let (line, page) = text.trim_start().split_once('\n').unwrap_or_default();
    !predates_checksums(text) && line.trim_end() != checksum(page)
}

fn manifests(out: &Path) -> io::Result<Vec<(String, Manifest)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(out)? {
        let entry = entry?;
        if let Ok(Stored { manifest, .. }) = Stored::read(&entry.path()) {
            found.push((entry.file_name().to_string_lossy().into_owned(), manifest));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}
