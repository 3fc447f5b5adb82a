//! The exact score as a method, and as the knowledge of a perfect player.

use super::board::Board;
use super::endgame::{Endgame, MAX_EMPTIES};
use super::rules::{self, Move, Reversi};
use crate::duel::players::SEATS;
use crate::duel::solve::{Solution, Theory};
use crate::duel::{self, Rules, Value};
use crate::game::{Answer, Computation, Metric, MoveValue, Quantity, Replay, Scale};

pub const SCORE: Metric = Metric::new(
    "score",
    Scale::Whole,
    "solve: the disc difference for the side to move; empty squares go to the winner",
);

/// The solver's table has a fixed size, so a budget buys it time: this many positions for each.
const NODES_PER_ENTRY: u64 = 300;
/// A perfect player does not try positions with more empty squares.
pub const MAX_PERFECT_EMPTIES: u32 = 24;

pub struct Solve {
    pub rules: Reversi,
    pub budget: usize,
    pub all_moves_up_to: u32,
}

impl Solve {
    fn endgame(&self) -> Option<Endgame> {
        let empties = self.rules.start().empties();
        let is_over = self.rules.outcome(&self.rules.start()).is_some();
        (empties <= MAX_EMPTIES || is_over).then(|| {
            Endgame::new(if is_over { 0 } else { empties }, NODES_PER_ENTRY * self.budget as u64)
        })
    }

    fn best_line(&self, endgame: &mut Endgame) -> Vec<Move> {
        let (mut board, mut line) = (self.rules.start(), Vec::new());
        while let Ok(&[turn]) = endgame.best_moves(board, false).as_deref() {
            board = self.rules.play(&board, turn);
            line.push(turn);
        }
        line
    }
}

impl Computation for Solve {
    fn metrics(&self) -> Vec<Metric> {
        vec![SCORE]
    }

    fn compute(&self) -> Answer {
        let board = self.rules.start();
        let Some(mut endgame) = self.endgame() else {
            return Answer::unsolved(format!(
                "A position with more than {MAX_EMPTIES} empty squares is out of reach; start from a later one."
            ));
        };
        let Ok(score) = endgame.score(board) else {
            return Answer::unsolved(
                "The position is too hard to solve within the budget; raise budget, or start from a later one.",
            );
        };
        let (line, all) = (self.best_line(&mut endgame), board.empties() <= self.all_moves_up_to);
        let first_move = |turn: Move| {
            let value = if line.first() == Some(&turn) {
                Some(score)
            } else {
                all.then(|| endgame.score(self.rules.play(&board, turn)).ok())
                    .flatten()
                    .map(|score| -score)
            };
            MoveValue { name: rules::name(turn), value, remoteness: None }
        };
        let moves = duel::legal(&self.rules, &board).into_iter().map(first_move).collect();
        let notes = Vec::from_iter((!all).then(|| {
            "Only a best first move was scored; raise all_moves_up_to for the others.".to_owned()
        }));
        Answer {
            moves,
            line: line.into_iter().map(rules::name).collect(),
            notes,
            ..Answer::new([Quantity::whole(score)])
        }
    }

    fn replay(&self) -> Option<Replay> {
        let line =
            self.endgame().map(|mut endgame| self.best_line(&mut endgame)).unwrap_or_default();
        Some(duel::replay(
            &self.rules,
            &line,
            SEATS,
            line.is_empty().then(|| "no line is known".to_owned()),
        ))
    }
}

/// The solver is made when it is first needed, to suit that position.
struct Exactly {
    endgame: Option<Endgame>,
    budget: usize,
}

pub fn theory(_: &Reversi, budget: usize) -> Box<dyn Theory<Reversi> + '_> {
    Box::new(Exactly { endgame: None, budget })
}

impl Exactly {
    fn endgame(&mut self, board: Board) -> Option<&mut Endgame> {
        let make = || Endgame::new(board.empties().max(14), NODES_PER_ENTRY * self.budget as u64);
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
        self.endgame(board)?.best_moves(board, true).ok()
    }

    fn is_complete(&self) -> bool {
        true
    }
}
