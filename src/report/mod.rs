//! From results to files: tables for programs, and a page with figures for people.

mod chart;
mod data;
mod figure;
mod manifest;
mod page;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;

pub use self::data::StoredTrials;
pub use self::figure::export;
pub use self::manifest::{MANIFEST, Manifest};
pub use self::page::{Page, Table, counted, index};
use crate::analysis::Results;
use crate::experiment::TableFormat;
use crate::run::{Progress, Runner};

pub const TRIALS_FILE: &str = "trials.parquet";

/// Writes every output of an experiment into an empty folder.
pub fn write(
    results: &Results<'_>,
    runner: &Runner<'_>,
    folder: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<Manifest> {
    let mut files = Files { folder, hashes: BTreeMap::new() };
    let formats = &results.experiment.presentation.tables;
    for table in data::tables(results, runner) {
        files
            .create(&format!("{}.parquet", table.name), |file| data::write_parquet(&table, file))?;
        if formats.contains(&TableFormat::Csv) && table.name != data::TRIALS {
            files.create(&format!("tables/{}.csv", table.name), |file| {
                data::write_csv(&table, file)
            })?;
        }
    }
    let pictures = figure::draw_all(results);
    for (picture, format) in pictures
        .iter()
        .flat_map(|picture| picture.formats().into_iter().map(move |format| (picture, format)))
    {
        files.create(&picture.path(format), |file| {
            Ok(file.write_all(&export(&picture.canvas, format)?)?)
        })?;
    }
    if let Some(warning) = pictures.iter().find_map(|picture| figure::missing_font(&picture.canvas))
    {
        progress.note(&format!("warning: {warning}"));
    }
    let page = page::summary(results, &pictures);
    files.text("summary.md", &page.markdown())?;
    for (name, table) in page.tables().filter(|_| formats.contains(&TableFormat::Latex)) {
        files.text(&format!("tables/{name}.tex"), &table.latex())?;
    }
    if let Some(tune) = &results.experiment.tune {
        files.text("tuned.toml", &page::winner(results, tune))?;
    }
    let manifest = Manifest::new(results, files.hashes.clone());
    files.create(MANIFEST, |file| manifest.write(results.experiment, file))?;
    Ok(manifest)
}

/// How the tables in `folder` differ from these results.
pub fn differences(
    results: &Results<'_>,
    runner: &Runner<'_>,
    folder: &Path,
    manifest: Option<&Manifest>,
) -> Vec<String> {
    let skipped: Vec<bool> =
        results.experiment.cells.iter().map(|cell| !cell.is_reproducible()).collect();
    let (mut found, mut compared) = (Vec::new(), vec![TRIALS_FILE.to_owned()]);
    for table in data::tables(results, runner) {
        let name = format!("{}.parquet", table.name);
        let differences = data::differences(&table, &folder.join(&name), &skipped)
            .unwrap_or_else(|error| vec![format!("cannot be read: {error}")]);
        found.extend(differences.into_iter().map(|difference| format!("{name}: {difference}")));
        compared.push(name);
    }
    let stored = manifest.iter().flat_map(|manifest| manifest.results.keys());
    found.extend(
        stored
            .filter(|name| name.ends_with(".parquet") && !compared.contains(name))
            .map(|name| format!("{name}: the experiment has no such table now")),
    );
    found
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
