//! A player of our own, which trusts the midgame search.

use crate::builtin::othello::board::{Move, PASS};
use crate::builtin::othello::midgame::{INFINITY, search};
use crate::builtin::othello::rules::Reversi;
use crate::cpu::{ones, with_isa};
use crate::duel::players::{Agent, Failure, Player, Situation, Traits};
use crate::input::Problem;

pub struct Strong {
    pub depth: u32,
}

struct StrongAgent {
    depth: u32,
    nodes: u64,
}

impl Player<Reversi> for Strong {
    fn traits(&self) -> Traits {
        Traits { has_known_odds: true, is_symmetric: true, ..Traits::default() }
    }

    fn agent(&self) -> Box<dyn Agent<Reversi> + '_> {
        Box::new(StrongAgent { depth: self.depth, nodes: 0 })
    }
}

impl Agent<Reversi> for StrongAgent {
    fn begin(&mut self) -> Result<(), Problem> {
        self.nodes = 0;
        Ok(())
    }

    fn best_moves(
        &mut self,
        decision: Situation<'_, Reversi>,
        moves: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let board = *decision.position;
        let mut worth = |square: usize, depth: u32, beta: i32| {
            with_isa!(|isa| {
                -search(isa, board.after(isa, square), depth, -INFINITY, beta, &mut self.nodes)
            })
        };
        let mut squares: Vec<usize> = ones(with_isa!(|isa| board.moves(isa))).collect();
        squares.sort_by_cached_key(|&square| -worth(square, self.depth / 3, INFINITY));
        let mut best = 1 - INFINITY;
        for square in squares {
            let worth = worth(square, self.depth - 1, 1 - best);
            if worth > best {
                best = worth;
                moves.clear();
            }
            moves.extend((worth == best).then_some(square as Move));
        }
        moves.sort_unstable();
        moves.extend(moves.is_empty().then_some(PASS));
        Ok(())
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}
