//! Copies Luau's values into [`Thing`]s.

use super::call::Call;
use super::raw::{Table, Value, is_index};
use crate::tabletop::Thing;

const MAX_DEPTH: usize = 6;
const MAX_PARTS: usize = 20_000;

pub fn of(value: Value<'_>, call: &Call<'_>) -> Thing {
    Copier { call, open: Vec::new(), parts_left: MAX_PARTS }.copy(value)
}

struct Copier<'a, 'c> {
    call: &'a Call<'c>,
    /// The addresses of the tables that are being copied, since a table may hold itself.
    open: Vec<usize>,
    parts_left: usize,
}

impl Copier<'_, '_> {
    fn copy(&mut self, value: Value<'_>) -> Thing {
        self.parts_left = self.parts_left.saturating_sub(1);
        match value {
            Value::Nil => Thing::default(),
            Value::Number(number) => Thing::Number(number),
            Value::Flag(flag) => Thing::Flag(flag),
            Value::Table(table) if !has_words(table) => self.table(table),
            _ => Thing::Word(self.call.text(value)),
        }
    }

    fn table(&mut self, table: Table<'_>) -> Thing {
        let is_too_much = self.parts_left == 0 || self.open.len() == MAX_DEPTH;
        if is_too_much || self.open.contains(&table.address()) {
            return Thing::Word("…".to_owned());
        }
        self.open.push(table.address());
        let length = table.len();
        let items =
            (0..length.min(self.parts_left)).map(|at| table.item(at, |item| self.copy(item)));
        let (items, mut fields) = (Vec::from_iter(items), Vec::new());
        table.for_each(0, |name, item| match name {
            Value::Number(place) if is_index(place, length) => {}
            _ if self.parts_left == 0 => {}
            _ => fields.push((self.copy(name).phrase(), self.copy(item))),
        });
        // An object that is made from a card often has the card's name only through `__index`.
        if fields.iter().all(|(name, _)| name != "name") {
            fields.extend(self.inherited_name(table).map(|name| ("name".to_owned(), name)));
        }
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        self.open.pop();
        Thing::Table { items, fields }
    }

    fn inherited_name(&mut self, table: Table<'_>) -> Option<Thing> {
        let name_in = |parent: Value<'_>| match parent {
            Value::Table(parent) => parent.field("name", |name| self.copy(name)),
            _ => None,
        };
        table.metatable(|metatable| metatable.field("__index", name_in))??
    }
}

fn has_words(table: Table<'_>) -> bool {
    table.metatable(|metatable| metatable.field("__tostring", |_| ())).flatten().is_some()
}
