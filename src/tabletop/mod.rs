//! Games for any number of players, with chance and secrets.
//!
//! Such a game is a program that runs forward and asks a [`Host`] how each [`Event`] falls. To try
//! another line, the host restores a snapshot and answers differently. Nothing here knows in what
//! language the rules are written.

mod audit;
mod crosscheck;
mod definition;
mod diagnose;
mod event;
mod exact;
mod graph;
mod key;
mod lineup;
mod policy;
mod recall;
mod referee;
mod rehearsal;
mod ruleset;
mod search;
mod simulate;
mod solve;
mod transcript;
mod visit;

use std::ops::RangeInclusive;

pub use self::definition::{
    Players, RESERVED_KINDS, RESERVED_PLAYER_KEYS, Terms, definition, is_reserved_metric,
    is_reserved_parameter,
};
pub use self::event::{Action, Audience, Event, Fact, MAX_PLAYERS, Values};
pub use self::key::{Key, StateKey};
#[cfg(test)]
pub use self::search::{Imagination, Searcher};
use crate::game::Stop;
use crate::input::{Place, Problem};

/// One cell's rules, shared by all threads.
pub trait Rulebook: Send + Sync + 'static {
    type Engine: Engine;

    fn players(&self) -> usize;

    /// What to blame for a fault that no line can be found for.
    fn place(&self) -> Place;

    /// An engine with no strategy in any seat.
    fn engine(&self) -> Result<Self::Engine, Problem>;

    /// The same for two cells only if their rules are.
    fn identity(&self) -> String;

    /// The names of the strategies that its engines can seat, by number.
    fn strategies(&self) -> Vec<&str>;

    /// The same rules, with every strategy that they have and its default parameters.
    fn with_all_strategies(&self) -> Self;

    /// The numbers among its parameters.
    fn dials(&self) -> Vec<Dial>;

    /// The same rules with one of those set otherwise.
    fn with_dial(&self, name: &str, value: f64) -> Self;
}

/// A number that a designer could change.
#[derive(Clone)]
pub struct Dial {
    pub name: String,
    pub value: f64,
    pub range: RangeInclusive<f64>,
    pub is_whole: bool,
}

/// A running copy of the rules, with one game on its table.
pub trait Engine {
    /// The state between two turns.
    type Snapshot;

    /// Says, by seat, which of the rulebook's strategies advises it.
    fn seat(&mut self, strategies: &[Option<usize>]) -> Result<(), Problem>;

    /// Says that nothing of earlier games will be used again. From here on, what the engine does
    /// must not depend on them.
    fn start_game(&mut self) -> Result<(), Problem>;

    /// Puts a new state on the table.
    fn set_up(&mut self, host: &mut dyn Host) -> Result<(), Halt>;

    /// Plays a turn, and gives the scores if it was the last.
    fn turn(&mut self, host: &mut dyn Host) -> Result<Option<&[f64]>, Halt>;

    fn save(&mut self) -> Result<Self::Snapshot, Halt>;

    fn restore(&mut self, snapshot: &Self::Snapshot) -> Result<(), Halt>;

    /// The state in the author's words, if they wrote any.
    fn show(&mut self) -> Result<Option<String>, Halt>;

    fn key(&mut self) -> Result<StateKey, Halt>;

    /// The state as it is kept, in a line.
    fn text(&mut self) -> Result<String, Halt>;

    fn facts(&mut self) -> Result<Vec<(String, Fact)>, Halt>;

    /// The steps that it has taken: its calls, and their events.
    fn work(&self) -> u64;

    /// Whether its snapshots leave too little room for more.
    fn is_full(&mut self) -> bool;

    fn scrutinise(&mut self, scrutiny: Scrutiny);

    /// A loop that it has seen go through a table in an order that changes from run to run.
    fn unordered_loop(&mut self) -> Option<Place>;

    /// Whether it has seen such a loop, or such a table in a state that it gave a key.
    fn may_be_unrepeatable(&mut self) -> bool;
}

/// What an engine looks at in every step of the rules, which is slow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scrutiny {
    None,
    /// For [`Engine::unordered_loop`].
    Loops,
    /// So that every fault has a place.
    Lines,
}

/// Whoever settles a game's events: the real referee, or a player's imagination.
pub trait Host {
    /// The index of the event's outcome.
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt>;

    /// Adds to one of the rulebook's own metrics.
    fn count(&mut self, _metric: usize, _amount: f64) {}

    /// Takes a remark that is for the author, and for no player.
    fn print(&mut self, _values: &dyn Values) {}
}

/// Why a game stopped in mid-turn.
#[derive(Clone, Debug)]
pub enum Halt {
    /// The host has seen all that it wanted.
    Enough,
    Cancelled,
    Failed(Problem),
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Cancelled => Self::Cancelled,
            Stop::Failed(problem) | Stop::FailedIn(_, problem) => Self::Failed(problem),
        }
    }
}
