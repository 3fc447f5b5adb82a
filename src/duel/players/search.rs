//! The player that looks ahead by a fixed number of plies, or as far as a number of nodes allows.

use std::sync::Arc;

use super::player::{Agent, Failure, Player, Situation, Traits};
use crate::duel::rules::Rules;
use crate::duel::solve::SharedGame;
use crate::input::Problem;

/// The worth of a win, which exceeds any estimate. The plies left are added, so that a nearer win is better.
const WIN: i32 = 1 << 30;
/// The estimate of a formula that has no value. It is counted, and taken as 0.
pub const UNDEFINED: i32 = i32::MIN;
const MAX_DEPTH: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Pruning {
    AlphaBeta,
    Minimax,
}

type Estimate<R> = dyn Fn(&R, &<R as Rules>::Position) -> i32 + Send + Sync;

pub struct Search<R: Rules> {
    game: Arc<SharedGame<R>>,
    pub depth: u32,
    pruning: Pruning,
    estimate: Box<Estimate<R>>,
    /// If set, the nodes for each move: the search deepens until they are spent, in place of `depth`.
    pub nodes: Option<u64>,
    pub formula: Option<Arc<str>>,
}

impl<R: Rules> Search<R> {
    /// Judges positions by the game's own estimate.
    pub fn new(game: Arc<SharedGame<R>>, depth: u32, pruning: Pruning) -> Self {
        Self { game, depth, pruning, estimate: Box::new(R::estimate), nodes: None, formula: None }
    }

    pub fn searcher(&self) -> SearchAgent<'_, R> {
        SearchAgent {
            player: self,
            moves: Vec::new(),
            nodes: 0,
            undefined: 0,
            last_node: u64::MAX,
            is_cut_short: false,
        }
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
        // Only sampling counts the positions where a formula has no value.
        Traits { has_known_odds: self.formula.is_none(), ..Traits::default() }
    }

    fn formula(&self) -> Option<&str> {
        self.formula.as_deref()
    }

    fn agent(&self) -> Box<dyn Agent<R> + '_> {
        Box::new(self.searcher())
    }
}

pub struct SearchAgent<'a, R: Rules> {
    player: &'a Search<R>,
    /// The moves of each position on the current line.
    moves: Vec<R::Move>,
    nodes: u64,
    undefined: u64,
    /// A search that passes this count is abandoned.
    last_node: u64,
    /// Whether the latest search left some line unfinished.
    is_cut_short: bool,
}

impl<R: Rules> SearchAgent<'_, R> {
    /// Negamax with alpha-beta pruning. The worth of a position to its mover: exact if it is between `alpha` and `beta`, and
    /// otherwise a bound on the same side of them.
    fn worth(&mut self, position: &R::Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        let Search { game, pruning, estimate, .. } = self.player;
        self.nodes += 1;
        if let Some(value) = game.rules.outcome(position) {
            return value as i32 * (WIN + depth as i32);
        }
        if depth == 0 {
            let estimate = estimate(&game.rules, position);
            self.is_cut_short = true;
            self.undefined += u64::from(estimate == UNDEFINED);
            return if estimate == UNDEFINED { 0 } else { estimate };
        }
        let (first, mut best) = (self.moves.len(), -i32::MAX);
        game.rules.moves(position, &mut self.moves);
        for index in first..self.moves.len() {
            let next = game.rules.play(position, self.moves[index]);
            best = best.max(-self.worth(&next, depth - 1, -beta, -alpha));
            alpha = alpha.max(best);
            if (alpha >= beta && *pruning == Pruning::AlphaBeta) || self.nodes >= self.last_node {
                break;
            }
        }
        self.moves.truncate(first);
        best
    }

    /// Replaces `moves` with the best of all legal moves at this depth.
    fn choose(&mut self, position: &R::Position, depth: u32, moves: &mut Vec<R::Move>) {
        moves.clear();
        self.player.game.rules.moves(position, moves);
        self.keep_best(position, depth, moves);
    }

    /// Keeps the best of `moves` at this depth. At depth 0 all moves are alike.
    pub fn keep_best(&mut self, position: &R::Position, depth: u32, moves: &mut Vec<R::Move>) {
        let rules = &self.player.game.rules;
        let Some(depth) = depth.checked_sub(1) else { return };
        let (mut best, mut kept) = (1 - i32::MAX, 0);
        for index in 0..moves.len() {
            if self.nodes >= self.last_node {
                return;
            }
            let next = rules.play(position, moves[index]);
            // A window from just below the best finds ties exactly, so pruning changes no choice.
            let worth = -self.worth(&next, depth, -i32::MAX, 1 - best);
            if worth > best {
                (best, kept) = (worth, 0);
            }
            moves[kept] = moves[index];
            kept += usize::from(worth == best);
        }
        moves.truncate(kept);
    }

    /// The choice of the deepest search that ends within `nodes`. The search of one ply is always finished.
    fn deepen(&mut self, position: &R::Position, nodes: u64, moves: &mut Vec<R::Move>) {
        let (last_node, mut deeper) = (self.nodes + nodes, Vec::new());
        (self.last_node, self.is_cut_short) = (u64::MAX, false);
        self.choose(position, 1, moves);
        self.last_node = last_node;
        for depth in 2..=MAX_DEPTH {
            if !std::mem::take(&mut self.is_cut_short) {
                return;
            }
            self.choose(position, depth, &mut deeper);
            if self.nodes >= last_node {
                return;
            }
            std::mem::swap(moves, &mut deeper);
        }
    }
}

impl<R: Rules> Agent<R> for SearchAgent<'_, R> {
    fn begin(&mut self) -> Result<(), Problem> {
        (self.nodes, self.undefined) = (0, 0);
        Ok(())
    }

    fn best_moves(
        &mut self,
        decision: Situation<'_, R>,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure> {
        match self.player.nodes {
            Some(nodes) => self.deepen(decision.position, nodes, moves),
            None => self.choose(decision.position, self.player.depth, moves),
        }
        Ok(())
    }

    fn undefined(&self) -> u64 {
        self.undefined
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}
