//! The rows of one sheet of an .xlsx or .ods workbook.
//!
//! They are also written out as a text with a line for each row, so that a problem can quote a row
//! under the number that the spreadsheet gives it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{Data, Dimensions, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Xlsx};
use itertools::Itertools;
use zip::ZipArchive;

use super::row::{Cell, CellKind, MAX_READ_CELLS, Row, too_many_cells};
use crate::input::{Problem, Source, choose_from};

/// The limit on a workbook's XML once it is unpacked. Pictures do not count.
const MAX_MEBIBYTES: u64 = 128;
/// The most rows that spreadsheet programs allow.
const MAX_ROWS: u32 = 1 << 20;
const ODS_TABLE: &str = "urn:oasis:names:tc:opendocument:xmlns:table:1.0";

/// A row and a column, both from 0.
type Address = (u32, u32);

pub fn xlsx(file: &str, bytes: &[u8], tab: Option<&str>) -> Result<Vec<Row>, Problem> {
    unpack(file, bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable(file))?;
    let tabs = book.sheets_metadata().to_vec();
    let (tab, filled) = choose(file, &tabs, tab, |tab| {
        let mut cells = book.worksheet_cells_reader(tab).map_err(unreadable(file))?;
        let mut filled = FilledCells::default();
        while let Some(cell) = cells.next_cell_with_formula().map_err(unreadable(file))? {
            filled.add(file, cell.pos, &cell.value.into(), &cell.formula.unwrap_or_default())?;
        }
        Ok(filled)
    })?;
    filled.into_rows(file, &book.merge_cells_by_sheet_name(tab).map_err(unreadable(file))?)
}

pub fn ods(file: &str, bytes: &[u8], tab: Option<&str>) -> Result<Vec<Row>, Problem> {
    let mut archive = unpack(file, bytes)?;
    let mut book = Ods::new(Cursor::new(bytes)).map_err(unreadable(file))?;
    let tabs = book.sheets_metadata().to_vec();
    let (tab, filled) = choose(file, &tabs, tab, |tab| {
        let values = book.worksheet_range(tab).map_err(unreadable(file))?;
        let formulas = book.worksheet_formula(tab).map_err(unreadable(file))?;
        let absolute = |start: Option<Address>, row: usize, column: usize| {
            let (top, left) = start.unwrap_or_default();
            (top + row as u32, left + column as u32)
        };
        let mut filled = FilledCells::default();
        for (row, column, formula) in formulas.used_cells() {
            let at = absolute(formulas.start(), row, column);
            filled.add(file, at, values.get_value(at).unwrap_or(&Data::Empty), formula)?;
        }
        for (row, column, value) in values.used_cells() {
            filled.add(file, absolute(values.start(), row, column), value, "")?;
        }
        Ok(filled)
    })?;
    let content = archive.by_name("content.xml").map_err(unreadable(file))?;
    let content = io::read_to_string(content).map_err(unreadable(file))?;
    filled.into_rows(file, &ods_merges(&content, tab).map_err(unreadable(file))?)
}

fn unreadable<E: Display>(file: &str) -> impl Fn(E) -> Problem {
    move |error| {
        Problem::new(format!("`{file}` cannot be read as a workbook: {error}"))
            .help("open it in a spreadsheet program, and save it again with no password, or as CSV")
    }
}

/// Opens the workbook as a zip archive, and refuses it if it unpacks to too much.
fn unpack<'a>(file: &str, bytes: &'a [u8]) -> Result<ZipArchive<Cursor<&'a [u8]>>, Problem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable(file))?;
    let mut room = MAX_MEBIBYTES << 20;
    for number in 0..archive.len() {
        let part = archive.by_index(number).map_err(unreadable(file))?;
        if part.name_raw().ends_with(b".xml") {
            let size =
                io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(unreadable(file))?;
            room = room.checked_sub(size).ok_or_else(|| {
                Problem::new(format!(
                    "`{file}` is larger than {MAX_MEBIBYTES} MiB once it is unpacked"
                ))
                .help("copy the cards to a workbook of their own, or save their sheet as CSV")
            })?;
        }
    }
    Ok(archive)
}

/// The sheet that is `wanted`, or else the only visible one that could be a list.
fn choose<'a>(
    file: &str,
    tabs: &'a [calamine::Sheet],
    wanted: Option<&str>,
    mut read: impl FnMut(&str) -> Result<FilledCells, Problem>,
) -> Result<(&'a str, FilledCells), Problem> {
    let tabs = tabs.iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let names = tabs.map(|tab| &*tab.name).collect_vec();
        let name = names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
        let name = name.ok_or_else(|| {
            Problem::new(format!("`{file}` has no sheet `{wanted}`"))
                .help(choose_from(wanted, &names))
        })?;
        return Ok((name, read(name)?));
    }
    let (mut lists, mut notes) = (Vec::new(), Vec::new());
    for tab in tabs.filter(|tab| tab.visible == SheetVisible::Visible) {
        match read(&tab.name) {
            Ok(filled) if filled.rows.is_empty() => {}
            Ok(filled) if filled.is_prose() => notes.push(&*tab.name),
            _ => lists.push(&*tab.name),
        }
    }
    let names = if lists.is_empty() { notes } else { lists };
    match names[..] {
        [name] => Ok((name, read(name)?)),
        [] => Err(Problem::new(format!("`{file}` has no visible sheet with anything in it"))
            .help("write the columns' names in the first row, and a card in each after it")),
        [name, ..] => {
            let problem =
                Problem::new(format!("`{file}` has several sheets: {}", names.join(", ")));
            let file = Path::new(file).file_name().unwrap_or_default().display();
            Err(problem.help(format!("add the sheet to the file's name, as in `{file}#{name}`")))
        }
    }
}

