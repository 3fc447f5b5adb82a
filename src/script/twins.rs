//! Tells apart the objects in a list that look alike.
//!
//! Twins are numbered in the order of their list. But that order may depend on a secret. So a player
//! from whom something was hidden tells apart only *pieces*: functions, constants, and whatever
//! stands in one of the state's lists, as a fighter stands in a row. Other twins are like cards
//! face down, and share a number.

use rustc_hash::FxHashMap;

use super::look::{Ancestors, Inspector};
use super::raw::{Table, Value};
use crate::tabletop::Key;

/// Any deeper, and the state is refused when it is copied or merged.
const MAX_DEPTH: usize = 200;

/// For each member of a list, from its look and what tells it from its twins: its number among
/// them, counted from 0.
pub fn numbers<L: Eq + std::hash::Hash>(members: impl Iterator<Item = (L, Key)>) -> Vec<usize> {
    let mut met = FxHashMap::<L, FxHashMap<Key, usize>>::default();
    let number = |(look, identity)| {
        let twins = met.entry(look).or_default();
        let next = twins.len();
        *twins.entry(identity).or_insert(next)
    };
    members.map(number).collect()
}

/// What tells an object from any other, for as long as both live.
pub fn identity(value: Value<'_>) -> Key {
    value.address().map_or(Key::NOTHING, |address| Key::number(address as f64))
}

/// By address, whether each of the state's tables is a piece.
#[derive(Default)]
pub struct Traceable(FxHashMap<usize, bool>);

impl Traceable {
    pub fn of(state: Value<'_>, inspector: &Inspector<'_>) -> Self {
        let mut traceable = Self::default();
        if let Value::Table(state) = state {
            traceable.add(state, false, inspector, 0);
        }
        traceable
    }

    fn add(
        &mut self,
        table: Table<'_>,
        is_traceable: bool,
        inspector: &Inspector<'_>,
        depth: usize,
    ) {
        let address = table.address();
        let is_known =
            self.0.get(&address).is_some_and(|&was_traceable| was_traceable >= is_traceable);
        if is_known || depth == MAX_DEPTH || inspector.constants.get(&address).is_some() {
            return;
        }
        self.0.insert(address, is_traceable);
        table.for_each(0, |name, item| {
            if let Value::Table(item) = item {
                self.add(
                    item,
                    is_traceable || matches!(name, Value::Number(_)),
                    inspector,
                    depth + 1,
                );
            }
        });
    }

    /// What tells a value from its twins for a player who has missed something: the pieces that it
    /// is or holds.
    pub fn identity(
        &self,
        value: Value<'_>,
        inspector: &Inspector<'_>,
        within: Option<&Ancestors<'_>>,
    ) -> Key {
        let Value::Table(table) = value else { return identity(value) };
        let address = table.address();
        if self.0.get(&address) == Some(&true) || inspector.constants.get(&address).is_some() {
            return identity(value);
        }
        let mut held = Key::NOTHING;
        if let Some(path) = inspector.enter(table, within) {
            table.for_each(0, |name, item| {
                let [name, item] = [name, item].map(|part| match part.address() {
                    Some(_) => self.identity(part, inspector, Some(&path)),
                    None => inspector.look(part),
                });
                held = held.with(name.then(item));
            });
        }
        held
    }
}
