//! One line of a file of sequences, cut at its separators.

use std::sync::Arc;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::input::{Problem, Source, spreadsheet};

const SEPARATORS: &str = ",;、。・·/|→>-–—.\"";
/// What stands between a spreadsheet's cells. The first that a line has is the one.
const BETWEEN_CELLS: [char; 3] = [';', '\t', ','];

pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// At first what stands between the separators, and once the line is split its symbols.
    pub tokens: Vec<String>,
}

impl<'a> Line<'a> {
    pub fn read(source: &Arc<Source>, number: usize, text: &'a str) -> Result<Self, Problem> {
        let refuse = |fault: &str, cure: &str| Err(source.place_of(text).problem(fault).help(cure));
        if let Some(error) = spreadsheet::error_at(&text[without_comment(text).len()..]) {
            return refuse(
                &format!("`{error}` is a spreadsheet's error, not a symbol"),
                "write the symbol that came, or remove the line",
            );
        }
        let folded = fold(text);
        let content = without_comment(&folded);
        let cells = cells(content);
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
        if is_numbered(content) || tokens.iter().any(|token| token.contains([':', ')', '='])) {
            return refuse(
                "this line starts with a label, which could be taken for a symbol",
                "remove it, or put it at the end after `#`",
            );
        }
        Ok(Self { number, text, tokens })
    }
}

/// Full-width characters become ordinary ones, and letter case is dropped.
pub fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// A `#` straight after a letter is part of its name, as in the note C#.
fn without_comment(line: &str) -> &str {
    let mut starts = line.match_indices('#').map(|(start, _)| start);
    &line[..starts
        .find(|&start| !line[..start].ends_with(char::is_alphabetic))
        .unwrap_or(line.len())]
}

/// Empty cells are kept, but for those at the end. With no cells, it gives the words.
fn cells(line: &str) -> Vec<&str> {
    let line = line
        .trim_start()
        .trim_end_matches(|c: char| c.is_whitespace() || BETWEEN_CELLS.contains(&c));
    match BETWEEN_CELLS.into_iter().find(|&separator| line.contains(separator)) {
        Some(separator) => {
            line.split(separator).map(|cell| cell.trim().trim_matches('"')).collect_vec()
        }
        None => line.split_whitespace().collect_vec(),
    }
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
