//! The causes of TOML syntax errors, in a typist's terms.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::input::{Problem, Source};

pub fn explain(source: &Arc<Source>, error: &toml::de::Error) -> Problem {
    let place = source.place(error.span().unwrap_or(0..0));
    let cure = cause(place.whole_line(), error.message()).unwrap_or_else(|| {
        "each line is `key = value` or a `[table]` header; text goes in \"quotes\"".to_owned()
    });
    place.problem(format!("this is not valid TOML: {}", error.message())).help(cure)
}

fn cause(line: &str, message: &str) -> Option<String> {
    if message.contains("duplicate") {
        return Some(
            "a key or a table may be given only once; remove one, or merge the two".to_owned(),
        );
    }
    if message.contains("escape") || message.contains("unicode") {
        return Some(
            "a backslash starts an escape; write a path with / or in 'single quotes'".to_owned(),
        );
    }
    let bare = outside_strings(line);
    if let Some(quote) = bare.iter().find(|c| "“”‘’„«»「」".contains(**c)) {
        return Some(format!("`{quote}` is a curly quote; use a straight one, \""));
    }
    if let Some(odd) = bare.iter().find_map(|&c| look_alike(c)) {
        return Some(odd);
    }
    let decimal_comma =
        |three: &[char]| three[0].is_ascii_digit() && three[1] == ',' && three[2].is_ascii_digit();
    if bare.windows(3).any(decimal_comma) {
        return Some("a number has no comma: write decimals with a point (0.3) and thousands with `_` (10_000)".to_owned());
    }
    if bare.contains(&'%') {
        return Some("write a share as a fraction of 1: 0.05 for 5%".to_owned());
    }
    let bare_point = |two: &[char]| matches!(two, [' ' | '=' | '[' | '-', '.']);
    bare.windows(2)
        .any(bare_point)
        .then(|| "a decimal needs a digit before its point: 0.5".to_owned())
}

fn look_alike(c: char) -> Option<String> {
    let plain: String = match c {
        '−' | '–' | '—' => "-".to_owned(),
        _ => c.nfkc().collect(),
    };
    let kind = if matches!(c, '\u{3000}' | '\u{ff01}'..='\u{ff5e}') {
        "full-width"
    } else {
        "typographic"
    };
    let code = u32::from(c);
    match plain.as_str() {
        _ if c.is_ascii() || !plain.is_ascii() => None,
        " " => Some(format!("the line has a {kind} space (U+{code:04X}); type an ordinary one")),
        _ => Some(format!("`{c}` is a {kind} character; type `{plain}`")),
    }
}

/// The characters of a line that are in neither a string nor a comment.
fn outside_strings(line: &str) -> Vec<char> {
    let mut quote = None;
    let mut bare = Vec::new();
    for c in line.chars() {
        match (quote, c) {
            (None, '#') => break,
            (None, '"' | '\'') => quote = Some(c),
            (None, _) => bare.push(c),
            (Some(open), _) if open == c => quote = None,
            (Some(_), _) => {}
        }
    }
    bare
}
