//! The situation in which a player chooses: as a key to look a solution up by, and in words.

use itertools::{Itertools, chain};

use super::transcript::describe;
use super::{Action, Audience, Engine, Event, Halt, Key};

/// The most players whose game can be solved.
pub const MAX_SOLVED_PLAYERS: usize = 2;

/// What best play needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Where nothing is hidden: the state, and what has happened in the turn.
    State,
    /// Where something is: all that the chooser has ever seen.
    History,
}

/// Follows a game, and names each situation in it.
#[derive(Clone, Copy)]
pub struct Recall {
    pub memory: Memory,
    known: [Key; MAX_SOLVED_PLAYERS],
}

impl Recall {
    pub fn new(memory: Memory) -> Self {
        Self { memory, known: [Key::NOTHING; MAX_SOLVED_PLAYERS] }
    }

    /// Takes the key of the state between two turns, and gives that of all that matters from there on.
    pub fn start_turn(&mut self, state: Key) -> Key {
        match self.memory {
            Memory::State => {
                self.known[0] = state;
                state
            }
            Memory::History => self.known.into_iter().fold(state, Key::then),
        }
    }

    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        match self.memory {
            _ if event.aside.is_some() => {}
            Memory::State if event.len() == 1 => {}
            Memory::State => self.known[0] = self.known[0].then(event.key(outcome)),
            Memory::History => {
                let key = event.sort().then(event.key(outcome));
                for seat in (0..MAX_SOLVED_PLAYERS).filter(|&seat| event.audience.has(seat)) {
                    let is_own = event.chooser() == Some(seat);
                    let known = if is_own { self.situation(seat, event) } else { self.known[seat] };
                    self.known[seat] = known.then(key);
                }
            }
        }
    }

    pub fn situation(&self, seat: usize, choice: &Event<'_>) -> Key {
        match self.memory {
            Memory::State => self.known[0],
            Memory::History => self.known[seat].then(choice.sort()).then(choice.question()),
        }
    }
}

/// The same for a reader.
#[derive(Clone)]
pub struct Narrative {
    memory: Memory,
    pub told: Vec<(Audience, String)>,
}

impl Narrative {
    pub fn new(memory: Memory) -> Self {
        Self { memory, told: Vec::new() }
    }

    pub fn start_turn(&mut self, engine: &mut impl Engine) -> Result<(), Halt> {
        if self.memory == Memory::State {
            let state = Some(engine.text()?).filter(|state| state != "{}");
            self.told = Vec::from_iter(state.map(|state| (Audience::EVERYONE, state)));
        }
        Ok(())
    }

    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        if event.aside.is_none() {
            self.told.push((event.audience, describe(event, outcome, false, false)));
        }
    }

    pub fn situation(&self, seat: usize, choice: &Event<'_>) -> String {
        let known = self.told.iter().filter(|(audience, _)| audience.has(seat));
        let shown = match choice.action {
            Action::Choice { seen, .. } if seen.len() > 0 && self.memory == Memory::History => {
                Some(format!("seeing {}", seen.joined(" ")))
            }
            _ => None,
        };
        let text = chain(known.map(|(_, text)| text), &shown).join("; ");
        if text.is_empty() { "the start".to_owned() } else { text }
    }
}
