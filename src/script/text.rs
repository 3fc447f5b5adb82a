//! Turns a script's values into text, for transcripts and error messages.

use itertools::Itertools;

use super::constants::Constants;
use super::look::{Ancestors, Inspector};
use super::raw::{Table, Value, is_index};
use crate::tabletop::{Fact, Key};

const MAX_TEXT_BYTES: usize = 1000;
const MAX_FACTS: usize = 64;
const MAX_FACT_DEPTH: usize = 3;
const MAX_FIELDS: usize = 256;

/// Calls a table's `__tostring` metamethod.
pub type Describe<'a> = &'a dyn Fn(Table<'_>) -> Option<String>;

/// A value as text: a string without quotes, a function by name, a table by its class and fields.
pub fn described(value: Value<'_>, constants: &Constants, describe: Describe<'_>) -> String {
    let printer = Printer { inspector: Inspector::new(constants, MAX_TEXT_BYTES as u32), describe };
    let mut text = printer.print(value, None);
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push('…');
    }
    text
}

/// As [`described`], but with no names of constants and without running any `__tostring`.
pub fn text(value: Value<'_>) -> String {
    described(value, &Constants::default(), &|_| None)
}

/// A value as an error message mentions it, such as `` `3` ``, `the text "three"` or `nothing`.
pub fn quoted(value: Value<'_>) -> String {
    match value {
        Value::Nil => "nothing".to_owned(),
        Value::Text(_) => format!("the text {:?}", text(value)),
        _ => format!("`{}`", text(value)),
    }
}

struct Printer<'a> {
    inspector: Inspector<'a>,
    describe: Describe<'a>,
}

impl Printer<'_> {
    fn print(&self, value: Value<'_>, within: Option<&Ancestors<'_>>) -> String {
        match value {
            Value::Nil | Value::Other => "nil".to_owned(),
            Value::Flag(flag) => flag.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Text(bytes) => {
                String::from_utf8_lossy(&bytes[..bytes.len().min(2 * MAX_TEXT_BYTES)]).into()
            }
            Value::Table(table) => self.table(table, within),
            Value::Function(function) => self.name(function.address()).map_or_else(
                || {
                    function.code().line.map_or("a function of playlab's".to_owned(), |line| {
                        format!("the function at line {}", line.number)
                    })
                },
                str::to_owned,
            ),
        }
    }

    fn name(&self, address: usize) -> Option<&str> {
        self.inspector.constants.get(&address)?.name.as_deref()
    }

    fn table(&self, table: Table<'_>, within: Option<&Ancestors<'_>>) -> String {
        let Some(path) = self.inspector.enter(table, within) else { return "{…}".to_owned() };
        let has_words = table.metatable(|metatable| metatable.field("__tostring", |_| ()));
        if let Some(text) = has_words.flatten().and_then(|()| (self.describe)(table)) {
            return text;
        }
        let (length, mut items) = (table.len(), Vec::new());
        table.for_each(0, |name, item| match name {
            Value::Number(place) if is_index(place, length) && !self.inspector.is_spent() => {
                self.inspector.spend();
                items.push((place as usize, self.print(item, Some(&path))));
            }
            _ => {}
        });
        let mut fields = Vec::new();
        let class = self.add_fields(table, &path, false, &mut fields);
        let items = items.into_iter().sorted().map(|(_, item)| item);
        let fields = fields.into_iter().map(|(name, item)| format!("{name} = {item}")).sorted();
        let class = class.map_or(String::new(), |class| format!("{class} "));
        format!("{class}{{{}}}", items.chain(fields).join(", "))
    }

    /// Adds a table's fields, then those inherited through `__index` up to the first class that has
    /// a name. Returns that name.
    fn add_fields(
        &self,
        table: Table<'_>,
        path: &Ancestors<'_>,
        is_inherited: bool,
        fields: &mut Vec<(String, String)>,
    ) -> Option<&str> {
        let (length, overriding) = (table.len(), fields.len());
        table.for_each(0, |name, item| match (name, item) {
            _ if self.inspector.is_spent() => {}
            (Value::Number(place), _) if is_index(place, length) && !is_inherited => {}
            (Value::Text(b"__index"), _) | (_, Value::Function(_)) if is_inherited => {}
            _ => {
                self.inspector.spend();
                let name = self.print(name, Some(path));
                if fields[..overriding].iter().all(|(own, _)| *own != name) {
                    fields.push((name, self.print(item, Some(path))));
                }
            }
        });
        let class = |metatable: Table<'_>| {
            let parent = metatable.field("__index", |parent| {
                let Value::Table(parent) = parent else { return None };
                self.name(parent.address()).or_else(|| {
                    self.add_fields(
                        parent,
                        &self.inspector.enter(parent, Some(path))?,
                        true,
                        fields,
                    )
                })
            });
            parent.flatten().or_else(|| self.name(metatable.address()))
        };
        table.metatable(class).flatten()
    }
}

/// The first numbers, strings and booleans inside a value, each with its path, such as
/// `hands[1].size`.
pub fn facts(value: Value<'_>) -> Vec<(String, Fact)> {
    let mut facts = Vec::new();
    add_facts(value, String::new(), 0, &mut facts);
    facts
}

fn add_facts(value: Value<'_>, name: String, depth: usize, facts: &mut Vec<(String, Fact)>) {
    match value {
        _ if facts.len() == MAX_FACTS => {}
        Value::Number(number) => facts.push((name, Fact::Number(number))),
        Value::Flag(_) | Value::Text(_) => facts.push((name, Fact::Word(text(value)))),
        Value::Table(table) if depth < MAX_FACT_DEPTH => table.for_each(0, |key, item| {
            if facts.len() < MAX_FACTS && key.address().is_none() {
                add_facts(item, path_to(&name, key), depth + 1, facts);
            }
        }),
        _ => {}
    }
}

/// The look of each named field inside a value, with its path, such as `seats[1].score`.
pub fn fields(value: Value<'_>, inspector: &Inspector<'_>) -> Vec<(String, Key)> {
    let mut fields = Vec::new();
    add_fields(value, "", 0, inspector, &mut fields);
    fields
}

fn add_fields(
    value: Value<'_>,
    path: &str,
    depth: usize,
    inspector: &Inspector<'_>,
    fields: &mut Vec<(String, Key)>,
) {
    let Value::Table(table) = value else { return };
    table.for_each(0, |key, item| {
        if key.address().is_some() || fields.len() == MAX_FIELDS {
            return;
        }
        let path = path_to(path, key);
        if let Value::Text(_) = key {
            fields.push((path.clone(), inspector.look(item)));
        }
        if depth + 1 < MAX_FACT_DEPTH {
            add_fields(item, &path, depth + 1, inspector, fields);
        }
    });
}

fn path_to(table: &str, key: Value<'_>) -> String {
    match key {
        Value::Text(_) if table.is_empty() => text(key),
        Value::Text(_) => format!("{table}.{}", text(key)),
        _ => format!("{table}[{}]", text(key)),
    }
}
