//! Rows of cells, as a spreadsheet saves them or a person types them.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::{Place, Problem, Source};

/// A row's separator is the first of these that it has. A comma may also be a decimal point.
pub(super) const SEPARATORS: [u8; 3] = *b";\t,";
pub(super) const ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub struct Row {
    /// The row's text, without its comment.
    pub place: Place,
    /// Counted from 1.
    pub line: usize,
    /// `None` if the row is one cell.
    pub separator: Option<char>,
    /// Trimmed and unquoted, without the empty ones at the end.
    pub cells: StringRecord,
}

/// The rows that have something in them, one to a line. A `#` starts a comment, unless it follows
/// a letter, as in the note C#. Excel's first line, `sep=;`, is passed over.
pub fn rows(source: &Arc<Source>) -> impl Iterator<Item = Result<Row, Problem>> {
    let lines = (1..).zip(source.text().lines()).filter(|&(_, text)| !is_separator_hint(text));
    lines.filter_map(|(line, text)| row(source, line, text).transpose())
}

fn row(source: &Arc<Source>, line: usize, text: &str) -> Result<Option<Row>, Problem> {
    let mut marks = text.match_indices('#').map(|(start, _)| start);
    let comment = marks.find(|&start| !text[..start].ends_with(char::is_alphabetic));
    let (content, comment) = text.split_at(comment.unwrap_or(text.len()));
    // An error such as `#N/A` looks like a comment, which would silently drop the rest of the row.
    if let Some(error) = ERRORS.iter().find(|&error| comment.starts_with(error)) {
        return Err(spreadsheet_error(&source.place_of(&comment[..error.len()]), error));
    }
    let content =
        content.trim_start().trim_end_matches(|c: char| c.is_whitespace() || c == ';' || c == ',');
    let place = source.place_of(content);
    let separator = SEPARATORS.into_iter().find(|separator| content.as_bytes().contains(separator));
    let mut cells = cells(content, separator.unwrap_or(b','))
        .map_err(|error| place.problem(error.to_string()))?;
    let empty_at_end = cells.iter().rev().take_while(|cell| cell.is_empty()).count();
    cells.truncate(cells.len() - empty_at_end);
    Ok((!cells.is_empty()).then(|| Row {
        place,
        line,
        separator: separator.map(char::from),
        cells,
    }))
}

fn cells(line: &str, separator: u8) -> csv::Result<StringRecord> {
    // Building a reader takes far longer than reading a line, and only quotes need one.
    if !line.contains('"') {
        return Ok(line.split(char::from(separator)).map(str::trim).collect());
    }
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).delimiter(separator).trim(Trim::All);
    builder.from_reader(line.as_bytes()).records().next().unwrap_or(Ok(StringRecord::new()))
}

pub(super) fn spreadsheet_error(place: &Place, error: &str) -> Problem {
    let problem = place.problem(format!("`{error}` is a spreadsheet's error"));
    problem.help("write the value that belongs there, or remove the row")
}

pub(super) fn is_separator_hint(line: &str) -> bool {
    line.trim_matches('"').strip_prefix("sep=").is_some_and(|rest| rest.chars().count() <= 1)
}

impl Row {
    /// The place of the last of `parts`, which are pieces of the row in order.
    pub fn place_of<'a>(&self, parts: impl IntoIterator<Item = &'a str>) -> Place {
        let text = self.place.text();
        let found = parts.into_iter().try_fold(0..0, |last, part| {
            let start = last.end + text[last.end..].find(part)?;
            Some(start..start + part.len())
        });
        found.map_or_else(|| self.place.clone(), |bytes| self.place.within(text, bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, Problem> {
        let source = Source::new("t", text);
        rows(&source).map(|row| Ok(Vec::from_iter(&row?.cells).join("|"))).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_cells() {
        for text in [
            "a b,C#,1\n2,,3",
            "# a title\n\"a b\", C# ,\"1\",\"\"\n,,\n\n2,,3 # last",
            "sep=;\na b;C#;1;;\n2;;3",
            "a b\tC#\t1\t\n\t\t\n2\t\t3",
        ] {
            assert_eq!(read(text).unwrap(), ["a b|C#|1", "2||3"], "{text}");
        }
        assert_eq!(read("1,5;\"x;y\"").unwrap(), ["1,5|x;y"]);
    }

    #[test]
    fn a_spreadsheets_error_is_no_comment() {
        assert!(read("1\n2,#N/A,3").unwrap_err().to_string().contains("t:2:3: `#N/A`"));
    }
}
