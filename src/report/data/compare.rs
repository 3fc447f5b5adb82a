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

/// The first few rows that differ, each with its first differing column.
pub fn differences(table: &DataTable<'_>, path: &Path) -> anyhow::Result<Vec<String>> {
    let stored = Stored::open(path)?;
    let (mut found, mut rows) = (Vec::new(), 0);
    for part in 0..table.parts {
        let ours = (table.part)(part)?;
        let theirs = stored.read(rows, ours.rows())?;
        if !ours.names().eq(theirs.names()) {
            return Ok(vec![format!(
                "the columns are {}, and should be {}",
                theirs.names().join(", "),
                ours.names().join(", ")
            )]);
        }
        if ours != theirs {
            found.extend(
                (0..theirs.rows())
                    .filter_map(|row| difference(&ours, &theirs, row))
                    .take(MAX_DIFFERENCES - found.len()),
            );
        }
        rows += ours.rows();
        if found.len() == MAX_DIFFERENCES {
            found.push("and perhaps more".to_owned());
            return Ok(found);
        }
    }
    found.extend(
        (rows != stored.rows())
            .then(|| format!("there are {} rows, and should be {rows}", stored.rows())),
    );
    Ok(found)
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
