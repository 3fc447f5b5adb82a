//! A rulebook together with what it takes to play by it.

use std::sync::Arc;

use super::agent::Seat;
use super::aim::Aim;
use super::engine::{Halt, Rulebook, Simulator};
use crate::game::{Metric, Monitor, Stop};
use crate::input::Problem;
use crate::random::Trial;

/// One cell's game.
#[derive(Clone)]
pub struct Tabletop {
    pub rulebook: Arc<dyn Rulebook>,
    /// The metrics that the rules themselves count.
    pub metrics: Arc<[Metric]>,
    /// A game that has not ended after this many turns is unfinished. `u32::MAX` stands for no limit.
    pub max_turns: u32,
}

/// A game with a player in each seat.
pub struct Seated<'a> {
    pub game: &'a Tabletop,
    pub seats: Vec<Seat>,
}

impl Tabletop {
    pub fn players(&self) -> usize {
        self.rulebook.players()
    }

    /// What playlab's players play for.
    pub fn aim(&self) -> Aim {
        self.rulebook.aim()
    }

    pub fn with_rulebook(&self, rulebook: Arc<dyn Rulebook>) -> Self {
        Self { rulebook, ..self.clone() }
    }

    pub fn simulator<'a>(&self, monitor: Monitor<'a>) -> Result<Simulator<'a>, Problem> {
        let (aim, engine) = (self.aim(), self.rulebook.engine()?);
        Ok(Simulator { engine, max_turns: self.max_turns, aim, monitor, searches_in_turn: 0 })
    }

    /// What to tell the runner of a trial whose game halted.
    pub fn stop(&self, halt: Halt, trial: Trial) -> Stop {
        match halt {
            Halt::Failed(problem) => Stop::FailedIn(trial, self.rulebook.blame(problem)),
            Halt::Enough | Halt::Cancelled => Stop::Cancelled,
        }
    }
}
