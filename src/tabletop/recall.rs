//! The situation in which a player chooses: as a key to look a solution up by, and in words.

use itertools::{Itertools, chain};

use super::key::Layouts;
use super::transcript::{Reader, describe};
use super::{Action, Audience, Engine, Event, Halt, Key, StateKey};

/// The most rivals whose game can be solved.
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

    /// Stands for all that the players remember.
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
                    self.known[seat] = known.then(event.sort().then(event.seen_by(seat, outcome)));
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

/// Tells apart even equal items of a list, if drawing them would leave it in different orders.
fn exact_key(event: &Event<'_>, outcome: usize) -> Key {
    let Action::Draw { items } = event.action else { return event.key(outcome) };
    let ends_a_run = |&item: &usize| items.are_one(item, outcome) && !items.are_one(item, item + 1);
    items.key(outcome).with(Key::number((0..outcome).filter(ends_a_run).count() as f64))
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
        if event.aside.is_some() {
            return;
        }
        let knowing = event.chooser().map_or(event.informed, |seat| event.informed.with(seat));
        let readers = [
            (event.audience.and(knowing), Reader::Informed),
            (event.audience.without(knowing), Reader::Onlooker),
        ];
        for (audience, reader) in
            readers.into_iter().filter(|&(audience, _)| audience != Audience::NOBODY)
        {
            self.told.push((audience, describe(event, outcome, reader)));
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
