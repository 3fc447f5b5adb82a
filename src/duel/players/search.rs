//! The player that looks a fixed number of plies ahead.

use std::sync::Arc;

use super::{Agent, Decision, Failure, Player, Traits};
use crate::duel::Rules;
use crate::duel::solve::SharedGame;
use crate::input::Problem;

/// More than any estimate, to which the plies left are added so that a nearer win is better.
const WIN: i32 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Pruning {
    AlphaBeta,
    Minimax,
}

type Estimate<R> = dyn Fn(&R, &<R as Rules>::Position) -> i32 + Send + Sync;

pub struct Search<R: Rules> {
    game: Arc<SharedGame<R>>,
    depth: u32,
    pruning: Pruning,
    estimate: Box<Estimate<R>>,
}

impl<R: Rules> Search<R> {
    /// Judges positions by the game's own estimate.
    pub fn new(game: Arc<SharedGame<R>>, depth: u32, pruning: Pruning) -> Self {
        Self { game, depth, pruning, estimate: Box::new(R::estimate) }
    }

    pub fn judging_by(
        self,
        estimate: impl Fn(&R, &R::Position) -> i32 + Send + Sync + 'static,
    ) -> Self {
        Self { estimate: Box::new(estimate), ..self }
    }
}

impl<R: Rules> Player<R> for Search<R> {
    fn traits(&self) -> Traits {
        Traits { has_known_odds: true, ..Traits::default() }
    }

    fn agent(&self) -> Box<dyn Agent<R> + '_> {
        Box::new(SearchAgent { player: self, moves: Vec::new(), nodes: 0 })
    }
}

struct SearchAgent<'a, R: Rules> {
    player: &'a Search<R>,
    /// The moves of each position on the current line.
    moves: Vec<R::Move>,
    nodes: u64,
}

impl<R: Rules> SearchAgent<'_, R> {
    /// The worth of a position to its mover: exact if it is between `alpha` and `beta`, and
    /// otherwise a bound on the same side of them.
    fn worth(&mut self, position: &R::Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        let Search { game, pruning, estimate, .. } = self.player;
        self.nodes += 1;
        if let Some(value) = game.rules.outcome(position) {
            return value as i32 * (WIN + depth as i32);
        }
        if depth == 0 {
            return estimate(&game.rules, position);
        }
        let (first, mut best) = (self.moves.len(), -i32::MAX);
        game.rules.moves(position, &mut self.moves);
        for index in first..self.moves.len() {
            let next = game.rules.play(position, self.moves[index]);
            best = best.max(-self.worth(&next, depth - 1, -beta, -alpha));
            alpha = alpha.max(best);
            if alpha >= beta && *pruning == Pruning::AlphaBeta {
                break;
            }
        }
        self.moves.truncate(first);
        best
    }
}

impl<R: Rules> Agent<R> for SearchAgent<'_, R> {
    fn begin(&mut self) -> Result<(), Problem> {
        self.nodes = 0;
        Ok(())
    }

    fn best_moves(
        &mut self,
        decision: Decision<'_, R>,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure> {
        let rules = &self.player.game.rules;
        rules.moves(decision.position, moves);
        let Some(depth) = self.player.depth.checked_sub(1) else { return Ok(()) };
        let (mut best, mut kept) = (1 - i32::MAX, 0);
        for index in 0..moves.len() {
            let next = rules.play(decision.position, moves[index]);
            // A window from just below the best finds ties exactly, so pruning changes no choice.
            let worth = -self.worth(&next, depth, -i32::MAX, 1 - best);
            if worth > best {
                (best, kept) = (worth, 0);
            }
            moves[kept] = moves[index];
            kept += usize::from(worth == best);
        }
        moves.truncate(kept);
        Ok(())
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}
