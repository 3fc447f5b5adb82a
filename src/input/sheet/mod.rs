//! A table with a header, whose cells may hold any text: a CSV or TSV file, or a workbook's sheet.

mod delimited;
mod header;
mod row;
mod workbook;

use std::path::Path;

pub use self::row::{CellKind, Row};
use self::row::{MAX_CELLS, too_many_cells};
use super::{Files, Problem, Source};

pub struct Sheet {
    pub header: Row,
    /// The rows below the header that have something in them.
    pub rows: Vec<Row>,
    /// The separator of a CSV or TSV file; `None` in a workbook.
    pub separator: Option<char>,
}

#[derive(Clone, Copy)]
enum FileType {
    Csv,
    Tsv,
    Xlsx,
    Ods,
    /// A spreadsheet that cannot be read.
    Other,
}

/// The file, its format and the sheet that a name such as `cards.xlsx#Spells` stands for.
fn parse_name(name: &str) -> Option<(&str, FileType, Option<&str>)> {
    let format = |file: &str| {
        Some(match Path::new(file).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => FileType::Csv,
            "tsv" => FileType::Tsv,
            "xlsx" | "xlsm" | "xltx" => FileType::Xlsx,
            "ods" => FileType::Ods,
            "xls" | "xlsb" | "xlt" | "numbers" | "fods" | "ots" | "sxc" | "gsheet" | "gnumeric" => {
                FileType::Other
            }
            _ => return None,
        })
    };
    let with_sheet = name.match_indices('#').find_map(|(at, _)| {
        let format = format(&name[..at])
            .filter(|format| !matches!(format, FileType::Csv | FileType::Tsv))?;
        Some((&name[..at], format, Some(&name[at + 1..])))
    });
    with_sheet.or_else(|| Some((name, format(name)?, None)))
}

impl Sheet {
    /// Whether `name` has a spreadsheet's extension, even of a type that cannot be read.
    pub fn is_named_by(name: &str) -> bool {
        parse_name(name).is_some()
    }

    /// A file with an unknown ending is read as CSV.
    pub fn read(files: &Files, name: &str) -> Result<Self, Problem> {
        let (file, format, tab) = parse_name(name).unwrap_or((name, FileType::Csv, None));
        let shown = files.path(file).display().to_string();
        let (rows, separator) = match format {
            FileType::Csv | FileType::Tsv => {
                let source = files.read(file, Source::read)?;
                let separator = match format {
                    FileType::Tsv => b'\t',
                    _ => delimited::separator(source.text()),
                };
                (delimited::rows(&source, separator)?, Some(char::from(separator)))
            }
            FileType::Xlsx => (workbook::xlsx(&shown, &files.read_binary(file)?, tab)?, None),
            FileType::Ods => (workbook::ods(&shown, &files.read_binary(file)?, tab)?, None),
            FileType::Other => {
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
