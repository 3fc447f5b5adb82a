//! A script's state as a whole: one key for equal states, and its plain facts.

use rustc_hash::FxHashMap;

use super::raw::{Table, Value};
use super::value;
use crate::input::Problem;
use crate::play::{Fact, Key};

const MAX_DEPTH: usize = 200;
const MAX_FACTS: usize = 64;
const MAX_FACT_DEPTH: usize = 3;

/// Gives states one key if nothing but the order of `pairs` could tell them apart.
#[derive(Default)]
pub struct StateKeys {
    /// By address, the number of each table and function that the script made as it loaded. Two of
    /// those can hold the same and mean different things.
    constants: FxHashMap<usize, Key>,
    /// By address, the way to each table met so far. One table in two places is not two equal ones.
    met: FxHashMap<usize, Key>,
    is_too_deep: bool,
}

impl StateKeys {
    pub fn new(constants: impl Iterator<Item = usize>) -> Self {
        let numbers = (0u32..).map(|number| Key::NOTHING.then(Key::number(number.into())));
        Self { constants: constants.zip(numbers).collect(), ..Self::default() }
    }

    pub fn key(&mut self, state: Value<'_>) -> Result<Key, Problem> {
        self.met.clear();
        let key = self.key_at(state, Key::NOTHING, 0);
        if std::mem::take(&mut self.is_too_deep) {
            let fault = format!("the state has tables over {MAX_DEPTH} deep");
            return Err(Problem::new(fault).help("keep a list, and not a chain of tables"));
        }
        Ok(key)
    }

    #[inline]
    fn key_at(&mut self, value: Value<'_>, way: Key, depth: usize) -> Key {
        match value {
            Value::Flag(flag) => Key::flag(flag),
            Value::Number(number) => Key::number(number),
            Value::Text(bytes) => Key::text(bytes),
            Value::Table(table) => self.key_of_table(table, way, depth),
            Value::Function(function) => self.constant(function.address()).unwrap_or(Key::NOTHING),
            Value::Nil | Value::Other => Key::NOTHING,
        }
    }

    fn constant(&self, address: usize) -> Option<Key> {
        self.constants.get(&address).copied()
    }

    fn key_of_table(&mut self, table: Table<'_>, way: Key, depth: usize) -> Key {
        let address = table.address();
        if let Some(known) = self.constant(address).or_else(|| self.met.get(&address).copied()) {
            return known;
        }
        self.met.insert(address, way);
        self.is_too_deep |= depth == MAX_DEPTH;
        let class = table.metatable_address().and_then(|address| self.constant(address));
        let mut whole = class.unwrap_or(Key::text(b"{}"));
        if !self.is_too_deep {
            table.for_each(0, |name, item| {
                let name = self.key_at(name, way, depth + 1);
                let way = if matches!(item, Value::Table(_)) { way.then(name) } else { way };
                whole = whole.with(name.then(self.key_at(item, way, depth + 1)));
            });
        }
        whole
    }
}

/// The first numbers, words and truths in a value, each named as the script would reach it.
pub fn facts(value: Value<'_>) -> Vec<(String, Fact)> {
    let mut facts = Vec::new();
    add_facts(value, String::new(), 0, &mut facts);
    facts
}

fn add_facts(value: Value<'_>, name: String, depth: usize, facts: &mut Vec<(String, Fact)>) {
    match value {
        _ if facts.len() == MAX_FACTS => {}
        Value::Number(number) => facts.push((name, Fact::Number(number))),
        Value::Flag(_) | Value::Text(_) => facts.push((name, Fact::Word(value::text(value)))),
        Value::Table(table) if depth < MAX_FACT_DEPTH => table.for_each(0, |key, item| {
            let name = match key {
                _ if facts.len() == MAX_FACTS => return,
                Value::Text(_) if name.is_empty() => value::text(key),
                Value::Text(_) => format!("{name}.{}", value::text(key)),
                _ => format!("{name}[{}]", value::text(key)),
            };
            add_facts(item, name, depth + 1, facts);
        }),
        _ => {}
    }
}
