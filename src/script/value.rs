//! A script's values as players know them: by what they hold, never by where they are.

use std::cell::Cell;
use std::fmt::Write;
use std::ops::Range;

use itertools::Itertools;

use super::raw::{Frame, Table, Value};
use super::state;
use crate::play::{Fact, Key, Values};

pub const MAX_DEPTH: usize = 32;
/// The most values that are looked at in one event, counting each as often as it is reached.
pub const MAX_VALUES: u32 = 1_000_000;
const MAX_PARTS: usize = 512;
const MAX_TEXT_BYTES: usize = 1000;

/// What is left of [`MAX_VALUES`]. At 0, what was read is not to be trusted.
pub struct Allowance(Cell<u32>);

impl Allowance {
    pub fn new() -> Self {
        Self(Cell::new(MAX_VALUES))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    /// Whether a table may be looked into, from within these others.
    fn admits(&self, table: Table<'_>, within: Option<&Path<'_>>) -> bool {
        let mut outer = std::iter::successors(within, |path| path.outer);
        if within.is_some_and(|path| path.depth == MAX_DEPTH) {
            self.0.set(0);
        }
        !self.is_spent() && !outer.any(|path| path.address == table.address())
    }

    fn spend(&self) {
        self.0.set(self.0.get().saturating_sub(1));
    }
}

/// The tables that a value lies within. One that holds itself is not followed round.
struct Path<'a> {
    address: usize,
    depth: usize,
    outer: Option<&'a Path<'a>>,
}

impl<'a> Path<'a> {
    fn into(table: Table<'_>, outer: Option<&'a Self>) -> Self {
        Self { address: table.address(), depth: outer.map_or(1, |path| path.depth + 1), outer }
    }
}

/// Some of a call's arguments, or the items of a list.
pub struct List<'a> {
    pub source: Source<'a>,
    pub allowance: &'a Allowance,
}

pub enum Source<'a> {
    Arguments(Frame<'a>, Range<usize>),
    Items(Table<'a>, usize),
}

impl List<'_> {
    #[inline]
    fn read<R>(&self, index: usize, read: impl FnOnce(Value<'_>) -> R) -> R {
        match &self.source {
            Source::Arguments(frame, numbers) => read(frame.argument(numbers.start + index)),
            Source::Items(list, _) => list.item(index, read),
        }
    }
}

impl Values for List<'_> {
    #[inline]
    fn len(&self) -> usize {
        match &self.source {
            Source::Arguments(_, numbers) => numbers.len(),
            Source::Items(_, length) => *length,
        }
    }

    fn key(&self, index: usize) -> Key {
        self.read(index, |value| key(value, self.allowance))
    }

    fn parts(&self, index: usize, parts: &mut Vec<Key>) {
        self.read(index, |value| add_parts(value, None, self.allowance, parts));
    }

    fn text(&self, index: usize) -> String {
        self.read(index, text)
    }

    fn facts(&self, index: usize) -> Vec<(String, Fact)> {
        self.read(index, state::facts)
    }

    fn are_one(&self, first: usize, second: usize) -> bool {
        let identity = |value: Value<'_>| match value {
            Value::Table(table) => Err(table.address()),
            Value::Function(function) => Err(function.address()),
            plain => Ok(key(plain, self.allowance)),
        };
        self.read(first, identity) == self.read(second, identity)
    }
}

pub fn key(value: Value<'_>, allowance: &Allowance) -> Key {
    key_within(value, None, allowance)
}

fn key_within(value: Value<'_>, within: Option<&Path<'_>>, allowance: &Allowance) -> Key {
    match value {
        Value::Flag(flag) => Key::flag(flag),
        Value::Number(number) => Key::number(number),
        Value::Text(bytes) => Key::text(bytes),
        Value::Table(table) if allowance.admits(table, within) => {
            let (path, mut whole) = (Path::into(table, within), Key::text(b"{}"));
            table.for_each(0, |name, item| {
                allowance.spend();
                let [name, item] =
                    [name, item].map(|part| key_within(part, Some(&path), allowance));
                whole = whole.with(name.then(item));
            });
            whole
        }
        _ => Key::NOTHING,
    }
}

/// A table's parts are its values, or the members of a set. Those of a phrase are its words.
fn add_parts(
    value: Value<'_>,
    within: Option<&Path<'_>>,
    allowance: &Allowance,
    parts: &mut Vec<Key>,
) {
    // These are only clues, so they do not use up the event's allowance.
    parts.push(key(value, &Allowance(allowance.0.clone())));
    match value {
        Value::Text(bytes) if !bytes.iter().all(u8::is_ascii_alphanumeric) => {
            let words = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
            parts.extend(words.filter(|word| !word.is_empty()).take(MAX_PARTS).map(|word| {
                let number = str::from_utf8(word).ok().and_then(|word| word.parse::<u32>().ok());
                number.map_or_else(|| Key::text(word), |number| Key::number(number.into()))
            }));
        }
        Value::Table(table) if allowance.admits(table, within) => {
            let path = Path::into(table, within);
            table.for_each(0, |name, item| {
                let part = if matches!(item, Value::Flag(true)) { name } else { item };
                if parts.len() < MAX_PARTS {
                    add_parts(part, Some(&path), allowance, parts);
                }
            });
        }
        _ => {}
    }
}

/// As a reader would have it: text without quotes, and a table's named fields in order.
pub fn text(value: Value<'_>) -> String {
    let mut text = spell(value, None, &Allowance(Cell::new(MAX_TEXT_BYTES as u32)));
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push('…');
    }
    text
}

fn spell(value: Value<'_>, within: Option<&Path<'_>>, allowance: &Allowance) -> String {
    match value {
        Value::Nil => "nil".to_owned(),
        Value::Flag(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(bytes) => {
            String::from_utf8_lossy(&bytes[..bytes.len().min(2 * MAX_TEXT_BYTES)]).into()
        }
        Value::Table(table) if allowance.admits(table, within) => {
            let (path, length) = (Path::into(table, within), table.len());
            let (mut items, mut fields) = (Vec::new(), Vec::new());
            table.for_each(0, |name, item| {
                if allowance.is_spent() {
                    return;
                }
                allowance.spend();
                let mut text = String::new();
                match name {
                    Value::Number(place) if is_place(place, length) => {
                        return items.push((place as usize, spell(item, Some(&path), allowance)));
                    }
                    _ => _ = write!(text, "{} = ", spell(name, Some(&path), allowance)),
                }
                fields.push(text + &spell(item, Some(&path), allowance));
            });
            let items = items.into_iter().sorted().map(|(_, item)| item);
            format!("{{{}}}", items.chain(fields.into_iter().sorted()).join(", "))
        }
        Value::Table(_) => "{…}".to_owned(),
        Value::Function(_) | Value::Other => "a function".to_owned(),
    }
}

/// Whether a number is a place in a list of this length.
#[inline]
pub fn is_place(number: f64, length: usize) -> bool {
    (1..=length).contains(&(number as usize)) && number as usize as f64 == number
}

/// For a message: `3`, `"three"` or `nothing`.
pub fn quoted(value: Value<'_>) -> String {
    match value {
        Value::Nil => "nothing".to_owned(),
        Value::Text(_) => format!("the text {:?}", text(value)),
        _ => format!("`{}`", text(value)),
    }
}
