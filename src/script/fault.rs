//! Turns Luau's errors into problems that name a line, in words that need no programming
//! experience.

use std::sync::Arc;

use itertools::Itertools;

use super::garbage::MAX_MEBIBYTES;
use crate::input::{Place, Problem, Source};

pub const OUT_OF_MEMORY: &[u8] = b"not enough memory";

/// The place of a line, counted from 1. A number past the end gives the last line.
pub fn line_place(source: &Arc<Source>, line: usize) -> Place {
    let mut lines = source.text().lines();
    let text = lines.clone().nth(line.saturating_sub(1)).or_else(|| lines.next_back());
    text.map_or_else(|| source.place(0..0), |text| source.place_of(text.trim()))
}

pub fn at_line(problem: Problem, source: &Arc<Source>, line: Option<usize>) -> Problem {
    line.map(|line| line_place(source, line)).iter().fold(problem, Problem::at)
}

pub fn out_of_memory() -> Problem {
    Problem::new(format!("the script needs more than {MAX_MEBIBYTES} MiB of memory"))
        .help("look for a list or a text that grows without end")
}

/// Whether a Luau error was raised by a write to a frozen table.
pub fn is_about_frozen_table(message: &str) -> bool {
    message.contains("modify a readonly table") || message.contains("table is already frozen")
}

/// The identifiers, keywords and numbers in some code, without its line comments.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().map(|line| line.split("--").next().unwrap_or(line));
    lines
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|word| !word.is_empty())
}

/// The source after `word`, which must be a slice of it.
fn after<'a>(source: &'a Source, word: &str) -> &'a str {
    &source.text()[word.as_ptr().addr() + word.len() - source.text().as_ptr().addr()..]
}

/// Guesses where a nested field is written, since Luau keeps no positions for fields. Each name of
/// `path` is sought after the one before, and the last one found gives the place.
pub fn place_of(source: &Arc<Source>, path: &[&str]) -> Place {
    let (mut rest, mut found) = (source.text(), None);
    for name in path {
        let mut named = words(rest).filter(|word| word == name).peekable();
        let first = named.peek().copied();
        let is_defined = |word: &&str| after(source, word).trim_start().starts_with(['=', '(']);
        let Some(word) = named.find(is_defined).or(first) else { break };
        (rest, found) = (after(source, word), Some(word));
    }
    found.map_or_else(|| line_place(source, 1), |word| source.place_of(word))
}

/// The last line that assigns to a variable, or failing that the last that mentions it.
pub fn line_assigning(source: &Arc<Source>, variable: &[u8]) -> Option<usize> {
    let is_assigned = |word: &&str| {
        let rest = after(source, word)
            .trim_start()
            .trim_start_matches(['+', '-', '*', '/', '%', '^', '.']);
        rest.starts_with('=') && !rest.starts_with("==")
    };
    let uses = || words(source.text()).filter(|word| word.as_bytes() == variable);
    Some(source.place_of(uses().filter(is_assigned).last().or_else(|| uses().last())?).line())
}

/// Splits `script:4: message` into the line and the message. A line of the prelude is dropped.
fn split_line(message: &str) -> (Option<usize>, &str) {
    let (chunk, rest) = ["script:", "prelude:", ":", ""]
        .into_iter()
        .find_map(|chunk| Some((chunk, message.strip_prefix(chunk)?)))
        .unwrap_or_default();
    match rest.split_once(": ").map(|(line, rest)| (line.parse().ok(), rest)) {
        Some((Some(line), rest)) => ((chunk != "prelude:").then_some(line), rest),
        _ => (None, message),
    }
}

pub fn syntax(message: &str, source: &Arc<Source>) -> Problem {
    let (line, message) = split_line(message);
    let cure = if message.contains("'end'") {
        "each `if`, `for`, `while` and `function` needs its own `end`"
    } else if message.contains("'then'") {
        "write `if a == b then`, with two equals signs to compare"
    } else if message.contains("'}'") {
        "put a comma between the entries of a table, and `}` after the last"
    } else {
        "something is missing or out of place on this line, or at the end of the one before"
    };
    at_line(
        Problem::new(format!("this is not Luau: {message}")).help(cure),
        source,
        line.or(Some(1)),
    )
}

/// Explains a run-time error. `line` is used if the message names no line of the script.
pub fn runtime(message: &str, source: &Arc<Source>, line: Option<usize>) -> Problem {
    let (named, message) = split_line(message);
    let line = named.or(line);
    let says = |part: &str| message.contains(part);
    let problem = if message.as_bytes() == OUT_OF_MEMORY {
        out_of_memory()
    } else if says("modify a readonly table") {
        Problem::new("this changes something that is outside the state")
            .help("keep all that changes in the state, which `setup` returns; `table.clone` copies a list")
            .help("a new variable needs `local` before it")
    } else if says("stack overflow") {
        Problem::new("functions call one another too deeply")
            .help("see that this recursion can end")
    } else if says("nil") || says("missing method") {
        let cure = line.and_then(|line| misspelling(source, line));
        Problem::new(message).help(cure.unwrap_or_else(|| {
            "something here has no value: check its spelling, that `setup` gives it one, and that a list is long enough".to_owned()
        }))
    } else if says("attempt to") || says("invalid argument") {
        Problem::new(message)
            .help("a value here is of the wrong sort; `print` shows it in a replay")
    } else {
        Problem::new(message).help("the script stopped itself here")
    };
    at_line(problem, source, line)
}

/// Suggests a correction for a name on this line that occurs nowhere else in the script, and is one
/// edit away from another of its names.
fn misspelling(source: &Arc<Source>, line: usize) -> Option<String> {
    let counts = words(source.text()).counts();
    let lone = words(source.text().lines().nth(line.checked_sub(1)?)?);
    lone.filter(|word| word.len() > 2 && counts[word] == 1).take(20).find_map(|word| {
        let is_near = |other: &&str| other.len() > 2 && strsim::osa_distance(word, other) == 1;
        let near =
            words(source.text()).filter(|other| other.len().max(word.len()) < 64).find(is_near)?;
        Some(format!("`{word}` is written only here; did you mean `{near}`?"))
    })
}
