//! Sets recomputed tables beside the stored ones.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use itertools::Itertools;

use super::DataTable;
use super::frame::{Column, Frame};
use super::parquet::Stored;
use crate::analysis::Results;
use crate::experiment::Cell;
use crate::game::{Method, Scale};
use crate::report::{Manifest, TRIALS_FILE};
use crate::run::{Runner, Sample, rows_at_once};

/// A table is not searched for more differences than this.
const MAX_DIFFERENCES: usize = 10;
/// The columns that say which row a row is.
const KEYS: [&str; 10] =
    ["cell", "seed", "trial", "metric", "by", "source", "move", "player", "option", "kind"];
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

/// The rows of a stored table that are read at a time.
const SLICE: u64 = 1 << 17;

#[derive(Default)]
pub struct Differences {
    pub faults: Vec<String>,
    /// What was left out of the comparison, or differs only because the outputs are older.
    pub notes: Vec<String>,
}

/// How the tables in `folder` differ from these results.
pub fn compare(
    results: &Results<'_>,
    runner: &Runner<'_>,
    folder: &Path,
    manifest: &Manifest,
) -> Differences {
    let is_older = manifest.is_of_other_version();
    let mut found = Differences::default();
    // The trial table may be left out of a comparison, and is no stray for that.
    let mut expected = vec![TRIALS_FILE.to_owned()];
    let mut skipped =
        results.experiment.cells.iter().map(|cell| !cell.is_reproducible()).collect_vec();
    let stronger = if is_older { grown_stronger(results) } else { Vec::new() };
    let corrected = if manifest.is_early() { played_otherwise(results) } else { Vec::new() };
    for (cells, why) in [
        (stronger, "their players or their diagnosis may have grown stronger"),
        (corrected, "their tuning or their early stop has been corrected"),
    ] {
        if !cells.is_empty() {
            cells.iter().for_each(|&cell| skipped[cell] = true);
            let noun = if cells.len() == 1 { "cell" } else { "cells" };
            found.notes.push(format!(
                "skipped, because {why} since playlab {}: {noun} {}",
                manifest.playlab,
                cells.iter().join(", ")
            ));
        }
    }
    let mut comparison = Comparison {
        skipped,
        new_metrics: if is_older {
            new_metrics(results, folder).unwrap_or_default()
        } else {
            HashSet::new()
        },
        results,
        is_older,
        corrected: BTreeSet::new(),
        added: BTreeSet::new(),
    };
    for table in super::tables(results, runner) {
        let name = table.file();
        let faults = match manifest.results.contains_key(&name) {
            true => comparison
                .table(&table, &folder.join(&name))
                .unwrap_or_else(|error| vec![format!("cannot be read: {error}")]),
            false if is_older => {
                comparison.added.insert(name.clone());
                Vec::new()
            }
            false => vec!["the stored run has no such table".to_owned()],
        };
        found.faults.extend(faults.into_iter().map(|fault| format!("{name}: {fault}")));
        expected.push(name);
    }
    let strays = manifest
        .results
        .keys()
        .filter(|name| name.ends_with(".parquet") && !expected.contains(name));
    found.faults.extend(strays.map(|name| format!("{name}: the experiment has no such table now")));

    let Comparison { mut added, corrected, new_metrics, .. } = comparison;
    added.extend(new_metrics);
    for (names, note) in
        [(added, "skipped, being new"), (corrected, "differing, having been corrected")]
    {
        if !names.is_empty() {
            found.notes.push(format!(
                "{note} since playlab {}: {}",
                manifest.playlab,
                names.iter().join(", ")
            ));
        }
    }
    found
}

fn grown_stronger(results: &Results<'_>) -> Vec<usize> {
    let may_have = |cell: &Cell| {
        cell.method == Method::Diagnose
            || cell.sampler().is_some_and(|sampler| sampler.extras().may_grow_stronger())
    };
    results.experiment.cells.iter().positions(may_have).collect()
}

/// The cells that an [early](Manifest::is_early) version may have given other values or another
/// number of trials.
fn played_otherwise(results: &Results<'_>) -> Vec<usize> {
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
    // One cell's stop can decide its baseline's.
    let stop_otherwise = experiment.stops_early() && results.samples().any(has_other_interval);
    let stopped = results.samples().map(|(cell, _)| cell).filter(|_| stop_otherwise);
    halved.chain(stopped).sorted().dedup().collect()
}

/// The games' own metrics that the stored summary lacks.
fn new_metrics(results: &Results<'_>, folder: &Path) -> Option<HashSet<String>> {
    let stored = Stored::open(&folder.join("summary.parquet")).ok()?;
    let native = results.experiment.cells.iter().flat_map(|cell| cell.native_metrics());
    let measured = native.filter(|metric| !metric.is_identity()).map(|metric| &*metric.name);
    let mut names: HashSet<String> = measured.unique().map(str::to_owned).collect();
    for first in (0..stored.rows()).step_by(SLICE as usize) {
        let frame = stored.read(first, SLICE as usize).ok()?;
        for row in 0..frame.rows() {
            names.remove(&frame.get("metric")?.text(row)?);
        }
    }
    Some(names)
}

