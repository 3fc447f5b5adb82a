//! Games for any number of players, with chance and hidden information.
//!
//! Such a game is a program that runs forward and asks a [`Host`] for the outcome of each [`Event`].
//! To try another line of play, the host restores a snapshot and answers differently. Nothing here
//! knows in what language the rules are written.

pub mod agent;
mod aim;
pub mod appraisal;
mod audit;
mod belief;
mod crosscheck;
mod engine;
mod event;
pub mod film;
mod game;
mod graph;
mod inferred_aim;
mod key;
pub mod learning;
pub mod method;
pub mod metrics;
mod narration;
mod options;
pub mod parameters;
mod policy;
mod pool;
mod recall;
mod referee;
mod search;
mod sketch;
pub mod solve;
#[cfg(test)]
mod testing;
mod thing;
pub mod training;
pub mod transcript;

pub use self::aim::Aim;
pub use self::engine::{
    CardList, Engine, Halt, Host, LazyKey, Luck, NumericParameter, Rulebook, Scrutiny, Simulator,
    Snapshot, Trail,
};
pub use self::event::{Action, Audience, Event, Fact, MAX_PLAYERS, State, Values};
pub use self::game::{Seated, Tabletop};
pub use self::graph::Setback;
pub use self::inferred_aim::infer_aim;
pub use self::key::{Key, StateKey};
pub use self::options::{CallSite, OptionId, OptionSet};
pub use self::pool::Pool;
pub use self::referee::{Record, Referee, Witness};
pub use self::sketch::{Part, Sketch};
pub use self::thing::Thing;
