//! Which row of a sheet names its columns. Comments and titles may stand above it.

use super::row::Row;
use crate::input::Problem;

/// The most rows of titles that may stand above the header.
const MAX_TITLES: usize = 20;

/// The number of rows above the header.
pub fn position(rows: &[Row]) -> Result<usize, Problem> {
    let comments = rows.iter().take_while(|row| row.is_comment()).count();
    if let Some([last, next, ..]) = comments.checked_sub(1).map(|last| &rows[last..])
        && is_header_and_no_comment(last, next)?
    {
        return Ok(comments - 1);
    }
    let rows = &rows[comments..];
    Ok(comments
        + match rows.iter().position(Row::is_wide).filter(|&first| has_columns(rows, first)) {
            Some(first) => first + wide_titles(&rows[first..]),
            None => titles_of_one_column(rows),
        })
}

/// Whether `row` is the header although it starts like a comment, as the heading `# of copies`
/// does.
fn is_header_and_no_comment(row: &Row, next: &Row) -> Result<bool, Problem> {
    if next.has_name() || !row.is_wide() {
        return Ok(false);
    }
    if row.has_name() || next.has_number() {
        return Ok(true);
    }
    if row.width != next.width {
        return Ok(false);
    }
    Err(row
        .place
        .problem(format!("the row that starts `{}` could be the header or a comment", row.text(0)))
        .help("if it is the header, put quotes around its first cell; if not, remove it"))
}

/// Whether the first wide row is a header or a title, and not a card with a comma in a list of one
/// column.
fn has_columns(rows: &[Row], first_wide: usize) -> bool {
    let (above, rest) = rows.split_at(first_wide);
    above.is_empty()
        || rest[0].has_name()
        || !above.iter().any(Row::has_name) && is_true_of_most(rest, |row| row.width != Some(1))
}

/// The rows to pass over where a title has several cells, as in `My cards,version 2`. Only a list
/// with numbers in it shows where its cards begin.
fn wide_titles(rows: &[Row]) -> usize {
    let is_header = |at: usize| {
        let (above, row, below) = (&rows[..at], &rows[at], &rows[at + 1..]);
        let overflows =
            |card: &Row| card.filled().any(|(column, _)| above[0].text(column).is_empty());
        let is_widest = above.iter().all(|title| title.filled().count() < row.filled().count());
        !row.has_number()
            && below.iter().any(Row::has_number)
            && (at == 1 && row.has_name() || is_widest && is_true_of_most(below, overflows))
    };
    let mut candidates = 1..rows.len().min(MAX_TITLES);
    if rows[0].has_name() { 0 } else { candidates.find(|&at| is_header(at)).unwrap_or(0) }
}

/// In one column, only the heading `name` tells a title from a header.
fn titles_of_one_column(rows: &[Row]) -> usize {
    let named = rows.iter().take(MAX_TITLES).position(Row::has_name);
    named.filter(|&at| at == 1 || rows[at].is_set_apart).unwrap_or(0)
}

fn is_true_of_most(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

impl Row {
    fn is_comment(&self) -> bool {
        self.width.is_some() && self.place.text().starts_with("# ")
    }

    fn is_wide(&self) -> bool {
        self.filled().nth(1).is_some()
    }

    /// Whether the row has the heading `name`, as most card lists do.
    fn has_name(&self) -> bool {
        self.filled().any(|(_, text)| text.trim_start_matches("# ").eq_ignore_ascii_case("name"))
    }

    fn has_number(&self) -> bool {
        self.filled().any(|(_, text)| text.replace(',', ".").parse().is_ok_and(f64::is_finite))
    }
}
