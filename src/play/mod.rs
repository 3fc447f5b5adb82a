//! Games for any number of players, with chance and secrets.
//!
//! Such a game is a program that runs forward and asks a [`Host`] how each [`Event`] falls. To try
//! another line, the host restores a snapshot and answers differently. Nothing here knows in what
//! language the rules are written.

mod audit;
mod event;
mod lineup;
mod referee;
mod search;
mod simulate;
mod transcript;

pub use self::event::{Action, Audience, Event, Key, MAX_PLAYERS, Values};
pub use self::lineup::{
    RESERVED_KINDS, RESERVED_PLAYER_KEYS, definition, is_reserved_metric, is_reserved_parameter,
};
#[cfg(test)]
pub use self::search::{Imagination, Searcher};
pub use self::simulate::{Simulation, Terms};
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
}

/// A running copy of the rules, with one game on its table.
pub trait Engine {
    /// The state between two turns.
    type Snapshot;

    /// Says, by seat, which of the rulebook's strategies advises it.
    fn seat(&mut self, strategies: &[Option<usize>]) -> Result<(), Problem>;

    /// Starts a game.
    fn set_up(&mut self, host: &mut dyn Host) -> Result<(), Halt>;

    /// Plays a turn, and gives the scores if it was the last.
    fn turn(&mut self, host: &mut dyn Host) -> Result<Option<&[f64]>, Halt>;

    fn save(&mut self) -> Result<Self::Snapshot, Halt>;

    fn restore(&mut self, snapshot: &Self::Snapshot) -> Result<(), Halt>;

    /// Fails if the rules have kept anything outside the state.
    fn check(&mut self) -> Result<(), Halt>;

    /// The state in the author's words, if they wrote any.
    fn show(&mut self) -> Result<Option<String>, Halt>;

    /// Makes it note each line that it runs, which is slow, so that every fault has a place.
    fn trace(&mut self);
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
