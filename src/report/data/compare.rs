//! Sets a recomputed table beside a stored one.

use std::path::Path;

use itertools::Itertools;

use super::frame::{Column, Frame};
use super::parquet::Stored;
use super::table::DataTable;

/// A table is not searched for more differences than this.
const MAX_DIFFERENCES: usize = 10;
/// The columns that say which row a row is.
const KEYS: [&str; 7] = ["cell", "seed", "trial", "metric", "by", "source", "move"];

/// The rows of a stored table that are read at a time.
const SLICE: usize = 1 << 17;

/// The first few rows that differ, each with its first differing column. Whatever depends on a
/// cell that is `skipped` is left out.
pub fn differences(
    table: &DataTable<'_>,
    path: &Path,
    skipped: &[bool],
) -> anyhow::Result<Vec<String>> {
    let stored = Stored::open(path)?;
    let mut found = Vec::new();
    // The stored rows that are read and not yet compared.
    let mut waiting = comparable(stored.read(0, 0)?, skipped);
    let mut read = 0;
    for part in 0..table.parts {
        let ours = comparable(table.part(part)?, skipped);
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
            waiting.append(comparable(stored.read(read, SLICE)?, skipped));
            read += SLICE;
        }
        let theirs = waiting.take_first(ours.rows());
        if ours != theirs {
            let differing = (0..theirs.rows()).filter_map(|row| difference(&ours, &theirs, row));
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

/// Leaves out what depends on a skipped cell. Holm's adjustment and the ratings, whose rows name
/// no cell, depend on them all.
fn comparable(mut frame: Frame, skipped: &[bool]) -> Frame {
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

fn difference(ours: &Frame, theirs: &Frame, row: usize) -> Option<String> {
    let show = |column: &Column| {
        column.values.text(row).map_or("null".to_owned(), |text| text.escape_debug().to_string())
    };
    let mut pairs = ours.columns.iter().zip(&theirs.columns);
    let (recomputed, stored) = pairs.find(|(a, b)| a.values.text(row) != b.values.text(row))?;
    let keys = ours
        .columns
        .iter()
        .filter(|column| KEYS.contains(&column.name.as_str()))
        .map(|column| format!("{} {}", column.name, show(column)))
        .join(", ");
    Some(format!(
        "{keys}: {} is stored as {}, and recomputed as {}",
        recomputed.name,
        show(stored),
        show(recomputed)
    ))
}
