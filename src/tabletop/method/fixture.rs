//! One game of a trial: its rules, and who plays it.

use std::sync::{Arc, OnceLock};

use super::lineup::Lineup;
use crate::game::{Monitor, Stop};
use crate::tabletop::game::Seated;
use crate::tabletop::solve::{Solution, Solver};

/// The rules of two games in a match differ if the entrants bring their own decks.
pub struct Fixture {
    pub solver: Solver,
    pub lineup: Lineup,
    /// Made only if a perfect player needs it.
    solution: OnceLock<Result<Arc<Solution>, Stop>>,
}

impl Fixture {
    pub fn new(solver: Solver, lineup: Lineup) -> Self {
        Self { solver, lineup, solution: OnceLock::new() }
    }

    pub fn seated(&self, monitor: Monitor<'_>) -> Result<Seated<'_>, Stop> {
        let solve = || self.solution.get_or_init(|| self.solver.solution_to_play(monitor)).clone();
        let solution = self.lineup.has_perfect().then(solve).transpose()?;
        Ok(Seated { game: &self.solver.game, seats: self.lineup.seats(solution.as_deref())? })
    }

    /// The game for quick checks of the rules, with random players in place of the thinking ones.
    pub fn with_stand_ins(&self) -> Seated<'_> {
        Seated { game: &self.solver.game, seats: self.lineup.stand_ins() }
    }
}
