//! Information sets: what a player knows at a choice, as a key to look a solution up by.

use super::event::{Action, Event};
use super::key::{Key, Layouts, StateKey};

/// The most rivals whose game can be solved.
pub const MAX_SOLVED_PLAYERS: usize = 2;

/// What best play needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Where nothing is hidden: the state, and what has happened in the turn.
    State,
    /// Where something is hidden: all that the chooser has ever seen.
    History,
}

/// Follows a game, and names each situation in it.
#[derive(Clone, Copy)]
pub struct Recall {
    pub memory: Memory,
    layouts: Layouts,
    known: [Key; MAX_SOLVED_PLAYERS],
}

impl Recall {
    pub fn new(memory: Memory, layouts: Layouts) -> Self {
        Self { memory, layouts, known: [Key::NOTHING; MAX_SOLVED_PLAYERS] }
    }

    pub fn start_turn(&mut self, state: StateKey) {
        if self.memory == Memory::State {
            self.known[0] = state.with(self.layouts);
        }
    }

    /// A hash of all that the players remember.
    pub fn key(&self) -> Key {
        Key::of_list(self.known.into_iter())
    }

    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        match self.memory {
            _ if event.aside.is_some() => {}
            Memory::State if event.len() == 1 => {}
            Memory::State => self.known[0] = self.known[0].then(exact_key(event, outcome)),
            Memory::History => {
                for seat in (0..MAX_SOLVED_PLAYERS).filter(|&seat| event.audience.has(seat)) {
                    let is_own = event.chooser() == Some(seat);
                    let known = if is_own { self.situation(seat, event) } else { self.known[seat] };
                    self.known[seat] =
                        known.then(event.category().then(event.seen_by(seat, outcome)));
                }
            }
        }
    }

    pub fn situation(&self, seat: usize, choice: &Event<'_>) -> Key {
        match self.memory {
            Memory::State => self.known[0],
            Memory::History => self.known[seat].then(choice.category()).then(choice.question()),
        }
    }
}

/// Tells apart even equal items of a list, if drawing them would leave it in different orders.
fn exact_key(event: &Event<'_>, outcome: usize) -> Key {
    let Action::Draw { items } = event.action else { return event.key(outcome) };
    let ends_a_run = |&item: &usize| items.are_one(item, outcome) && !items.are_one(item, item + 1);
    items.key(outcome).with(Key::number((0..outcome).filter(ends_a_run).count() as f64))
}
