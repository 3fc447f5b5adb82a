//! Reads outputs that any version of playlab wrote.
//!
//! Only this file knows what earlier versions lacked, did otherwise or got wrong.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::{fs, io};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::analysis::Results;
use crate::experiment::Cell;
use crate::game::{Method, Scale};
use crate::report::data::{Column, Frame, ParquetFile};
use crate::report::{MANIFEST, Manifest, VERSION};
use crate::run::Sample;

/// The version that wrote no checksums, and no `study` in its manifests.
const FIRST: &str = "0.1.0";
/// The versions whose tuning over few points, and whose early stops, have since been corrected.
const CORRECTED: [&str; 2] = [FIRST, "0.2.0"];
/// Statistics whose method a later version may correct. Counts and estimates must stay the same.
const CORRECTABLE: [&str; 10] = [
    "se",
    "ci_low",
    "ci_high",
    "p_value",
    "p_holm",
    "tolerance",
    "verdict",
    "inconclusive",
    "elo",
    "llr",
];

/// The manifest in an experiment's output folder.
pub struct Stored {
    pub manifest: Manifest,
    /// Whether the manifest's text is as playlab wrote it.
    pub is_intact: bool,
}

impl Stored {
    pub fn read(folder: &Path) -> io::Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            playlab: String,
        }
        let text = fs::read_to_string(folder.join(MANIFEST))?;
        let is_first = serde_json::from_str::<Version>(&text)?.playlab == FIRST;
        let manifest: Manifest = if is_first {
            let mut keys: Map<String, Value> = serde_json::from_str(&text)?;
            keys.entry("study").or_insert("Earlier reports".into());
            serde_json::from_value(keys.into())?
        } else {
            serde_json::from_str(&text)?
        };
        let is_intact = Manifest::checksum_holds(&text).unwrap_or(is_first)
            && manifest.results.contains_key("summary.md");
        Ok(Self { manifest, is_intact })
    }
}

/// Whether an index is the first version's, which had its title where the checksum now is.
pub fn predates_checksums(below_signature: &str) -> bool {
    below_signature.trim_start().starts_with("# Results")
}

/// The first version moved `outputs` into the `working` folder while it replaced them, and a kill
/// could leave them there. This moves them back.
pub fn recover(outputs: &Path, working: &Path) -> io::Result<()> {
    let retired = working.join("retired");
    if retired.exists() && !outputs.exists() { fs::rename(retired, outputs) } else { Ok(()) }
}