/// The cells that have something in them.
#[derive(Default)]
struct FilledCells {
    rows: BTreeMap<u32, Vec<Cell>>,
    size: usize,
}

impl FilledCells {
    /// Whether the sheet holds only lines of text, as notes do, and is not a list of one column.
    fn is_prose(&self) -> bool {
        self.rows.values().all(|cells| {
            let only = cells.iter().filter(|cell| !cell.text.is_empty()).exactly_one();
            only.is_ok_and(|cell| !cell.text.eq_ignore_ascii_case("name"))
        })
    }

    fn add(&mut self, file: &str, at: Address, value: &Data, formula: &str) -> Result<(), Problem> {
        let of_kind = |kind: CellKind, text: String| Cell { text, kind };
        let cell = match value {
            // A formula that contains `""` may really have an empty result.
            Data::Empty if !formula.is_empty() && !formula.contains("\"\"") => {
                of_kind(CellKind::Formula, format!("={}", formula.trim_start_matches("of:=")))
            }
            Data::Float(number) => of_kind(CellKind::Number, as_shown(*number).to_string()),
            Data::DateTime(date) => of_kind(CellKind::Date, iso_8601(date)),
            Data::DateTimeIso(date) | Data::DurationIso(date) => {
                of_kind(CellKind::Date, date.clone())
            }
            Data::Error(error) => of_kind(CellKind::Error, error.to_string()),
            _ => Cell::new(&value.to_string().replace("\r\n", "\n")),
        };
        if cell.text.is_empty() { Ok(()) } else { self.put(file, at, cell) }
    }

    fn put(&mut self, file: &str, (row, column): Address, cell: Cell) -> Result<(), Problem> {
        let (cells, column) = (self.rows.entry(row).or_default(), column as usize);
        self.size += (column + 1).saturating_sub(cells.len());
        if self.size > MAX_READ_CELLS || row >= MAX_ROWS {
            return Err(too_many_cells()
                .help(format!("`{file}` passes that limit by row {}", u64::from(row) + 1)));
        }
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell;
        Ok(())
    }

    /// A cell that is merged down several rows counts in each of them.
    fn into_rows(mut self, file: &str, merges: &[Dimensions]) -> Result<Vec<Row>, Problem> {
        for &Dimensions { start: (top, left), end: (bottom, _) } in merges {
            let cell = self.rows.get(&top).and_then(|cells| cells.get(left as usize)).cloned();
            let Some(cell) = cell.filter(|cell| !cell.text.is_empty()) else { continue };
            let covered =
                self.rows.range(top..).map(|(&row, _)| row).take_while(|&row| row <= bottom);
            for row in covered.collect_vec() {
                self.put(file, (row, left), cell.clone())?;
            }
        }
        let banners = merges.iter().filter(|merge| merge.start.1 < merge.end.1);
        let banners = banners.map(|merge| merge.start.0).sorted().collect_vec();
        let (mut text, mut lines, mut last) = (String::new(), Vec::new(), 0);
        for (&row, cells) in &self.rows {
            text += &"\n".repeat((row - last) as usize);
            let start = text.len();
            text += &cells.iter().map(|cell| cell.text.replace('\n', " ")).join(" | ");
            lines.push((start..text.len(), row > last + 1 || banners.binary_search(&row).is_ok()));
            last = row;
        }
        let source = Source::new(file, text);
        let row = |(cells, (line, is_set_apart))| Row {
            place: source.place(line),
            cells,
            width: None,
            is_set_apart,
        };
        Ok(self.rows.into_values().zip(lines).map(row).collect())
    }
}

/// A number to the 15 digits that spreadsheets show, so that a formula's 2.9999999999999996 is 3.
fn as_shown(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

fn iso_8601(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let (date, time) =
        (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match moment.as_f64() {
        ..1.0 => time,
        days if days.fract() == 0.0 => date,
        _ => format!("{date}T{time}"),
    }
}

/// A sheet's merged cells, which calamine gives only for Excel's formats.
fn ods_merges(content: &str, tab: &str) -> Result<Vec<Dimensions>, roxmltree::Error> {
    let mut merges = Vec::new();
    if !content.contains("-spanned") {
        return Ok(merges);
    }
    let document = roxmltree::Document::parse(content)?;
    let number = |node: roxmltree::Node<'_, '_>, name: &str| {
        let number = node.attribute((ODS_TABLE, name)).and_then(|number| number.parse().ok());
        number.unwrap_or(1).clamp(1, MAX_ROWS)
    };
    let tables = document.descendants().filter(|node| {
        node.has_tag_name((ODS_TABLE, "table")) && node.attribute((ODS_TABLE, "name")) == Some(tab)
    });
    let rows = tables.flat_map(|table| table.descendants());
    let mut top = 0u32;
    for row in rows.filter(|node| node.has_tag_name((ODS_TABLE, "table-row"))) {
        let mut left = 0u32;
        for cell in row.children().filter(roxmltree::Node::is_element) {
            let [down, across] = ["number-rows-spanned", "number-columns-spanned"]
                .map(|name| number(cell, name) - 1);
            if down + across > 0 {
                merges.push(Dimensions::new(
                    (top, left),
                    (top.saturating_add(down), left.saturating_add(across)),
                ));
            }
            left = left.saturating_add(number(cell, "number-columns-repeated"));
        }
        top = top.saturating_add(number(row, "number-rows-repeated"));
    }
    Ok(merges)
}
