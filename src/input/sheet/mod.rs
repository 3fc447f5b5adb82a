//! A table with a header, whose cells may hold any text: a CSV or TSV file, or a workbook's sheet.

mod delimited;
mod header;
mod workbook;

use std::path::Path;

use itertools::Itertools;

use super::table::{ERRORS, spreadsheet_error};
use super::{Files, Place, Problem, Source};

pub const MAX_CELLS: usize = 200_000;
/// The cells that are read before the header is known, with titles and the gaps between columns.
const MAX_READ_CELLS: usize = 4 * MAX_CELLS;

pub struct Sheet {
    pub header: Row,
    /// The rows below the header that have something in them.
    pub rows: Vec<Row>,
    /// `None` in a workbook.
    pub separator: Option<char>,
}

pub struct Row {
    pub place: Place,
    /// Without the empty ones at the end.
    pub cells: Vec<Cell>,
    /// The number of cells as they were written. `None` in a workbook, whose rows have no end.
    width: Option<usize>,
    /// Whether it follows an empty row, or is merged across columns, as a heading would be.
    pub is_set_apart: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// Trimmed. A workbook's numbers are written as Rust writes them, and its dates as in ISO 8601.
    pub text: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    /// What a workbook holds as a number, and not as text that looks like one.
    Number,
    /// A workbook's date or time.
    Date,
    /// Such as `#REF!`.
    Error,
    /// A formula that was saved without its result.
    Formula,
}

#[derive(Clone, Copy)]
enum Format {
    Csv,
    Tsv,
    Xlsx,
    Ods,
    /// A spreadsheet that cannot be read.
    Other,
}

/// The file, its format and the sheet that a name such as `cards.xlsx#Spells` stands for.
fn parse_name(name: &str) -> Option<(&str, Format, Option<&str>)> {
    let format = |file: &str| {
        Some(match Path::new(file).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Format::Csv,
            "tsv" => Format::Tsv,
            "xlsx" | "xlsm" | "xltx" => Format::Xlsx,
            "ods" => Format::Ods,
            "xls" | "xlsb" | "xlt" | "numbers" | "fods" | "ots" | "sxc" | "gsheet" | "gnumeric" => {
                Format::Other
            }
            _ => return None,
        })
    };
    let with_sheet = name.match_indices('#').find_map(|(at, _)| {
        let format =
            format(&name[..at]).filter(|format| !matches!(format, Format::Csv | Format::Tsv))?;
        Some((&name[..at], format, Some(&name[at + 1..])))
    });
    with_sheet.or_else(|| Some((name, format(name)?, None)))
}

impl Sheet {
    /// Whether `name` ends as a spreadsheet's does, be it one that can be read or not.
    pub fn is_named_by(name: &str) -> bool {
        parse_name(name).is_some()
    }

    /// A file with an unknown ending is read as CSV.
    pub fn read(files: &Files, name: &str) -> Result<Self, Problem> {
        let (file, format, tab) = parse_name(name).unwrap_or((name, Format::Csv, None));
        let shown = files.path(file).display().to_string();
        let (rows, separator) = match format {
            Format::Csv | Format::Tsv => {
                let source = files.read(file, Source::read)?;
                let separator = match format {
                    Format::Tsv => b'\t',
                    _ => delimited::separator(source.text()),
                };
                (delimited::rows(&source, separator)?, Some(char::from(separator)))
            }
            Format::Xlsx => (workbook::xlsx(&shown, &files.read_binary(file)?, tab)?, None),
            Format::Ods => (workbook::ods(&shown, &files.read_binary(file)?, tab)?, None),
            Format::Other => {
                let problem =
                    Problem::new(format!("`{shown}` is a kind of spreadsheet that cannot be read"));
                return Err(
                    problem.help("save or export it as .xlsx, .ods or .csv, and name that file")
                );
            }
        };
        let titles = header::position(&rows)?;
        let mut rows = rows.into_iter().skip(titles);
        let header = rows.next().ok_or_else(|| {
            Problem::new(format!("`{shown}` has no rows"))
                .help("write the columns' names in the first row, and a card in each after it")
        })?;
        let sheet = Self { header, rows: rows.collect(), separator };
        std::iter::once(&sheet.header).chain(&sheet.rows).try_for_each(Row::check_results)?;
        match sheet.rows.get(MAX_CELLS / sheet.header.filled().count()) {
            Some(row) => Err(too_many_cells().at(&row.place)),
            None => Ok(sheet),
        }
    }
}

fn too_many_cells() -> Problem {
    let problem = Problem::new(format!("the list has more than {},000 cells", MAX_CELLS / 1000));
    problem.help("give each kind of card one row, with a column for its copies")
}

impl Row {
    /// The text in a column, which is empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The cells that are not empty, each with its column.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.cells.iter().map(|cell| &*cell.text).enumerate().filter(|(_, text)| !text.is_empty())
    }

    fn check_results(&self) -> Result<(), Problem> {
        self.cells.iter().try_for_each(|Cell { text, kind }| match kind {
            Kind::Error => Err(spreadsheet_error(&self.place, text)),
            Kind::Formula => Err(self
                .place
                .problem(format!("the formula `{text}` was saved without its result"))
                .help("open the workbook in a spreadsheet program, and save it again")),
            Kind::Plain | Kind::Number | Kind::Date => Ok(()),
        })
    }
}

impl Cell {
    fn new(text: &str) -> Self {
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
        Self { text: text.to_owned(), kind: if is_error(text) { Kind::Error } else { Kind::Plain } }
    }
}

/// Such as `#REF!` in any language, LibreOffice's `Err:502`, or the `#####` of too narrow a column.
fn is_error(text: &str) -> bool {
    let is_code = |code: &str| code.len() == 3 && code.parse::<u16>().is_ok();
    let is_shouted = |word: &str| {
        word.ends_with(['!', '?'])
            && word.contains(char::is_uppercase)
            && !word.contains(|c: char| c.is_lowercase() || c == ' ')
    };
    ERRORS.iter().chain(&["#NV", "#N/B", "#N/D", "#Н/Д"]).contains(&text)
        || text.strip_prefix("Err:").is_some_and(is_code)
        || text.strip_prefix('#').is_some_and(is_shouted)
        || (text.len() >= 5 && text.bytes().all(|byte| byte == b'#'))
}
