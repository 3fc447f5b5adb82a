//! A list of cards, or of anything else, from a spreadsheet.

use std::sync::Arc;

use itertools::Itertools;

use crate::game::Value;
use crate::game::digits::counted;
use crate::input::table::{self, Row};
use crate::input::{Problem, Source};

/// Every game gets a copy of its own.
const MAX_CELLS: usize = 200_000;

pub struct Cards {
    pub header: Vec<String>,
    /// `None` for an empty cell.
    pub rows: Vec<Vec<Option<Value>>>,
}

impl Cards {
    pub fn read(source: &Arc<Source>) -> Result<Self, Problem> {
        let mut rows = table::with_header(source);
        let Some(first) = rows.next().transpose()? else {
            let problem = source.place(0..0).problem("this file has no rows");
            return Err(problem
                .help("write the columns' names in the first row, and a card in each after it"));
        };
        let header = Vec::from_iter(first.cells.iter().map(str::to_owned));
        if let Some(name) =
            header.iter().find(|name| matches!(cell(name, &first), Some(Value::Number(_))))
        {
            let problem = first.place.problem(format!("a column is named by the number {name}"));
            return Err(
                problem.help("add a first row with the columns' names, such as `name,cost`")
            );
        }
        if let Some(name) = header.iter().filter(|name| !name.is_empty()).duplicates().next() {
            return Err(first
                .place
                .problem(format!("two columns are named `{name}`"))
                .help("rename one"));
        }
        let read = |(number, row): (usize, Result<Row, Problem>)| {
            let row = row?;
            if number * header.len() > MAX_CELLS {
                let problem = row.place.problem(format!(
                    "the file has more than {}",
                    counted(MAX_CELLS as u64, "cell")
                ));
                return Err(
                    problem.help("give each kind of card one row, with a column for its copies")
                );
            }
            let is_named = |column: usize| header.get(column).is_some_and(|name| !name.is_empty());
            if let Some((_, text)) = row
                .cells
                .iter()
                .enumerate()
                .find(|&(column, text)| !text.is_empty() && !is_named(column))
            {
                let problem =
                    row.place.problem(format!("`{text}` is in a column that has no name"));
                return Err(problem.help(
                    "name that column in the header, or put quotes around a cell that has a comma",
                ));
            }
            if let Some(text) = row.cells.iter().find(|text| may_be_thousands(text, &row)) {
                let problem =
                    row.place.problem(format!("`{text}` could be thousands or a decimal"));
                return Err(problem.help("write thousands with no mark, as 1500, or a decimal with fewer or more digits, as 1.5"));
            }
            Ok(row.cells.iter().map(|text| cell(text, &row)).collect())
        };
        let mut last = None;
        let rows = rows.inspect(|row| {
            last = row.as_ref().ok().map(|row| (row.place.clone(), row.cells[0].to_lowercase()))
        });
        let rows = (1..).zip(rows).map(read).try_collect()?;
        if let Some((place, _)) = last
            .filter(|(_, name)| ["total", "totals", "sum"].contains(&name.trim_end_matches(':')))
        {
            return Err(place
                .problem("the last row looks like a total")
                .help("remove it, or if it is a card, move it up"));
        }
        Ok(Self { header, rows })
    }
}

/// `1,500` anywhere, and `1.500` from a spreadsheet whose decimal point is a comma.
fn may_be_thousands(text: &str, row: &Row) -> bool {
    let marks: &[char] = if row.separator == Some(';') { &[',', '.'] } else { &[','] };
    text.trim_start_matches('-').split_once(marks).is_some_and(|(first, rest)| {
        let is_group =
            |digits: &str| digits.len() == 3 && digits.bytes().all(|digit| digit.is_ascii_digit());
        matches!(first.parse(), Ok(1..=999u16)) && rest.split(marks).all(is_group)
    })
}

fn cell(text: &str, row: &Row) -> Option<Value> {
    // Where commas do not separate the cells, they are decimal points.
    let digits = if row.separator == Some(',') { text.into() } else { text.replace(',', ".") };
    Some(match (digits.replace('−', "-").parse::<f64>(), text.to_ascii_lowercase().parse()) {
        _ if text.is_empty() => return None,
        (Ok(number), _) if number.is_finite() => Value::Number(number + 0.0),
        (_, Ok(flag)) => Value::Flag(flag),
        _ => Value::Text(text.into()),
    })
}
