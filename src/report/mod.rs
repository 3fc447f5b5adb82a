//! From results to files: tables for programs, and a page with figures for people.
//!
//! `data` makes the tables. `figure` says what to plot, and `chart` draws it. `sections` says what
//! to tell the reader, `films` which games to show, and `page` formats both.

mod chart;
pub mod data;
mod figure;
mod films;
mod index;
mod manifest;
mod page;
mod phrases;
pub mod scene;
mod sections;
mod trained;

use std::path::Path;

use self::figure::Picture;
pub use self::figure::export;
pub use self::films::page_of;
pub use self::index::{index, web_index};
use self::manifest::OutputFiles;
pub use self::manifest::{MANIFEST, Manifest, VERSION, hash_file};
pub use self::page::{Page, TextTable};
pub use self::sections::{answer, headline, warnings};
use crate::analysis::Results;
use crate::english::plain_number;
use crate::experiment::TableFormat;
use crate::run::{Progress, Runner};

pub const PAGE_FILE: &str = "report.html";

/// Writes every output of an experiment into an empty `folder`, from which they will move to `destination`.
pub fn write(
    results: &Results<'_>,
    runner: &Runner<'_>,
    folder: &Path,
    destination: &Path,
    progress: &dyn Progress,
) -> anyhow::Result<Manifest> {
    let mut files = OutputFiles::new(folder);
    write_data(&mut files, results, runner)?;
    let pictures = figure::draw_all(results);
    write_pictures(&mut files, &pictures, progress)?;
    let answer = answer(results);
    let games = films::for_report(results, runner)?;
    let page = sections::summary(results, &answer, &pictures, games, destination);
    files.text(PAGE_FILE, &page.html())?;
    files.text("summary.md", &page.markdown())?;
    write_for_papers(&mut files, results, &page, progress)?;
    for (name, text) in sections::faults::replays(results) {
        files.text(&name, &text)?;
    }
    if let Some(tune) = &results.experiment.tune {
        files.text("tuned.toml", &sections::winner(results, tune))?;
    }
    if let Some(source) = &results.experiment.piped {
        files.text(sections::PIPED_FILE, source.text())?;
    }
    let manifest = Manifest::new(results, &answer, files.hashes.clone());
    files.create(MANIFEST, |file| manifest.write(results.experiment, file))?;
    Ok(manifest)
}

fn write_data(
    files: &mut OutputFiles<'_>,
    results: &Results<'_>,
    runner: &Runner<'_>,
) -> anyhow::Result<()> {
    let wants_csv = results.experiment.presentation.tables.contains(&TableFormat::Csv);
    for table in data::tables(results, runner) {
        files.create(&table.file(), |file| data::write_parquet(&table, file))?;
        if wants_csv && table.name != data::TRIALS {
            let name = format!("tables/{}.csv", table.name);
            files.create(&name, |file| data::write_csv(&table, file))?;
        }
    }
    Ok(())
}

fn write_pictures(
    files: &mut OutputFiles<'_>,
    pictures: &[Picture<'_>],
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    for picture in pictures {
        for warning in &picture.warnings {
            progress.note(&format!("warning: in the figure `{}`, {warning}", picture.name));
        }
        if let Some(data) = &picture.data {
            files.text(&picture.data_path(), data)?;
        }
        for format in picture.formats() {
            files.create(&picture.path(format), |file| {
                Ok(file.write_all(&export(&picture.canvas, format)?)?)
            })?;
        }
    }
    let warning = pictures.iter().find_map(|picture| figure::missing_font(&picture.canvas));
    if let Some(warning) = warning {
        progress.note(&format!("warning: {warning}"));
    }
    Ok(())
}

/// The page's tables as files of their own, and the macros.
fn write_for_papers(
    files: &mut OutputFiles<'_>,
    results: &Results<'_>,
    page: &Page,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let presentation = &results.experiment.presentation;
    let wants_latex = presentation.tables.contains(&TableFormat::Latex);
    // The tables that the experiment file designs come first on the page.
    let own = presentation.own_tables.len();
    for (name, table) in page.tables().take(own) {
        files.text(&format!("tables/{name}.md"), &(table.markdown() + "\n"))?;
        let frame = table.columns().fold(data::Frame::default(), |frame, (heading, texts)| {
            frame.texts(heading, texts.map(|text| Some(plain_number(text))))
        });
        // A data table, such as `summary`, may already have a CSV file of this name.
        let mut names =
            ["csv", "table.csv"].into_iter().map(|ending| format!("tables/{name}.{ending}"));
        let name = names
            .find(|name| !files.hashes.keys().any(|taken| taken.eq_ignore_ascii_case(name)))
            .unwrap_or_default();
        files.text(&name, &frame.csv())?;
    }
    let typeset = || page.tables().take(if wants_latex { usize::MAX } else { own });
    for (name, table) in typeset() {
        files.text(&format!("tables/{name}.tex"), &table.latex())?;
    }
    if let Some(warning) = typeset().find_map(|(_, table)| table.latex_warning()) {
        progress.note(&format!("warning: {warning}"));
    }
    let macros = Vec::from_iter(
        presentation
            .macros
            .iter()
            .map(|(name, wording)| (&**name, sections::fill(results, wording))),
    );
    if !macros.is_empty() {
        files.text("macros.tex", &page::macros(&macros))?;
    }
    Ok(())
}
