//! Parses a column of a card list. The meaning of `1,5` or `10%` depends on the column's other
//! cells.

use std::collections::HashSet;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::game::value::Value;
use crate::input::Problem;
use crate::input::sheet::{CellKind, Sheet};

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '￥', '₹', '₩', '₽'];
/// What spreadsheets put between thousands, besides commas and points.
const GROUP_MARKS: [char; 4] = ['\u{a0}', '\u{202f}', '\'', '’'];

/// How a cell reads when the rest of its column is ignored.
#[derive(Clone, Copy, PartialEq)]
enum CellForm {
    Empty,
    Flag(bool),
    Number {
        value: f64,
        unit: Unit,
        has_comma: bool,
    },
    /// Such as `1,500`.
    Thousands,
    /// Such as `1,2,2`.
    List,
    /// A number in a display format such as `(3)`, or a date or a formula that a spreadsheet made
    /// of one. Also `NaN`, which Luau's arithmetic would silently accept.
    Disguised,
    Text,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    None,
    Percent,
    Money,
}

/// The value of a column in each row, or `None` for an empty cell.
pub fn read(sheet: &Sheet, column: usize) -> Result<Vec<Option<Value>>, Problem> {
    let texts = || sheet.rows.iter().map(|row| row.text(column));
    // Where commas do not separate the cells, they are decimal points.
    let has_decimal_commas = matches!(sheet.separator, Some(';' | '\t'));
    let has_point_groups = match sheet.separator {
        Some(',') => false,
        Some('\t') => texts().any(|text| text.contains(',')),
        _ => true,
    };
    let forms =
        Vec::from_iter(sheet.rows.iter().map(
            |row| match row.cells.get(column).map(|cell| cell.kind) {
                Some(CellKind::Date) => CellForm::Disguised,
                kind => form(row.text(column), has_point_groups && kind != Some(CellKind::Number)),
            },
        ));
    let plain = Vec::from_iter(forms.iter().filter_map(|form| match *form {
        CellForm::Number { value, unit: Unit::None, has_comma }
            if has_decimal_commas || !has_comma =>
        {
            Some(value)
        }
        _ => None,
    }));
    let count = |test: fn(&CellForm) -> bool| forms.iter().filter(|form| test(form)).count();
    let is_numeric = !plain.is_empty()
        || count(|form| matches!(form, CellForm::Number { .. }))
            >= count(|form| *form == CellForm::Text);
    let has_lists = forms.contains(&CellForm::List);
    let has_other_commas =
        texts().zip(&forms).any(|(text, form)| *form == CellForm::Text && text.contains(','));
    let has_large_numbers = plain.iter().any(|value| value.abs() > 1.0);
    // `é` may be one character or two, which look the same. A column that has both keeps to one.
    let spellings = HashSet::<&str>::from_iter(texts());
    let as_text = |text: &str| {
        let composed = spellings.get(&*text.nfc().collect::<String>());
        Value::Text(composed.copied().unwrap_or(text).into())
    };

    let value = |text: &str, form: CellForm| {
        Ok(Some(match form {
            CellForm::Empty => return Ok(None),
            CellForm::Flag(flag) => Value::Flag(flag),
            _ if has_lists && text.contains(',') => as_text(text),
            CellForm::Thousands => {
                let cure = "write thousands with no mark, as 1500, or a decimal with fewer or more digits, as 1.5";
                return Err(("could be thousands or a decimal", cure));
            }
            CellForm::Number { has_comma: true, unit: Unit::None, .. }
                if sheet.separator == Some(',') && plain.is_empty() =>
            {
                as_text(text)
            }
            CellForm::Number { has_comma: true, unit: Unit::None, .. }
                if !has_decimal_commas || has_other_commas =>
            {
                let cure =
                    "write a decimal with a point, as 1.5, or a list with a space after each comma";
                return Err(("could be a decimal or a list", cure));
            }
            CellForm::Number { unit: Unit::Percent, .. } if has_large_numbers => {
                let cure =
                    "write all of the column's numbers with `%`, so that 10% is 0.1, or none";
                return Err(("is a percentage among plain numbers", cure));
            }
            CellForm::Number { value, .. } if is_numeric => Value::Number(value + 0.0),
            CellForm::Disguised if !plain.is_empty() => {
                let cure =
                    "write it like -3 or 1500.5, and clear the cell's format if it is a date";
                return Err(("stands among numbers, and is not a plain one", cure));
            }
            _ => as_text(text),
        }))
    };
    let values = sheet.rows.iter().zip(&forms).map(|(row, &form)| {
        value(row.text(column), form).map_err(|(fault, cure)| {
            let (text, name) = (row.text(column), sheet.header.text(column));
            row.place.problem(format!("`{text}` in the column `{name}` {fault}")).help(cure)
        })
    });
    values.try_collect()
}

