//! The endgame solver, as the knowledge of a perfect player.

use super::board::{Board, Move};
use super::endgame::Endgame;
use super::rules::Reversi;
use crate::duel::Value;
use crate::duel::solve::{Solution, Theory};

/// A perfect player does not try positions with more empty squares.
pub const MAX_PERFECT_EMPTIES: u32 = 24;
/// The table suits at least this many, because an audit asks about ever earlier positions.
const MIN_TABLE_EMPTIES: u32 = 14;

/// The solver is made when it is first needed, to suit that position.
struct Exactly {
    endgame: Option<Endgame<'static>>,
    budget: usize,
}

pub fn new(_: &Reversi, budget: usize) -> Box<dyn Theory<Reversi> + '_> {
    Box::new(Exactly { endgame: None, budget })
}

impl Exactly {
    fn endgame(&mut self, board: Board) -> Option<&mut Endgame<'static>> {
        let make = || Endgame::with_budget(board.empties().max(MIN_TABLE_EMPTIES), self.budget);
        (board.empties() <= MAX_PERFECT_EMPTIES).then(|| self.endgame.get_or_insert_with(make))
    }
}

impl Theory<Reversi> for Exactly {
    fn solve(&mut self, &board: &Board) -> Option<Solution> {
        let endgame = self.endgame(board)?;
        let value = if endgame.bound(board, 0).ok()? > 0 {
            Value::Win
        } else {
            Value::of_sign(endgame.bound(board, -1).ok()?.min(0))
        };
        Some(Solution { value, remoteness: None })
    }

    fn best_moves(&mut self, &board: &Board) -> Option<Vec<Move>> {
        self.endgame(board)?.best_moves(board).ok()
    }

    fn is_complete(&self) -> bool {
        true
    }
}
