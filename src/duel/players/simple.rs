//! The players that take no judgement: any move, the first move, and a best move.

use std::sync::Arc;

use super::player::{Agent, Failure, Player, Situation, Traits};
use crate::duel::rules::Rules;
use crate::duel::solve::{SharedGame, Solver};
use crate::input::Problem;

pub struct Random<R: Rules>(pub Arc<SharedGame<R>>);
pub struct FirstLegal<R: Rules>(pub Arc<SharedGame<R>>);

/// Likes the first of the legal moves, up to `most` of them.
struct FirstMoves<'a, R> {
    rules: &'a R,
    most: usize,
}

impl<R: Rules> Agent<R> for FirstMoves<'_, R> {
    fn best_moves(
        &mut self,
        decision: Situation<'_, R>,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure> {
        self.rules.moves(decision.position, moves);
        moves.truncate(self.most);
        Ok(())
    }
}

impl<R: Rules> Player<R> for Random<R> {
    fn traits(&self) -> Traits {
        Traits { is_random: true, has_known_odds: true, is_symmetric: true, ..Traits::default() }
    }

    fn agent(&self) -> Box<dyn Agent<R> + '_> {
        Box::new(FirstMoves { rules: &self.0.rules, most: usize::MAX })
    }
}

impl<R: Rules> Player<R> for FirstLegal<R> {
    fn traits(&self) -> Traits {
        Traits { has_known_odds: true, ..Traits::default() }
    }

    fn agent(&self) -> Box<dyn Agent<R> + '_> {
        Box::new(FirstMoves { rules: &self.0.rules, most: 1 })
    }
}

/// Wins as soon as it can, and loses as late.
pub struct Perfect<R: Rules> {
    pub game: Arc<SharedGame<R>>,
    pub budget: usize,
}

struct PerfectAgent<'a, R: Rules> {
    player: &'a Perfect<R>,
    solver: Solver<'a, R>,
}

impl<R: Rules> Player<R> for Perfect<R> {
    fn traits(&self) -> Traits {
        Traits {
            has_known_odds: true,
            is_symmetric: true,
            may_be_undecided: true,
            ..Traits::default()
        }
    }

    fn agent(&self) -> Box<dyn Agent<R> + '_> {
        Box::new(PerfectAgent { player: self, solver: self.game.solver(self.budget) })
    }
}

impl<R: Rules> Agent<R> for PerfectAgent<'_, R> {
    /// What one game left in the table could decide whether the next stays within its budget.
    fn begin(&mut self) -> Result<(), Problem> {
        self.solver = self.player.game.solver(self.player.budget);
        Ok(())
    }

    fn best_moves(
        &mut self,
        decision: Situation<'_, R>,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure> {
        moves.extend(self.solver.best_moves(decision.position).ok_or(Failure::Undecided)?);
        Ok(())
    }
}
