//! One line of a file of sequences, cut at its separators.

use unicode_normalization::UnicodeNormalization;

use crate::input::table::Row;
use crate::input::{Place, Problem};

const SEPARATORS: &str = ",;、。・·/|→>-–—.\"";

pub struct InputLine {
    pub number: usize,
    pub place: Place,
    /// The text between the separators at first, and the symbols once the line has been split.
    pub tokens: Vec<String>,
}

impl InputLine {
    pub fn read(row: Row) -> Result<Self, Problem> {
        let refuse = |fault: &str, cure: &str| Err(row.place.problem(fault).help(cure));
        let folded: Vec<String> = row.cells.iter().map(fold).collect();
        let cells: Vec<&str> = match &folded[..] {
            [only] => only.split_whitespace().collect(),
            _ => folded.iter().map(String::as_str).collect(),
        };
        if cells.contains(&"") {
            return refuse(
                "this line has an empty cell, so it is not known which symbols were neighbours",
                "fill it in, or put the parts on lines of their own",
            );
        }
        let mut tokens = Vec::new();
        for &cell in &cells {
            let cell = match decimal_parts(cell).filter(|_| cells.len() > 1) {
                Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
                Some(_) => {
                    return refuse(
                        &format!("`{cell}` is ambiguous: it could be one symbol, or two"),
                        "use one kind of separator, and write no symbol as a fraction",
                    );
                }
                None => cell,
            };
            let parts = cell.split(|c: char| c.is_whitespace() || SEPARATORS.contains(c));
            tokens.extend(parts.filter(|part| !part.is_empty()).map(str::to_owned));
        }
        if is_numbered(&fold(row.place.text()))
            || tokens.iter().any(|token| token.contains([':', ')', '=']))
        {
            return refuse(
                "this line starts with a label, which could be taken for a symbol",
                "remove it, or put it at the end after `#`",
            );
        }
        Ok(Self { number: row.line, place: row.place, tokens })
    }
}

/// Full-width characters become ordinary ones, and letter case is dropped.
pub fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// The digits before and after a decimal point or comma.
fn decimal_parts(cell: &str) -> Option<(&str, &str)> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    cell.split_once(['.', ',']).filter(|&(whole, fraction)| is_digits(whole) && is_digits(fraction))
}

/// Such as `2. …`.
fn is_numbered(line: &str) -> bool {
    let after_number = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    after_number.strip_prefix(". ").is_some_and(|rest| !rest.contains(". "))
}
