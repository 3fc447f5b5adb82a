//! Turns Luau's errors into problems that name a line, in words that need no programming
//! experience.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;

use super::garbage::MAX_MEBIBYTES;
use super::program::Program;
use super::raw::{Line, file_of};
use crate::input::{Place, Problem, Source};

pub const OUT_OF_MEMORY: &[u8] = b"not enough memory";

/// The place of a line, counted from 1. A number past the end gives the last line.
pub fn line_place(source: &Arc<Source>, line: usize) -> Place {
    let mut lines = source.text().lines();
    let text = lines.clone().nth(line.saturating_sub(1)).or_else(|| lines.next_back());
    text.map_or_else(|| source.place(0..0), |text| source.place_of(text.trim()))
}

pub fn at_line(problem: Problem, program: &Program, line: Option<Line>) -> Problem {
    let place = line.map(|line| line_place(program.source_of(line), line.number));
    place.iter().fold(problem, Problem::at)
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

/// Guesses where a nested field is written, since Luau keeps no positions for fields. In each file, each
/// name of `path` is sought after the one before. The file that gets furthest gives the place.
pub fn place_of(program: &Program, path: &[&str]) -> Place {
    let found = program.sources().filter_map(|source| deepest(source, path));
    let word = found.min_by_key(|&(reach, _)| Reverse(reach)).map(|(_, word)| word);
    word.map_or_else(|| line_place(program.main(), 1), |word| program.place_of(word))
}

/// The last name of `path` that a file has, after how deep it is and whether it is defined there. A
/// file that was required for a table, such as `strategies`, need not have that table's own name.
fn deepest<'a>(source: &'a Source, path: &[&str]) -> Option<((usize, bool), &'a str)> {
    let (mut rest, mut found) = (source.text(), None);
    for (depth, name) in path.iter().enumerate() {
        let mut named = words(rest).filter(|word| word == name).peekable();
        let first = named.peek().copied();
        let is_defined = |word: &&str| after(source, word).trim_start().starts_with(['=', '(']);
        match named.find(is_defined).or(first) {
            Some(word) => {
                (rest, found) = (after(source, word), Some(((depth, is_defined(&word)), word)))
            }
            None if depth == 0 => {}
            None => break,
        }
    }
    found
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
fn split_line(message: &str) -> (Option<Line>, &str) {
    let split = || {
        let (position, rest) = message.split_once(": ")?;
        let (chunk, number) = position.rsplit_once(':').unwrap_or(("", position));
        let number = number.parse().ok()?;
        let file = match chunk {
            "prelude" => return Some((None, rest)),
            "" => 0,
            chunk => file_of(chunk)?,
        };
        Some((Some(Line { file, number }), rest))
    };
    split().unwrap_or((None, message))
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
    let place = line_place(source, line.map_or(1, |line| line.number));
    place.problem(format!("this is not Luau: {message}")).help(cure)
}

/// Explains a run-time error. `line` is used if the message names no line of the script.
pub fn runtime(message: &str, program: &Program, line: Option<Line>) -> Problem {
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
        let cure = line.and_then(|line| misspelling(program, line));
        Problem::new(message).help(cure.unwrap_or_else(|| {
            "something here has no value: check its spelling, that `setup` gives it one, and that a list is long enough".to_owned()
        }))
    } else if says("attempt to") || says("invalid argument") {
        Problem::new(message)
            .help("a value here is of the wrong sort; `print` shows it in a replay")
    } else {
        Problem::new(message).help("the script stopped itself here")
    };
    at_line(problem, program, line)
}

/// Suggests a correction for a name on this line that occurs nowhere else in the script, and is one
/// edit away from another of its names.
fn misspelling(program: &Program, line: Line) -> Option<String> {
    let all = || program.sources().flat_map(|source| words(source.text()));
    let counts = all().counts();
    let lone = words(program.source_of(line).text().lines().nth(line.number.checked_sub(1)?)?);
    lone.filter(|word| word.len() > 2 && counts[word] == 1).take(20).find_map(|word| {
        let is_near = |other: &&str| other.len() > 2 && strsim::osa_distance(word, other) == 1;
        let near = all().filter(|other| other.len().max(word.len()) < 64).find(is_near)?;
        Some(format!("`{word}` is written only here; did you mean `{near}`?"))
    })
}
