//! Tiny games written in Rust, for testing players and methods without a script.

use std::rc::Rc;
use std::sync::Arc;

use super::engine::{Engine, Halt, Host, Rulebook, Snapshot};
use super::event::{Action, Audience, Event, Values};
use super::game::Tabletop;
use super::key::{Key, StateKey};
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

/// Plays one turn, and gives the scores if it was the last. The state starts empty.
pub type Turn = fn(&mut Vec<usize>, &mut Dealer<'_>) -> Result<Option<Vec<f64>>, Halt>;

pub fn toy(players: usize, turn: Turn) -> Tabletop {
    let rulebook = Arc::new(Toy { players, turn, state: Vec::new(), scores: Vec::new(), work: 0 });
    Tabletop { rulebook, metrics: [].into(), max_turns: 50 }
}

pub fn stream(number: u64) -> Stream {
    Trial { seed: 0, number }.stream(Purpose::Chance)
}

/// Calls `with` on seat 0's choice among the numbers below `options`, with the options' keys.
pub fn choice<T>(options: usize, with: impl FnOnce(&Event<'_>, &[Key]) -> T) -> T {
    let (options, seen) = (Numbers(0..options), Numbers(0..0));
    let action = Action::Choice { seat: 0, options: &options, seen: &seen, advice: None };
    let choice = event(action, Audience::EVERYONE);
    with(&choice, &choice.keys())
}

pub fn event(action: Action<'_>, audience: Audience) -> Event<'_> {
    Event { action, audience, informed: Audience::NOBODY, aside: None, state: None }
}

/// The events of a toy game. Outcomes and options count from 0.
pub struct Dealer<'a>(&'a mut dyn Host);

impl Dealer<'_> {
    pub fn roll(&mut self, sides: usize, audience: Audience) -> Result<usize, Halt> {
        self.0.settle(&event(Action::Roll { sides }, audience))
    }

    pub fn chance(&mut self, probability: f64, audience: Audience) -> Result<bool, Halt> {
        Ok(self.0.settle(&event(Action::Chance { probability }, audience))? == 1)
    }

    pub fn announce(&mut self, number: usize) -> Result<(), Halt> {
        let values = &Numbers(number..number + 1);
        self.0.settle(&event(Action::Message { values }, Audience::EVERYONE)).map(drop)
    }

    pub fn choose(&mut self, seat: usize, options: usize) -> Result<usize, Halt> {
        let (options, seen) = (&Numbers(0..options), &Numbers(0..0));
        let action = Action::Choice { seat, options, seen, advice: None };
        self.0.settle(&event(action, Audience::EVERYONE))
    }
}

pub struct Numbers(pub std::ops::Range<usize>);

impl Values for Numbers {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn look(&self, index: usize) -> Key {
        Key::number((self.0.start + index + 1) as f64)
    }

    fn text(&self, index: usize) -> String {
        (self.0.start + index).to_string()
    }
}

#[derive(Clone)]
struct Toy {
    players: usize,
    turn: Turn,
    state: Vec<usize>,
    scores: Vec<f64>,
    work: u64,
}

impl Rulebook for Toy {
    fn players(&self) -> usize {
        self.players
    }

    fn engine(&self) -> Result<Box<dyn Engine>, Problem> {
        Ok(Box::new(self.clone()))
    }
}

impl Engine for Toy {
    fn set_up(&mut self, _: &mut dyn Host) -> Result<(), Halt> {
        self.state.clear();
        Ok(())
    }

    fn turn(&mut self, host: &mut dyn Host) -> Result<Option<&[f64]>, Halt> {
        self.work += 1;
        self.scores = (self.turn)(&mut self.state, &mut Dealer(host))?.unwrap_or_default();
        Ok((!self.scores.is_empty()).then_some(&self.scores))
    }

    fn save(&mut self) -> Result<Snapshot, Halt> {
        Ok(Rc::new(self.state.clone()))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Halt> {
        self.state.clone_from(snapshot.downcast_ref().unwrap());
        Ok(())
    }

    fn key(&mut self) -> Result<StateKey, Halt> {
        let contents = Key::of_list(self.state.iter().map(|&number| Key::number(number as f64)));
        Ok(StateKey::of(contents))
    }

    fn work(&self) -> u64 {
        self.work
    }
}
