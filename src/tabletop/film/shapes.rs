//! Which of a state's lists keep their length. Only such a list can be a board, or have an item for
//! each seat: a trick of four cards is neither.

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
/// The most values that the survey reads.
const MAX_LOOKS: usize = 400;

/// By path, a list's length, or `None` if that varies.
#[derive(Default)]
pub struct Shapes {
    lengths: FxHashMap<String, Option<usize>>,
    looks: usize,
}

pub fn item_path(list: &str) -> String {
    format!("{list}[]")
}

pub fn field_path(record: &str, field: &str) -> String {
    format!("{record}.{field}")
}

impl Shapes {
    /// Watches a game of random play on a deal of its own, so that no secret can come of it.
    pub fn survey(game: &Tabletop) -> Self {
        let (mut shapes, seats) = (Self::default(), vec![Seat::of(Random); game.players()]);
        let trial = Trial { seed: u64::MAX, number: 0 };
        // A fault is left for the real game to report.
        _ = Referee::new(game, &seats, Monitor::NONE)
            .map(|mut referee| referee.play(trial, &mut shapes).is_ok());
        shapes
    }

    pub fn is_steady(&self, path: &str) -> bool {
        self.lengths.get(path).is_none_or(Option::is_some)
    }

    fn look_at(&mut self, root: &str, thing: &Thing) -> Result<(), Halt> {
        self.note(root, thing);
        self.looks += 1;
        if self.looks < MAX_LOOKS { Ok(()) } else { Err(Halt::Enough) }
    }

    fn note(&mut self, path: &str, thing: &Thing) {
        let Thing::Table { items, fields } = thing else { return };
        let length = self.lengths.entry(path.to_owned()).or_insert(Some(items.len()));
        length.take_if(|length| *length != items.len());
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
