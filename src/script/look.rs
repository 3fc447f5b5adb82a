//! Defines when two of a script's values are the same.
//!
//! Numbers, strings and booleans are compared by value. Tables and functions are *objects*: each
//! has an identity, which players cannot see, and a *look*, which they can. A table's look is a
//! hash of its entries and its class (its metatable); a function's is a hash of its prototype.
//! Distinct objects with the same look are *twins* (see `twins`). Two states are the same if their
//! looks agree, and so does the way in which their objects are shared (see `state`).

use std::cell::Cell;

use super::constants::Constants;
use super::raw::{Function, Prototype, Table, Value};
use crate::tabletop::Key;

pub const MAX_DEPTH: usize = 32;
/// The most values that one event may inspect. A value that is reached twice counts twice.
pub const MAX_VALUES: u32 = 1_000_000;
const MAX_PARTS: usize = 512;

/// Computes the looks of values, within a budget.
pub struct Inspector<'a> {
    pub constants: &'a Constants,
    /// How many more values may be inspected. Once this is 0, the looks are incomplete.
    allowance: Cell<u32>,
}

/// The chain of tables that enclose the value being inspected, kept to detect cycles.
pub struct Ancestors<'a> {
    address: usize,
    depth: usize,
    outer: Option<&'a Ancestors<'a>>,
}

/// The key of a number, a string, a boolean or nil.
#[inline]
pub fn plain_key(value: Value<'_>) -> Key {
    match value {
        Value::Flag(flag) => Key::flag(flag),
        Value::Number(number) => Key::number(number),
        Value::Text(bytes) => Key::text(bytes),
        _ => Key::NOTHING,
    }
}

/// The key of the piece of source that a closure was made from.
pub fn prototype_key(function: Function<'_>) -> Key {
    let Prototype { number, line } = function.code();
    let file = line.map_or(0, |line| line.file as i64);
    Key::text(b"function").then(Key::number(((file << 32) + i64::from(number)) as f64))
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

    /// Adds `table` to the chain. `None` if that would close a cycle, or if the allowance is spent.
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

    /// A value's look, ignoring the metatable of the outermost table.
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
            // A function's upvalues may hold a secret, so they are no part of its look.
            Value::Function(function) => self
                .constants
                .get(&function.address())
                .map_or_else(|| prototype_key(function), |constant| constant.key),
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

    /// The key of a metatable. Classes made while the script loaded differ even if their entries
    /// are equal, and the sandbox's own metatables are no class at all.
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
        // Parts only guide the search's sampling of hidden events, so they cost no allowance.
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