/// Whether a text is a number, with a decimal point or a decimal comma.
pub fn is_number(text: &str) -> bool {
    matches!(form(text, false), CellForm::Number { unit: Unit::None, .. })
}

/// `has_point_groups` says whether a point may separate thousands.
fn form(text: &str, has_point_groups: bool) -> CellForm {
    if text.is_empty() {
        return CellForm::Empty;
    }
    if let Ok(flag) = text.to_ascii_lowercase().parse() {
        return CellForm::Flag(flag);
    }
    let text = String::from_iter(text.chars().map(as_ascii));
    let (digits, unit) = match text.strip_suffix('%') {
        Some(digits) => (digits.to_owned(), Unit::Percent),
        None if text.trim_start_matches('-').starts_with(CURRENCIES)
            || text.ends_with(CURRENCIES) =>
        {
            (text.replacen(CURRENCIES, "", 1), Unit::Money)
        }
        None => (text.clone(), Unit::None),
    };
    let digits = digits.trim();
    let point = (has_point_groups || digits.contains(',')).then_some('.');
    if GROUP_MARKS.into_iter().chain([',']).chain(point).any(|mark| has_thousands(digits, mark)) {
        return CellForm::Thousands;
    }
    // Moving the point in the text gives the number nearest to 0.07, where 7 / 100 may not.
    let exponent = if unit == Unit::Percent { "e-2" } else { "" };
    if let Some(value) = number(&(digits.replace(',', ".") + exponent)) {
        return CellForm::Number { value, unit, has_comma: digits.contains(',') };
    }
    let undressed = digits.trim_start_matches(['(', '\'']).trim_end_matches([')', '-']);
    if text.contains(',') && text.split(',').all(|item| number(item.trim()).is_some()) {
        CellForm::List
    } else if number(&undressed.replace(',', ".")).is_some()
        || has_thousands(digits, ' ')
        || text.starts_with('=') && text.len() > 1
        || text.parse().is_ok_and(f64::is_nan)
    {
        CellForm::Disguised
    } else {
        CellForm::Text
    }
}

fn number(digits: &str) -> Option<f64> {
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Maps any dash to a minus sign, and the full-width forms of East Asian keyboards to ASCII.
fn as_ascii(c: char) -> char {
    match c {
        '‐'..='―' | '−' => '-',
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        _ => c,
    }
}

/// Whether `mark` separates thousands in `text`, as the comma does in `1,500` and `12,000.50`.
fn has_thousands(text: &str, mark: char) -> bool {
    let is_digits = |text: &str| text.bytes().all(|digit| digit.is_ascii_digit());
    let is_point = |c: char| c != mark && matches!(c, '.' | ',');
    let (whole, decimals) = text.split_once(is_point).unwrap_or((text, ""));
    whole.trim_start_matches('-').split_once(mark).is_some_and(|(first, rest)| {
        matches!(first.parse(), Ok(1..=999u16))
            && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
            && is_digits(decimals)
    })
}