struct Comparison<'a> {
    results: &'a Results<'a>,
    /// By cell.
    skipped: Vec<bool>,
    /// Whether the stored tables may lack what has been added since, and have older statistics.
    is_older: bool,
    new_metrics: HashSet<String>,
    /// The columns that were let off, each after its table's name.
    corrected: BTreeSet<String>,
    added: BTreeSet<String>,
}

impl Comparison<'_> {
    /// The first few rows that differ, each with its first differing column.
    fn table(&mut self, table: &DataTable<'_>, path: &Path) -> anyhow::Result<Vec<String>> {
        let stored = Stored::open(path)?;
        let mut found = Vec::new();
        // The stored rows that are read and not yet compared.
        let mut waiting = reproducible(stored.read(0, 0)?, &self.skipped);
        let (mut read, slice) = (0, rows_at_once(SLICE, waiting.columns.len()) as usize);
        for part in 0..table.parts {
            let mut ours = reproducible(table.part(part)?, &self.skipped);
            if self.is_older {
                self.leave_out_additions(table.name, &mut ours, &waiting);
            }
            if !ours.names().eq(waiting.names()) {
                return Ok(vec![format!(
                    "the columns are {}, and should be {}",
                    waiting.names().join(", "),
                    ours.names().join(", ")
                )]);
            }
            // After the last part, one row more is asked for, which must not be there.
            let wanted = ours.rows() + usize::from(part + 1 == table.parts);
            while waiting.rows() < wanted && read < stored.rows() {
                waiting.append(reproducible(stored.read(read, slice)?, &self.skipped));
                read += slice;
            }
            let theirs = waiting.take_first(ours.rows());
            if ours != theirs {
                let differing =
                    (0..theirs.rows()).filter_map(|row| self.row(table.name, &ours, &theirs, row));
                found.extend(differing.take(MAX_DIFFERENCES - found.len()));
            }
            if theirs.rows() < ours.rows() {
                found.push("rows are missing".to_owned());
                return Ok(found);
            }
            if found.len() == MAX_DIFFERENCES {
                found.push("and perhaps more".to_owned());
                return Ok(found);
            }
        }
        if waiting.rows() > 0 {
            found.push("there are rows too many".to_owned());
        }
        Ok(found)
    }

    fn leave_out_additions(&mut self, table: &str, ours: &mut Frame, stored: &Frame) {
        let added = ours.columns.extract_if(.., |column| stored.get(&column.name).is_none());
        self.added.extend(added.map(|column| format!("{table}.{}", column.name)));
        // A later version may also order the columns in another way.
        ours.columns
            .sort_by_cached_key(|column| stored.names().position(|name| name == column.name));
        let is_old = |row: usize| {
            ours.get("metric")
                .and_then(|names| names.text(row))
                .is_none_or(|name| !self.new_metrics.contains(&name))
        };
        ours.retain(&(0..ours.rows()).map(is_old).collect_vec());
    }

    fn row(&mut self, table: &str, ours: &Frame, theirs: &Frame, row: usize) -> Option<String> {
        // An estimate from the decided trials alone has been withdrawn where they were too few.
        let metric = ours
            .get("metric")
            .and_then(|names| self.results.experiment.schema.metric(&names.text(row)?));
        let is_withdrawn = |column: &Column| {
            metric.is_some_and(|metric| metric.is_undecidable) && column.values.text(row).is_none()
        };
        let pairs = ours.columns.iter().zip(&theirs.columns);
        for (recomputed, stored) in pairs.filter(|(a, b)| a.values.text(row) != b.values.text(row))
        {
            if !self.is_older
                || !(CORRECTABLE.contains(&&*recomputed.name) || is_withdrawn(recomputed))
            {
                return Some(difference(ours, row, recomputed, stored));
            }
            self.corrected.insert(format!("{table}.{}", recomputed.name));
        }
        None
    }
}

/// Leaves out what depends on a skipped cell. Holm's adjustment and the ratings, whose rows name
/// no cell, depend on them all.
fn reproducible(mut frame: Frame, skipped: &[bool]) -> Frame {
    if !skipped.contains(&true) {
        return frame;
    }
    frame.columns.retain(|column| column.name != "p_holm");
    let is_kept = |row: usize| {
        let cell_in = |name: &str| frame.get(name)?.text(row)?.parse::<usize>().ok();
        let mut cells = ["cell", "baseline_cell"].into_iter().filter_map(cell_in).peekable();
        cells.peek().is_some() && cells.all(|cell| skipped.get(cell) != Some(&true))
    };
    let kept: Vec<bool> = (0..frame.rows()).map(is_kept).collect();
    frame.retain(&kept);
    frame
}

fn difference(ours: &Frame, row: usize, recomputed: &Column, stored: &Column) -> String {
    let show = |column: &Column| {
        column.values.text(row).map_or("null".to_owned(), |text| text.escape_debug().to_string())
    };

    let keys = ours
        .columns
        .iter()
        .filter(|column| KEYS.contains(&column.name.as_str()))
        .map(|column| format!("{} {}", column.name, show(column)))
        .join(", ");
    format!(
        "{keys}: {} is stored as {}, and recomputed as {}",
        recomputed.name,
        show(stored),
        show(recomputed)
    )
}
