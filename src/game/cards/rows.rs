//! Refuses rows of a card list that are not cards: totals, units, headings and notes.

use itertools::Itertools;

use super::list::Cards;
use crate::game::value::Value;
use crate::input::Problem;
use crate::input::sheet::{Row, Sheet};

/// What people label a row of sums or averages with, in lower case.
const TOTALS: [&str; 22] = [
    "total",
    "totals",
    "sum",
    "sums",
    "subtotal",
    "grand total",
    "average",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "zwischensumme",
    "somme",
    "sous-total",
    "suma",
    "summa",
    "totaal",
    "totale",
    "итого",
    "合計",
    "合计",
    "总计",
    "합계",
];
/// The relative tolerance within which a cell counts as the sum of its column.
const TOLERANCE: f64 = 1e-9;

/// Refuses a row that has a cell in an unnamed column, or that repeats the header.
pub fn check_shape(sheet: &Sheet) -> Result<(), Problem> {
    sheet.rows.iter().try_for_each(|row| {
        if let Some((_, text)) =
            row.filled().find(|&(column, _)| sheet.header.text(column).is_empty())
        {
            let problem = row.place.problem(format!("`{text}` is in a column that has no name"));
            let quotes =
                sheet.separator.map_or("", |_| ", or put quotes around a cell that has a comma");
            return Err(problem.help(format!("name that column in the header{quotes}")));
        }
        if row.filled().count() > 1 && row.filled().eq(sheet.header.filled()) {
            return Err(row.place.problem("this row repeats the header").help("remove it"));
        }
        Ok(())
    })
}

/// Refuses a heading, a row of units or a total. `cards` has been read from `sheet`, row for row.
pub fn check_meaning(sheet: &Sheet, cards: &Cards) -> Result<(), Problem> {
    if let Some(row) = heading(sheet) {
        let problem = sheet.rows[row].place.problem("this row looks like a heading or a note");
        return Err(problem.help("remove it, or if it is a card, fill in more of its cells"));
    }
    if has_second_header(cards) {
        let problem =
            sheet.rows[0].place.problem("this row looks like the columns' units or types");
        return Err(problem.help("remove it, or if it is a card, move it down"));
    }
    if let Some(row) = total(cards) {
        let problem = sheet.rows[row].place.problem("this row looks like a total");
        return Err(problem.help("remove it, or if it is a card, give it a name and move it up"));
    }
    Ok(())
}

/// Finds a heading or a note: a row with only one cell, which is punctuated like a heading or set
/// apart by a blank row.
fn heading(sheet: &Sheet) -> Option<usize> {
    let is_lone = |row: &Row| row.filled().count() == 1;
    let full = sheet.rows.iter().filter(|row| !is_lone(row)).collect_vec();
    let is_always_filled =
        |&(column, _): &(usize, &str)| full.iter().all(|row| !row.text(column).is_empty());
    let needed = sheet.header.filled().filter(is_always_filled).count();
    let is_double_spaced = full.len() > 1 && full.iter().skip(1).all(|row| row.is_set_apart);
    let is_rule = |text: &str| text.len() > 2 && text.bytes().all(|mark| b"-=_*`".contains(&mark));
    let is_marked = |row: &Row| {
        row.is_set_apart && !is_double_spaced && needed > 1
            || row
                .filled()
                .any(|(_, text)| text.starts_with("# ") || text.ends_with(':') || is_rule(text))
    };
    sheet.rows.iter().position(|row| !full.is_empty() && is_lone(row) && is_marked(row))
}

/// Whether the first row holds units or types: it has no number and no card's name, and it has text
/// above a column of numbers.
fn has_second_header(cards: &Cards) -> bool {
    let [first, rest @ ..] = &cards.rows[..] else { return false };
    let is_number = |value: &Option<Value>| matches!(value, Some(Value::Number(_)));
    let is_type = |name: &str| ["string", "text", "str"].contains(&&*name.to_lowercase());
    let tops_numbers = |(column, value): (usize, &Option<Value>)| {
        let mut below = rest.iter().map(|row| &row[column]).filter(|value| value.is_some());
        value.is_some() && below.clone().count() > 1 && below.all(is_number)
    };
    first[cards.name_column()].as_ref().is_none_or(|name| name.text().is_some_and(is_type))
        && !first.iter().any(is_number)
        && first.iter().enumerate().any(tops_numbers)
}

/// Finds a row of totals. Two of three signs must agree: its label (or lack of one), its being
/// last, and its numbers being the sums of their columns.
fn total(cards: &Cards) -> Option<usize> {
    let Cards { header, rows, .. } = cards;
    let names = cards.name_column();
    let is_mostly_named = 2 * rows.iter().filter(|row| row[names].is_some()).count() >= rows.len();
    let numbers =
        |row: &[Option<Value>]| Vec::from_iter(row.iter().map(|value| value.as_ref()?.number()));
    let mut all = vec![0.0; header.len()];
    rows.iter().for_each(|row| add(&mut all, &numbers(row)));
    let mut above = vec![0.0; header.len()];
    rows.iter().enumerate().position(|(at, row)| {
        let numbers = numbers(row);
        let mut texts = row.iter().flatten().filter_map(Value::text);
        let label = texts.next().map(|text| text.trim_end_matches([':', ' ']).to_lowercase());
        let is_labelled = label.as_deref().is_some_and(|label| TOTALS.contains(&label));
        let is_hinted = label
            .as_deref()
            .is_some_and(|label| label.split(' ').any(|word| TOTALS.contains(&word)));
        let is_nameless = is_mostly_named && label.is_none() && row[names].is_none();
        let is_last = at + 1 == rows.len();
        // A total is the sum of the rows above it, or of all the other rows.
        let is_sum = |&(column, number): &(usize, f64)| {
            let is_near =
                |sum: f64| number != 0.0 && (sum - number).abs() <= TOLERANCE * number.abs();
            at > 1 && is_near(above[column]) || rows.len() > 2 && is_near(all[column] - number)
        };
        let own = numbers
            .iter()
            .enumerate()
            .filter_map(|(column, number)| Some((column, (*number)?)))
            .collect_vec();
        let sums = own.iter().filter(|own| is_sum(own)).map(|(_, sum)| sum.to_bits()).collect_vec();
        let is_all_sums = at > 2 && sums.len() == own.len() && sums.iter().unique().count() > 1;
        add(&mut above, &numbers);
        is_last && (is_labelled || is_nameless || is_all_sums)
            || (is_labelled || is_hinted || is_nameless) && !sums.is_empty()
    })
}

fn add(sums: &mut [f64], numbers: &[Option<f64>]) {
    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number.unwrap_or(0.0));
}
