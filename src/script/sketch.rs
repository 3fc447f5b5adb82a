//! Copies Luau's values into a [`Sketch`], for a player that learns.

use super::call::{Call, CallSetting};
use super::constants::Constants;
use super::look::{Inspector, MAX_VALUES};
use super::raw::{Value, is_index};
use crate::tabletop::{Key, Part, Sketch, State};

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
        }),
        other => Part::word(look(other)),
    }
}

impl State for CallSetting {
    fn sketch(&self, sketch: &mut Sketch, skipped: &[Key]) -> Part {
        Call::new(self, None).with_state(|state| of(state, &self.constants, skipped, sketch))
    }
}
