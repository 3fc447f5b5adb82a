//! Which of a state's lists keep their length. Only such a list can be a board, or have an item for
//! each seat: a trick of four cards is neither. And which never change at all, as a shop's may not.

use rustc_hash::FxHashMap;

use crate::game::Monitor;
use crate::random::Trial;
use crate::tabletop::agent::{Random, Seat};
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::{Action, Event};
use crate::tabletop::game::Tabletop;
use crate::tabletop::referee::{Referee, Witness};
use crate::tabletop::thing::Thing;

/// The roots of the paths.
pub const STATE: &str = "state";
pub const SEEN: &str = "seen";
/// The most values that the survey reads in each of its games. The later ones show what the deal decides.
const LOOKS: [usize; 4] = [400, 10, 10, 10];

#[derive(Default)]
pub struct Shapes {
    by_path: FxHashMap<String, Shape>,
    looks_left: usize,
}

/// A list's length and its items. Each is `None` if it varies.
struct Shape {
    length: Option<usize>,
    items: Option<Vec<Thing>>,
}

pub fn item_path(list: &str) -> String {
    format!("{list}[]")
}

pub fn field_path(record: &str, field: &str) -> String {
    format!("{record}.{field}")
}

impl Shapes {
    /// Watches random play on deals of its own, so that no secret can come of it.
    pub fn survey(game: &Tabletop) -> Self {
        let (mut shapes, seats) = (Self::default(), vec![Seat::of(Random); game.players()]);
        // A fault is left for the real game to report.
        let Ok(mut referee) = Referee::new(game, &seats, Monitor::NONE) else { return shapes };
        for (number, looks) in (0..).zip(LOOKS) {
            shapes.looks_left = looks;
            _ = referee.play(Trial { seed: u64::MAX, number }, &mut shapes);
        }
        shapes
    }

    pub fn is_steady(&self, path: &str) -> bool {
        self.by_path.get(path).is_none_or(|shape| shape.length.is_some())
    }

    pub fn is_fixed(&self, path: &str) -> bool {
        self.by_path.get(path).is_some_and(|shape| shape.items.is_some())
    }

    fn look_at(&mut self, root: &str, thing: &Thing) -> Result<(), Halt> {
        self.note(root, thing);
        self.looks_left = self.looks_left.saturating_sub(1);
        if self.looks_left > 0 { Ok(()) } else { Err(Halt::Enough) }
    }

    fn note(&mut self, path: &str, thing: &Thing) {
        let Thing::Table { items, fields } = thing else { return };
        let first = || Shape { length: Some(items.len()), items: Some(items.clone()) };
        let shape = self.by_path.entry(path.to_owned()).or_insert_with(first);
        shape.length.take_if(|length| *length != items.len());
        shape.items.take_if(|first| first != items);
        let tables = items.iter().filter(|item| !item.is_plain());
        tables.for_each(|item| self.note(&item_path(path), item));
        let tables = fields.iter().filter(|(_, value)| !value.is_plain());
        tables.for_each(|(name, value)| self.note(&field_path(path, name), value));
    }
}

impl Witness for Shapes {
    fn event(&mut self, event: &Event<'_>, _: usize) -> Result<(), Halt> {
        let Action::Choice { seen, .. } = event.action else { return Ok(()) };
        (0..seen.len()).for_each(|index| self.note(SEEN, &seen.thing(index)));
        event.state.map_or(Ok(()), |state| self.look_at(STATE, &state.thing()))
    }

    fn after_turn(&mut self, _: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
        self.look_at(STATE, &engine.thing()?)
    }
}
