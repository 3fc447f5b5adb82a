//! From results to files: tables for programs, and a page with figures for people.

mod data;
mod manifest;
mod page;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;

pub use self::manifest::{MANIFEST, Manifest};
pub use self::page::{Page, Table, counted, index};
use crate::analysis::Results;
use crate::experiment::TableFormat;
use crate::run::Spool;

/// Writes every output of an experiment into an empty folder.
pub fn write(
    results: &Results<'_>,
    spool: Option<&Spool>,
    folder: &Path,
) -> anyhow::Result<Manifest> {
    let mut files = Files { folder, hashes: BTreeMap::new() };
    let formats = &results.experiment.presentation.tables;
    for table in data::tables(results, spool) {
        files
            .create(&format!("{}.parquet", table.name), |file| data::write_parquet(&table, file))?;
        if formats.contains(&TableFormat::Csv) && table.name != data::TRIALS {
            files.create(&format!("tables/{}.csv", table.name), |file| {
                data::write_csv(&table, file)
            })?;
        }
    }
    let page = page::summary(results);
    files.text("summary.md", &page.markdown())?;
    for (name, table) in page.tables().filter(|_| formats.contains(&TableFormat::Latex)) {
        files.text(&format!("tables/{name}.tex"), &table.latex())?;
    }
    let manifest = Manifest::new(results, files.hashes.clone());
    files.create(MANIFEST, |file| manifest.write(results.experiment, file))?;
    Ok(manifest)
}

/// The files written so far, each with its BLAKE3 hash.
struct Files<'a> {
    folder: &'a Path,
    hashes: BTreeMap<String, String>,
}

impl Files<'_> {
    fn create(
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
            anyhow::Ok(blake3::Hasher::new().update_reader(File::open(&path)?)?.finalize())
        };
        let hash = write().with_context(|| format!("cannot write {name}"))?;
        self.hashes.insert(name.to_owned(), hash.to_string());
        Ok(())
    }

    fn text(&mut self, name: &str, text: &str) -> anyhow::Result<()> {
        self.create(name, |file| Ok(file.write_all(text.as_bytes())?))
    }
}
