//! Compares recomputed tables with the stored ones.

use std::iter::zip;
use std::path::Path;

use itertools::Itertools;

use super::stored::Allowance;
use crate::analysis::Results;
use crate::report::Manifest;
use crate::report::data::{self, Column, DataTable, Frame, ParquetFile, TRIALS_FILE};
use crate::run::Runner;

/// A table is not searched for more differences than this.
const MAX_DIFFERENCES: usize = 10;
/// The columns that say which row a row is.
const KEYS: [&str; 12] = [
    "cell",
    "checkpoint",
    "opponent",
    "seed",
    "trial",
    "metric",
    "by",
    "source",
    "move",
    "player",
    "option",
    "kind",
];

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
    let allowance = Allowance::of(manifest, folder, results);
    let mut skipped =
        results.experiment.cells.iter().map(|cell| !cell.is_reproducible()).collect_vec();
    allowance.iter().flat_map(Allowance::changed_cells).for_each(|cell| skipped[cell] = true);
    let mut checker = Checker { skipped, allowance };
    let mut faults = Vec::new();
    // The trial table may be left out of the comparison, and is then still no stray.
    let mut expected = vec![TRIALS_FILE.to_owned()];
    for table in data::tables(results, runner) {
        let name = table.file();
        if manifest.results.contains_key(&name) {
            let found = checker.table(&table, &folder.join(&name));
            let found = found.unwrap_or_else(|error| vec![format!("cannot be read: {error}")]);
            faults.extend(found.into_iter().map(|fault| format!("{name}: {fault}")));
        } else if let Some(allowance) = &mut checker.allowance {
            allowance.excuse_missing_table(&name);
        } else {
            faults.push(format!("{name}: the stored run has no such table"));
        }
        expected.push(name);
    }
    let tables = manifest.results.keys().filter(|name| name.ends_with(".parquet"));
    let strays = tables.filter(|name| !expected.contains(name));
    faults.extend(strays.map(|name| format!("{name}: the experiment has no such table now")));
    Differences { faults, notes: checker.allowance.map(Allowance::notes).unwrap_or_default() }
}

struct Checker<'a> {
    /// For each cell, whether it is left out.
    skipped: Vec<bool>,
    allowance: Option<Allowance<'a>>,
}

impl Checker<'_> {
    /// The first few rows that differ, each with its first differing column.
    fn table(&mut self, table: &DataTable<'_>, path: &Path) -> anyhow::Result<Vec<String>> {
        let file = ParquetFile::open(path)?;
        let mut found = Vec::new();
        // The stored rows that are read and not yet compared.
        let mut waiting = reproducible(file.schema()?, &self.skipped);
        let mut read = 0;
        for part in 0..table.parts {
            let mut fresh = reproducible(table.part(part)?, &self.skipped);
            if let Some(allowance) = &mut self.allowance {
                allowance.leave_out_additions(table.name, &mut fresh, &waiting);
            }
            if !fresh.names().eq(waiting.names()) {
                return Ok(vec![format!(
                    "the columns are {}, and should be {}",
                    waiting.names().join(", "),
                    fresh.names().join(", ")
                )]);
            }
            // After the last part, one row more is asked for, which must not be there.
            let wanted = fresh.rows() + usize::from(part + 1 == table.parts);
            while waiting.rows() < wanted && read < file.rows() {
                waiting.append(reproducible(file.slice(read)?, &self.skipped));
                read += file.rows_per_slice();
            }
            let stored = waiting.take_first(fresh.rows());
            if fresh != stored {
                let differing =
                    (0..stored.rows()).filter_map(|row| self.row(table.name, &fresh, &stored, row));
                found.extend(differing.take(MAX_DIFFERENCES - found.len()));
            }
            if stored.rows() < fresh.rows() {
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

    fn row(&mut self, table: &str, fresh: &Frame, stored: &Frame, row: usize) -> Option<String> {
        let mut is_excused = |column: &Column| {
            self.allowance
                .as_mut()
                .is_some_and(|allowed| allowed.excuses(table, fresh, column, row))
        };
        let (recomputed, stored) = zip(&fresh.columns, &stored.columns)
            .find(|(new, old)| new.values.text(row) != old.values.text(row) && !is_excused(new))?;
        Some(difference(fresh, row, recomputed, stored))
    }
}

/// Leaves out what depends on a skipped cell. Holm's adjustment and the ratings, whose rows name
/// no cell, depend on every cell.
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

fn difference(fresh: &Frame, row: usize, recomputed: &Column, stored: &Column) -> String {
    let show = |column: &Column| {
        column.values.text(row).map_or("null".to_owned(), |text| text.escape_debug().to_string())
    };
    let keys = fresh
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
