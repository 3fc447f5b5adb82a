//! What makes two of a script's values the same.
//!
//! A number, a text or a truth is its value. A table or a function is an *object*, which is only
//! ever itself, and has a *look*: a table's entries and its class, which is its metatable, and a
//! function's code. Players see looks. Two objects with one look are *twins* (see `twins`), and a
//! state is its looks together with which of its objects are one (see `state`).

use std::cell::Cell;

use super::constants::Constants;
use super::raw::{Table, Value};
use crate::tabletop::Key;

pub const MAX_DEPTH: usize = 32;
/// The most values that are looked at in one event, counting each as often as it is reached.
pub const MAX_VALUES: u32 = 1_000_000;
const MAX_PARTS: usize = 512;

/// Looks into values, up to a limit.
pub struct Inspector<'a> {
    pub constants: &'a Constants,
    /// The values that it may still look at. At 0, what it has seen is not to be trusted.
    allowance: Cell<u32>,
}

/// The tables that a value lies within. A table that holds itself is not followed round.
pub struct Ancestors<'a> {
    address: usize,
    depth: usize,
    outer: Option<&'a Ancestors<'a>>,
}

/// The key of anything but an object.
#[inline]
pub fn plain_key(value: Value<'_>) -> Key {
    match value {
        Value::Flag(flag) => Key::flag(flag),
        Value::Number(number) => Key::number(number),
        Value::Text(bytes) => Key::text(bytes),
        _ => Key::NOTHING,
    }
}

impl<'a> Inspector<'a> {
    #[inline]
    pub fn new(constants: &'a Constants, allowance: u32) -> Self {
        Self { constants, allowance: Cell::new(allowance) }
    }

    pub fn is_spent(&self) -> bool {
        self.allowance.get() == 0
    }

    pub fn spend(&self) {
        self.allowance.set(self.allowance.get().saturating_sub(1));
    }

    /// The path into a table, unless it may not be looked into from within these others.
    pub fn enter<'p>(
        &self,
        table: Table<'_>,
        outer: Option<&'p Ancestors<'p>>,
    ) -> Option<Ancestors<'p>> {
        let (address, depth) = (table.address(), outer.map_or(1, |path| path.depth + 1));
        if depth > MAX_DEPTH {
            self.allowance.set(0);
        }
        let mut within = std::iter::successors(outer, |path| path.outer);
        (!self.is_spent() && !within.any(|path| path.address == address)).then_some(Ancestors {
            address,
            depth,
            outer,
        })
    }

    #[inline]
    pub fn look(&self, value: Value<'_>) -> Key {
        self.look_within(value, None)
    }

    /// A look without the table's own class.
    pub fn fields(&self, value: Value<'_>) -> Key {
        let Value::Table(table) = value else { return self.look(value) };
        self.entries(table, None, Self::look_within)
    }

    fn look_within(&self, value: Value<'_>, within: Option<&Ancestors<'_>>) -> Key {
        match value {
            Value::Table(table) => {
                let entries = self.entries(table, within, Self::look_within);
                let class = table.metatable(|metatable| self.class(metatable, table, within));
                class.flatten().map_or(entries, |class| entries.then(class))
            }
            // What a function captured may be a secret, so it is no part of the look.
            Value::Function(function) => self.constants.get(&function.address()).map_or_else(
                || Key::text(b"function").then(Key::number(function.code().number.into())),
                |constant| constant.key,
            ),
            plain => plain_key(plain),
        }
    }

    fn entries(
        &self,
        table: Table<'_>,
        within: Option<&Ancestors<'_>>,
        look: impl Fn(&Self, Value<'_>, Option<&Ancestors<'_>>) -> Key,
    ) -> Key {
        let Some(path) = self.enter(table, within) else { return Key::NOTHING };
        let mut whole = Key::text(b"{}");
        table.for_each(0, |name, item| {
            self.spend();
            whole = whole.with(look(self, name, Some(&path)).then(look(self, item, Some(&path))));
        });
        whole
    }

    /// Two of the script's own classes differ even if they hold the same.
    fn class(
        &self,
        metatable: Table<'_>,
        of: Table<'_>,
        within: Option<&Ancestors<'_>>,
    ) -> Option<Key> {
        if let Some(constant) = self.constants.get(&metatable.address()) {
            return (!constant.is_internal).then_some(constant.key);
        }
        let member = |inspector: &Self, value: Value<'_>, within: Option<&Ancestors<'_>>| {
            let constant = value.address().and_then(|address| inspector.constants.get(&address));
            constant.map_or_else(|| inspector.look_within(value, within), |constant| constant.key)
        };
        Some(self.entries(metatable, Some(&self.enter(of, within)?), member))
    }

    /// Appends a value's look and those of its parts: a table's values, a set's members, or a
    /// phrase's words.
    pub fn add_parts(
        &self,
        value: Value<'_>,
        within: Option<&Ancestors<'_>>,
        parts: &mut Vec<Key>,
    ) {
        // Parts are only clues, so they do not use up the allowance.
        parts.push(Self::new(self.constants, self.allowance.get()).look(value));
        match value {
            Value::Text(bytes) if !bytes.iter().all(u8::is_ascii_alphanumeric) => {
                let words = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
                parts.extend(words.filter(|word| !word.is_empty()).take(MAX_PARTS).map(|word| {
                    let number =
                        str::from_utf8(word).ok().and_then(|word| word.parse::<u32>().ok());
                    number.map_or_else(|| Key::text(word), |number| Key::number(number.into()))
                }));
            }
            Value::Table(table) => {
                let Some(path) = self.enter(table, within) else { return };
                table.for_each(0, |name, item| {
                    let part = if matches!(item, Value::Flag(true)) { name } else { item };
                    if parts.len() < MAX_PARTS {
                        self.add_parts(part, Some(&path), parts);
                    }
                });
            }
            _ => {}
        }
    }
}
