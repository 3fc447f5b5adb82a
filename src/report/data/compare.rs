//! Sets a recomputed table beside a stored one.

use std::path::Path;

use itertools::Itertools;

use super::DataTable;
use super::frame::Frame;
use super::parquet::Stored;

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
    let (mut found, mut read, mut waiting) =
        (Vec::new(), 0, comparable(stored.read(0, 0)?, skipped));
    for part in 0..table.parts {
        let ours = comparable((table.part)(part)?, skipped);
        if !ours.names().eq(waiting.names()) {
            return Ok(vec![format!(
                "the columns are {}, and should be {}",
                waiting.names().join(", "),
                ours.names().join(", ")
            )]);
        }
        // After the last part, one row more is asked for, which must not be there.
        while waiting.rows() < ours.rows() + usize::from(part + 1 == table.parts)
            && read < stored.rows()
        {
            waiting.append(comparable(stored.read(read, SLICE)?, skipped));
            read += SLICE;
        }
        let theirs = waiting.take_first(ours.rows());
        if ours != theirs {
            found.extend(
                (0..theirs.rows())
                    .filter_map(|row| difference(&ours, &theirs, row))
                    .take(MAX_DIFFERENCES - found.len()),
            );
        }
        if found.len() == MAX_DIFFERENCES || theirs.rows() < ours.rows() {
            found.push(
                if theirs.rows() < ours.rows() { "rows are missing" } else { "and perhaps more" }
                    .to_owned(),
            );
            return Ok(found);
        }
    }
    found.extend((waiting.rows() > 0).then(|| "there are rows too many".to_owned()));
    Ok(found)
}

/// Holm's adjustment and the ratings depend on every cell.
fn comparable(mut frame: Frame, skipped: &[bool]) -> Frame {
    if !skipped.contains(&true) {
        return frame;
    }
    frame.0.retain(|(name, _)| name != "p_holm");
    let is_skipped = |row: usize| {
        let cells = frame.0.iter().filter(|(name, _)| name == "cell" || name == "baseline_cell");
        let mut cells =
            cells.filter_map(|(_, values)| values.text(row)?.parse::<usize>().ok()).peekable();
        cells.peek().is_none() || cells.any(|cell| skipped.get(cell) == Some(&true))
    };
    let kept: Vec<bool> = (0..frame.rows()).map(|row| !is_skipped(row)).collect();
    frame.retain(&kept);
    frame
}

fn difference(ours: &Frame, theirs: &Frame, row: usize) -> Option<String> {
    let show = |text: Option<String>| {
        text.map_or("null".to_owned(), |text| text.escape_debug().to_string())
    };
    let ((name, ours_values), (_, stored)) =
        ours.0.iter().zip(&theirs.0).find(|((_, a), (_, b))| a.text(row) != b.text(row))?;
    let keys = ours
        .0
        .iter()
        .filter(|(name, _)| KEYS.contains(&name.as_str()))
        .map(|(name, values)| format!("{name} {}", show(values.text(row))))
        .join(", ");
    Some(format!(
        "{keys}: {name} is stored as {}, and recomputed as {}",
        show(stored.text(row)),
        show(ours_values.text(row))
    ))
}
