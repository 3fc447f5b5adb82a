//! Copies Luau's values into a [`Sketch`], for a player that learns.

use super::call::{Call, CallSetting};
use super::constants::Constants;
use super::look::{Inspector, MAX_VALUES};
use super::raw::{Table, Value, is_index};
use super::thing;
use crate::tabletop::{Key, Part, Sketch, State, Thing};

/// The fields of the outermost table whose names are `skipped` are left out.
pub fn of(value: Value<'_>, constants: &Constants, skipped: &[Key], sketch: &mut Sketch) -> Part {
    sketch.within_limits(|sketch| add(value, constants, skipped, sketch))
}

fn add(value: Value<'_>, constants: &Constants, skipped: &[Key], sketch: &mut Sketch) -> Part {
    let look = |value| Inspector::new(constants, MAX_VALUES).look(value);
    match value {
        Value::Number(number) => Part::number(number),
        Value::Text(text) => sketch.text(text),
        Value::Table(table) => sketch.table(table.address(), table.len(), |sketch| {
            add_entries(table, constants, skipped, sketch);
        }),
        other => Part::word(look(other)),
    }
}

#[inline]
fn add_entries(table: Table<'_>, constants: &Constants, skipped: &[Key], sketch: &mut Sketch) {
    table.for_each(0, |name, item| {
        let (name, place) = match name {
            Value::Text(name) => (Key::text(name), 0),
            Value::Number(place) if is_index(place, u16::MAX.into()) => {
                (Key::number(place), place as u16)
            }
            name => (Inspector::new(constants, MAX_VALUES).look(name), 0),
        };
        if !skipped.contains(&name) {
            sketch.entry(name, place, |sketch| add(item, constants, &[], sketch));
        }
    });
}

impl State for CallSetting {
    /// Earnings are no part of the state, and a player may need them all the same.
    fn sketch(&self, sketch: &mut Sketch, skipped: &[Key]) -> Part {
        let earned = self.earned.borrow();
        Call::new(self, None).with_state(|state| match state {
            Value::Table(table) if !earned.is_empty() => sketch.within_limits(|sketch| {
                sketch.table(table.address(), table.len(), |sketch| {
                    add_entries(table, &self.constants, skipped, sketch);
                    sketch.entry(Key::NOTHING, 0, |sketch| sketch.numbers(earned.iter().copied()));
                })
            }),
            state => of(state, &self.constants, skipped, sketch),
        })
    }

    fn thing(&self) -> Thing {
        let call = Call::new(self, None);
        call.with_state(|state| thing::of(state, &call))
    }
}
