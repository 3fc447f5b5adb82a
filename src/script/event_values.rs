//! Presents an event's Luau values to `tabletop`, as keys for players and as text for people.

use std::cell::OnceCell;
use std::ops::Range;

use itertools::Itertools;

use super::call::Call;
use super::look::Inspector;
use super::raw::{Frame, Table, Value};
use super::twins::{self, Traceable};
use super::{sketch, text, thing};
use crate::tabletop::{CallSite, Fact, Key, Part, Sketch, Thing, Values};

/// A range of a native function's arguments, or the items of a list.
pub struct EventValues<'a, 'c> {
    source: ValueSource<'a>,
    call: &'a Call<'c>,
    inspector: &'a Inspector<'a>,
    /// Whether nothing has been hidden from the chooser, who can then tell all twins apart.
    is_informed: bool,
    /// An object's key and label depend on its twins, so all are computed together on first use.
    keys: OnceCell<Vec<Key>>,
    labels: OnceCell<Vec<String>>,
}

pub enum ValueSource<'a> {
    Arguments(Frame<'a>, Range<usize>),
    Items(Table<'a>, usize),
}

impl<'a, 'c> EventValues<'a, 'c> {
    #[inline]
    pub fn new(source: ValueSource<'a>, call: &'a Call<'c>, inspector: &'a Inspector<'a>) -> Self {
        let (keys, labels) = Default::default();
        Self { source, call, inspector, is_informed: true, keys, labels }
    }

    #[inline]
    pub fn offered_to(self, seat: usize) -> Self {
        Self { is_informed: self.call.informed.get().has(seat), ..self }
    }

    #[inline]
    fn read<R>(&self, index: usize, read: impl FnOnce(Value<'_>) -> R) -> R {
        match &self.source {
            ValueSource::Arguments(frame, numbers) => read(frame.argument(numbers.start + index)),
            ValueSource::Items(list, _) => list.item(index, read),
        }
    }

    fn keys_with_twins(&self) -> Vec<Key> {
        let looks = (0..self.len()).map(|index| self.look(index)).collect_vec();
        if looks.iter().sorted_unstable().tuple_windows().all(|(one, next)| one != next) {
            return looks;
        }
        let traceable = (!self.is_informed)
            .then(|| self.call.with_state(|state| Traceable::of(state, self.inspector)));
        let identity = |value: Value<'_>| match &traceable {
            Some(traceable) => traceable.identity(value, self.inspector, None),
            None => twins::identity(value),
        };
        let members = (0..self.len()).map(|index| (looks[index], self.read(index, identity)));
        let numbered = |(&look, number): (&Key, usize)| match number {
            0 => look,
            _ => look.then(Key::number(number as f64)),
        };
        looks.iter().zip(twins::numbers(members)).map(numbered).collect()
    }

    fn labels(&self) -> Vec<String> {
        let texts = (0..self.len()).map(|index| self.text(index)).collect_vec();
        let numbers = twins::numbers((0..self.len()).map(|index| (&texts[index], self.key(index))));
        let label = |(text, number): (String, usize)| match number {
            0 => text,
            _ => format!("{text} #{}", number + 1),
        };
        texts.into_iter().zip(numbers).map(label).collect()
    }
}

impl Values for EventValues<'_, '_> {
    #[inline]
    fn len(&self) -> usize {
        match &self.source {
            ValueSource::Arguments(_, numbers) => numbers.len(),
            ValueSource::Items(_, length) => *length,
        }
    }

    fn look(&self, index: usize) -> Key {
        self.read(index, |value| self.inspector.look(value))
    }

    fn key(&self, index: usize) -> Key {
        if let Some(keys) = self.keys.get() {
            return keys[index];
        }
        let plain =
            self.read(index, |value| value.address().is_none().then(|| self.inspector.look(value)));
        plain.unwrap_or_else(|| self.keys.get_or_init(|| self.keys_with_twins())[index])
    }

    fn parts(&self, index: usize, parts: &mut Vec<Key>) {
        self.read(index, |value| self.inspector.add_parts(value, None, parts));
    }

    fn sketch(&self, index: usize, sketch: &mut Sketch) -> Part {
        self.read(index, |value| sketch::of(value, &self.call.setting.constants, &[], sketch))
    }

    fn text(&self, index: usize) -> String {
        self.read(index, |value| self.call.text(value))
    }

    fn thing(&self, index: usize) -> Thing {
        self.read(index, |value| thing::of(value, self.call))
    }

    fn label(&self, index: usize) -> String {
        // The string "1" prints like the number 1, and "true" like the boolean, so they may need a
        // `#2`.
        let may_mislead = |value: Value<'_>| match value {
            Value::Text(text) => str::from_utf8(text)
                .is_ok_and(|text| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok()),
            _ => true,
        };
        match self.read(index, may_mislead) {
            true => self.labels.get_or_init(|| self.labels())[index].clone(),
            false => self.text(index),
        }
    }

    fn facts(&self, index: usize) -> Vec<(String, Fact)> {
        self.read(index, text::facts)
    }

    fn field(&self, index: usize, name: &str) -> Option<Key> {
        self.read(index, |value| {
            let Value::Table(table) = value else { return None };
            table.field(name, |field| self.inspector.look(field))
        })
    }

    fn call_site(&self) -> Option<CallSite> {
        let ValueSource::Arguments(frame, _) = &self.source else { return None };
        frame.line().map(|line| CallSite { file: line.file as u32, line: line.number as u32 })
    }

    fn are_one(&self, first: usize, second: usize) -> bool {
        let identity = |value: Value<'_>| value.address().ok_or_else(|| self.inspector.look(value));
        self.read(first, identity) == self.read(second, identity)
    }
}
