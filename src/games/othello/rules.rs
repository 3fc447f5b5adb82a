//! Othello as the two-player machinery sees it.

use super::board::Board;
use super::notation::Start;
use super::players::Weights;
use crate::cpu::{Isa, ones, with_isa};
use crate::duel::{Diagram, Mark, Rules, Value, square_name};

/// A square, or [`PASS`].
pub type Move = u8;
pub const PASS: Move = 64;

pub struct Reversi {
    pub start: Start,
}

pub fn name(turn: Move) -> String {
    if turn == PASS { "pass".to_owned() } else { square_name(turn.into(), 8) }
}

#[inline(always)]
pub fn play(isa: impl Isa, board: Board, turn: Move) -> Board {
    if turn == PASS { board.passed() } else { board.after(isa, turn.into()) }
}

impl Rules for Reversi {
    type Position = Board;
    type Move = Move;

    fn start(&self) -> Board {
        self.start.board
    }

    fn outcome(&self, &board: &Board) -> Option<Value> {
        with_isa!(|isa| (board.moves(isa) == 0 && board.passed().moves(isa) == 0)
            .then(|| Value::of_sign(board.final_score())))
    }

    fn moves(&self, &board: &Board, moves: &mut Vec<Move>) {
        match with_isa!(|isa| board.moves(isa)) {
            0 => moves.push(PASS),
            squares => ones(squares).for_each(|square| moves.push(square as Move)),
        }
    }

    fn play(&self, &board: &Board, turn: Move) -> Board {
        with_isa!(|isa| play(isa, board, turn))
    }

    fn name(&self, _: &Board, turn: Move) -> String {
        name(turn)
    }

    fn canonical(&self, board: &Board) -> Board {
        board.canonical()
    }

    fn estimate(&self, &board: &Board) -> i32 {
        Weights::USUAL.estimate(board)
    }

    fn diagram(&self, board: &Board, ply: usize) -> Option<Diagram> {
        let black_moves = self.start.black_moves == ply.is_multiple_of(2);
        let disc = |square: usize| {
            (board.empty() >> square & 1 == 0).then_some(Mark {
                is_dark: (board.mine >> square & 1 == 1) == black_moves,
                size: 0.85,
            })
        };
        Some(Diagram { width: 8, height: 8, squares: (0..64).map(disc).collect() })
    }

    fn square(&self, turn: Move) -> Option<usize> {
        (turn != PASS).then_some(turn.into())
    }

    #[inline]
    fn playout(
        &self,
        &start: &Board,
        limit: usize,
        _: &mut Vec<Move>,
        mut pick: impl FnMut(usize, usize) -> usize,
    ) -> (Board, usize) {
        with_isa!(|isa| {
            let (mut board, mut ply) = (start, 0);
            while ply < limit {
                board = match board.moves(isa) {
                    0 if board.passed().moves(isa) == 0 => break,
                    0 => {
                        // A pass is a choice of one, and takes its draw like any other.
                        pick(ply, 1);
                        board.passed()
                    }
                    moves => board.after(
                        isa,
                        isa.nth_one(moves, pick(ply, moves.count_ones() as usize) as u32) as usize,
                    ),
                };
                ply += 1;
            }
            (board, ply)
        })
    }

    fn leaves(&self, &board: &Board, depth: u32, _: &mut Vec<Move>) -> (u64, u64) {
        // The last ply is counted without being played, and has about eight moves.
        let leaves = with_isa!(|isa| perft(isa, board, depth));
        (leaves, 1 + leaves / 8)
    }
}

/// A pass is one leaf, and so is a game that is over.
#[inline(always)]
fn last_ply(isa: impl Isa, board: Board) -> u64 {
    board.moves(isa).count_ones().max(1).into()
}

#[inline(always)]
fn perft(isa: impl Isa, board: Board, depth: u32) -> u64 {
    isa.call(
        #[inline(always)]
        move || {
            let (moves, mut leaves) = (board.moves(isa), 0);
            match depth {
                0 => return 1,
                1 => return last_ply(isa, board),
                _ if moves == 0 => {
                    return if board.passed().moves(isa) == 0 {
                        1
                    } else {
                        perft(isa, board.passed(), depth - 1)
                    };
                }
                _ => {}
            }
            for square in ones(moves) {
                let next = board.after(isa, square);
                leaves +=
                    if depth == 2 { last_ply(isa, next) } else { perft(isa, next, depth - 1) };
            }
            leaves
        },
    )
}
