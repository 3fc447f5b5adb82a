//! Writes the files of an output folder, and keeps their hashes for the manifest.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Context;

/// A file's BLAKE3 hash, as the manifest spells it.
pub fn hash_file(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

pub struct Files<'a> {
    folder: &'a Path,
    /// By name, the hash of each file written so far.
    pub hashes: BTreeMap<String, String>,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, hashes: BTreeMap::new() }
    }

    pub fn create(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
            let mut file = BufWriter::new(File::create(&path)?);
            fill(&mut file)?;
            file.flush()?;
            anyhow::Ok(hash_file(&path)?)
        };
        let hash = write().with_context(|| format!("cannot write {name}"))?;
        self.hashes.insert(name.to_owned(), hash);
        Ok(())
    }

    pub fn text(&mut self, name: &str, text: &str) -> anyhow::Result<()> {
        self.create(name, |file| Ok(file.write_all(text.as_bytes())?))
    }
}
