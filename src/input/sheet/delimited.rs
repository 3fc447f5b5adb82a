//! The rows of a text whose cells are separated by commas, semicolons or tabs.

use std::sync::Arc;

use csv::{Reader, ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::row::{Cell, MAX_READ_CELLS, Row, too_many_cells};
use crate::input::table::{SEPARATORS, is_separator_hint};
use crate::input::{Problem, Source};

const ROWS_TO_JUDGE: usize = 1000;

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// The separator that splits the most rows, or a comma if none splits any.
pub fn separator(text: &str) -> u8 {
    let split_rows = |separator: u8| {
        let records = reader(text, separator).into_records().flatten().take(ROWS_TO_JUDGE);
        records.filter(|cells| cells.len() > 1 && !cells[0].starts_with("# ")).count()
    };
    let counted = SEPARATORS.into_iter().rev().map(|separator| (split_rows(separator), separator));
    counted
        .filter(|&(rows, _)| rows > 0)
        .max_by_key(|&(rows, _)| rows)
        .map_or(b',', |(_, separator)| separator)
}

pub fn rows(source: &Arc<Source>, separator: u8) -> Result<Vec<Row>, Problem> {
    let (mut reader, mut record) = (reader(source.text(), separator), StringRecord::new());
    let (mut rows, mut start, mut read_cells, mut follows_gap) = (Vec::new(), 0, 0, false);
    // Text in memory, with rows of any length, leaves the reader nothing to fail on.
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let with_gap = &source.text()[std::mem::replace(&mut start, end)..end];
        let written = with_gap.trim_matches('\n');
        if written.contains('\n') || !written.starts_with("# ") {
            check_quotes(source, written, separator.into())?;
        }
        let mut cells = record.iter().map(Cell::new).collect_vec();
        cells.truncate(
            cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1),
        );
        cells.shrink_to_fit();
        if cells.is_empty() || is_separator_hint(written.trim_end()) {
            follows_gap = true;
            continue;
        }
        let place = source.place_of(written);
        read_cells += cells.len();
        if read_cells > MAX_READ_CELLS {
            return Err(too_many_cells().at(&place));
        }
        let is_set_apart = std::mem::take(&mut follows_gap) || with_gap.starts_with('\n');
        rows.push(Row { place, cells, width: Some(record.len()), is_set_apart });
    }
    Ok(rows)
}

/// Refuses the quotes that RFC 4180 forbids and that would join or split cells. The `csv` crate has
/// no strict mode, and reads them in silence.
fn check_quotes(source: &Arc<Source>, record: &str, separator: char) -> Result<(), Problem> {
    let mut rest = Some(record);
    while let Some(padded) = rest {
        let cell = padded.trim_start_matches(' ');
        let mut after = cell;
        if let Some(inside) = cell.strip_prefix('"') {
            let place = source.place_of(&cell[..1]);
            let unclosed = || {
                let cure = "end the cell with a quote too; a quote within a cell is written twice";
                place.problem("this quote is not closed at the end of its cell").help(cure)
            };
            let length = closing_quote(inside).ok_or_else(unclosed)?;
            let quoted = &inside[..length];
            after = inside[length + 1..].trim_start_matches(' ');
            let ends_cell = after.is_empty() || after.starts_with(separator);
            if (!ends_cell && quoted.contains([separator, '\n']))
                || (quoted.contains('\n') && is_several_rows(record, separator))
            {
                return Err(unclosed());
            }
            if ends_cell && cell.len() < padded.len() {
                let problem = place.problem("a space before this quote makes it part of the cell");
                return Err(problem.help("remove the space"));
            }
        }
        rest = after.split_once(separator).map(|(_, rest)| rest);
    }
    Ok(())
}

/// The position of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices('"').map(|(at, _)| at).peekable();
    loop {
        let at = quotes.next()?;
        if quotes.next_if_eq(&(at + 1)).is_none() {
            return Some(at);
        }
    }
}

/// Whether a record's lines are rows that two stray quotes have joined: they are equally wide, and
/// all have a number in the same column.
fn is_several_rows(record: &str, separator: char) -> bool {
    let lines = record.lines().map(|line| line.split(separator).collect_vec()).collect_vec();
    let is_numeric =
        |column: usize| lines.iter().all(|cells| cells[column].trim().parse::<f64>().is_ok());
    lines.iter().map(Vec::len).all_equal() && (0..lines[0].len()).any(is_numeric)
}