/// How the tables of another version may differ from fresh ones, and still pass `verify`.
pub struct Allowance<'a> {
    results: &'a Results<'a>,
    version: &'a str,
    /// Cells whose numbers may have changed, each group with the reason.
    changed: [(Vec<usize>, &'static str); 2],
    new_metrics: HashSet<String>,
    /// The tables and columns found so far that the stored outputs lack.
    added: BTreeSet<String>,
    /// The columns found so far whose stored values have been corrected.
    corrected: BTreeSet<String>,
}

impl<'a> Allowance<'a> {
    /// `None` for this version's outputs, which must match exactly.
    pub fn of(manifest: &'a Manifest, folder: &Path, results: &'a Results<'a>) -> Option<Self> {
        let version = Some(&*manifest.playlab).filter(|&version| version != VERSION)?;
        let stopped_otherwise =
            if CORRECTED.contains(&version) { stopped_otherwise(results) } else { Vec::new() };
        Some(Self {
            results,
            version,
            changed: [
                (
                    grown_stronger(results),
                    "their players or their diagnosis may have grown stronger",
                ),
                (stopped_otherwise, "their tuning or their early stop has been corrected"),
            ],
            new_metrics: new_metrics(results, folder).unwrap_or_default(),
            added: BTreeSet::new(),
            corrected: BTreeSet::new(),
        })
    }

    /// The cells to leave out of the comparison.
    pub fn changed_cells(&self) -> impl Iterator<Item = usize> {
        self.changed.iter().flat_map(|(cells, _)| cells).copied()
    }

    pub fn excuse_missing_table(&mut self, file: &str) {
        self.added.insert(file.to_owned());
    }

    /// Takes from `fresh` the columns and metrics that have been added since `stored` was written,
    /// and puts the remaining columns in the stored order.
    pub fn leave_out_additions(&mut self, table: &str, fresh: &mut Frame, stored: &Frame) {
        let added = fresh.columns.extract_if(.., |column| stored.get(&column.name).is_none());
        self.added.extend(added.map(|column| format!("{table}.{}", column.name)));
        fresh
            .columns
            .sort_by_cached_key(|column| stored.names().position(|name| name == column.name));
        let is_old =
            |row| metric_of(fresh, row).is_none_or(|name| !self.new_metrics.contains(&name));
        fresh.retain(&(0..fresh.rows()).map(is_old).collect_vec());
    }

    /// Whether a correction explains why the value at this `column` and `row` of `fresh` is not the
    /// stored one.
    pub fn excuses(&mut self, table: &str, fresh: &Frame, column: &Column, row: usize) -> bool {
        // An estimate from the decided trials alone is now null where too few were decided.
        let metric =
            metric_of(fresh, row).and_then(|name| self.results.experiment.schema.metric(&name));
        let is_withdrawn =
            metric.is_some_and(|metric| metric.is_undecidable) && column.values.text(row).is_none();
        let is_corrected = is_withdrawn || CORRECTABLE.contains(&&*column.name);
        if is_corrected {
            self.corrected.insert(format!("{table}.{}", column.name));
        }
        is_corrected
    }

    /// Tells the user of everything that was excused.
    pub fn notes(mut self) -> Vec<String> {
        let since = format!("since playlab {}", self.version);
        let mut notes = Vec::new();
        for (cells, why) in self.changed.iter().filter(|(cells, _)| !cells.is_empty()) {
            notes.push(format!("skipped, because {why} {since}: {}", numbered(cells)));
        }
        self.added.extend(self.new_metrics);
        for (names, note) in [
            (self.added, "skipped, being new"),
            (self.corrected, "differing, having been corrected"),
        ] {
            if !names.is_empty() {
                notes.push(format!("{note} {since}: {}", names.iter().join(", ")));
            }
        }
        notes
    }
}

/// Such as `cells 0, 2`.
pub fn numbered(cells: &[usize]) -> String {
    format!("{} {}", if cells.len() == 1 { "cell" } else { "cells" }, cells.iter().join(", "))
}

fn metric_of(frame: &Frame, row: usize) -> Option<String> {
    frame.get("metric")?.text(row)
}

fn grown_stronger(results: &Results<'_>) -> Vec<usize> {
    let may_have = |cell: &Cell| {
        cell.method == Method::Diagnose
            || cell.sampler().is_some_and(|sampler| sampler.extras().may_grow_stronger())
    };
    results.experiment.cells.iter().positions(may_have).collect()
}

/// The cells to which the [`CORRECTED`] versions may have given other parameters, or another number
/// of trials.
fn stopped_otherwise(results: &Results<'_>) -> Vec<usize> {
    let experiment = results.experiment;
    let has_other_interval = |(number, sample): (usize, &Sample)| {
        let (cell, precision) = (&experiment.cells[number], experiment.precision.as_ref());
        let metric = precision.and_then(|precision| cell.metric(&precision.metric));
        let metric = metric.filter(|&metric| cell.metrics()[metric].scale != Scale::Rate);
        let tallies =
            metric.map(|metric| [Some(sample.pooled(metric)), sample.differences(metric)]);
        sample.copies.pooled > 1.0
            || tallies.iter().flatten().flatten().any(|tally| tally.signs().is_some())
    };
    let halved = experiment.tune.iter().filter(|tune| !tune.halving.is_empty());
    let halved = halved.map(|tune| tune.cell);
    // When one cell stops can decide when its baseline does, so all are affected.
    let is_affected = experiment.stops_early() && results.samples().any(has_other_interval);
    let stopped = results.samples().map(|(cell, _)| cell).filter(|_| is_affected);
    halved.chain(stopped).sorted().dedup().collect()
}

/// The games' own metrics that the stored summary lacks.
fn new_metrics(results: &Results<'_>, folder: &Path) -> Option<HashSet<String>> {
    let stored = ParquetFile::open(&folder.join("summary.parquet")).ok()?;
    let native = results.experiment.cells.iter().flat_map(|cell| cell.native_metrics());
    let measured = native.filter(|metric| !metric.is_identity()).map(|metric| &*metric.name);
    let mut names: HashSet<String> = measured.unique().map(str::to_owned).collect();
    for first in (0..stored.rows()).step_by(stored.rows_per_slice()) {
        let frame = stored.slice(first).ok()?;
        for row in 0..frame.rows() {
            names.remove(&metric_of(&frame, row)?);
        }
    }
    Some(names)
}
