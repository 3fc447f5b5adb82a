//! Tells apart *twins*: distinct objects in one list that have the same look (see `look`).
//!
//! Twins are numbered in the order of their list, but that order may depend on a secret. So a
//! player from whom something has been hidden tells apart only *traceable* objects: functions,
//! constants, and tables inside one of the state's lists, such as the fighters in `state.fighters`.
//! Other twins are like two equal cards face down, and share a number.

use rustc_hash::FxHashMap;

use super::look::{Ancestors, Inspector};
use super::raw::{Table, Value};
use crate::tabletop::Key;

/// The search for traceable tables stops here. A deeper state is refused when it is copied or
/// hashed.
const MAX_DEPTH: usize = 200;

/// Numbers the members of a list among their twins, from 0. Each member is a look and an identity,
/// and members that agree in both share a number.
pub fn numbers<L: Eq + std::hash::Hash>(members: impl Iterator<Item = (L, Key)>) -> Vec<usize> {
    let mut met = FxHashMap::<L, FxHashMap<Key, usize>>::default();
    let number = |(look, identity)| {
        let twins = met.entry(look).or_default();
        let next = twins.len();
        *twins.entry(identity).or_insert(next)
    };
    members.map(number).collect()
}

/// A key made from an object's address, which is unique while the object lives.
pub fn identity(value: Value<'_>) -> Key {
    value.address().map_or(Key::NOTHING, |address| Key::number(address as f64))
}

/// For the address of each table in the state, whether that table is traceable.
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

    /// A value's identity for a player from whom something has been hidden: its address if it is
    /// traceable, and otherwise a hash of its contents, with their identities.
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
