//! Reads a card list from a sheet.

use std::sync::Arc;

use itertools::Itertools;

use super::list::{Cards, column_key};
use super::slips::slips;
use super::{rows, values};
use crate::input::sheet::{CellKind, Row, Sheet};
use crate::input::{Files, Problem};

fn read_header(row: &Row) -> Result<Vec<String>, Problem> {
    let refuse = |fault: String, cure: &str| Err(row.place.problem(fault).help(cure));
    // A heading may be wrapped over two lines, and some programs write the header as a comment.
    let tidy = |name: &str| match name.strip_prefix("# ") {
        Some(rest) if rest.eq_ignore_ascii_case("name") => rest.to_owned(),
        _ => name.split_whitespace().join(" "),
    };
    let names = row.filled().map(|(_, name)| tidy(name)).collect_vec();
    if let Some(name) = names.iter().find(|name| values::is_number(name)) {
        let cure = "add a first row with the columns' names, such as `name,cost`";
        return refuse(format!("a column is named by the number {name}"), cure);
    }
    if let Ok((_, only)) = row.filled().exactly_one()
        && (only.contains([',', ';', '\t', '|']) || only.contains("  "))
    {
        let cure = "put a comma between each two columns, or a tab in a .tsv file, and no quotes around a whole row";
        return refuse(format!("the header `{only}` is a single cell"), cure);
    }
    if let Some(second) = names.iter().duplicates_by(|name| column_key(name)).next() {
        let first = names.iter().find(|name| column_key(name) == column_key(second));
        let fault =
            format!("two columns are named alike: `{}` and `{second}`", first.unwrap_or(second));
        return refuse(fault, "rename one; capitals, spaces and `_` do not tell names apart");
    }
    Ok(names)
}

impl Cards {
    /// The list in one of an experiment's files, which is read once.
    pub fn open(files: &Files, file: &str) -> Result<Arc<Self>, Problem> {
        files.once(file, || {
            let sheet = Sheet::read(files, file)?;
            Self::read(&sheet).inspect(|cards| files.warn(slips(cards, &sheet.header.place)))
        })
    }

    pub fn read(sheet: &Sheet) -> Result<Self, Problem> {
        let header = read_header(&sheet.header)?;
        rows::check_shape(sheet)?;
        let mut rows = vec![Vec::new(); sheet.rows.len()];
        let mut first_dates = Vec::new();
        for (column, _) in sheet.header.filled() {
            let values = values::read(sheet, column)?;
            rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
            let has_date =
                |row: &&Row| row.cells.get(column).is_some_and(|cell| cell.kind == CellKind::Date);
            first_dates.push(sheet.rows.iter().find(has_date).map(|row| row.place.clone()));
        }
        let places = sheet.rows.iter().map(|row| row.place.clone()).collect();
        let rows = rows.into_iter().map_into().collect();
        let cards = Self { header, rows, places, first_dates };
        rows::check_meaning(sheet, &cards)?;
        Ok(cards)
    }
}
