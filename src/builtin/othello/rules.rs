//! Othello as the two-player machinery sees it.

use std::sync::Arc;

use super::board::{Board, Move, PASS};
use super::notation::{self, Start};
use super::weights::Weights;
use crate::cpu::{Isa, ones, with_isa};
use crate::duel::{Diagram, Leaves, Mark, Playout, Rules, Value};
use crate::english::counted;

pub struct Reversi {
    pub start: Start,
    /// Openings that the trials use in turn, in place of `start`.
    pub book: Arc<[Self]>,
}

impl Reversi {
    pub fn new(start: Start) -> Self {
        Self { start, book: Arc::default() }
    }
}

impl Rules for Reversi {
    type Position = Board;
    type Move = Move;

    fn start(&self) -> Board {
        self.start.board
    }

    fn outcome(&self, &board: &Board) -> Option<Value> {
        with_isa!(|isa| board.is_over(isa).then(|| Value::of_sign(board.final_score())))
    }

    fn moves(&self, &board: &Board, moves: &mut Vec<Move>) {
        match with_isa!(|isa| board.moves(isa)) {
            0 => moves.push(PASS),
            squares => ones(squares).for_each(|square| moves.push(square as Move)),
        }
    }

    fn play(&self, &board: &Board, mv: Move) -> Board {
        with_isa!(|isa| board.play(isa, mv))
    }

    fn name(&self, _: &Board, mv: Move) -> String {
        notation::name(mv)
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
            let is_dark = (board.mine >> square & 1 == 1) == black_moves;
            (board.empty() >> square & 1 == 0).then_some(Mark::new(is_dark, 0.85))
        };
        let side = |(colour, is_dark): (&str, bool)| {
            let discs = (0..64).filter_map(disc).filter(|disc| disc.is_dark == is_dark).count();
            format!("{colour}, with {}", counted(discs as u64, "disc"))
        };
        let sides = [("black", true), ("white", false)].map(side);
        Some(Diagram::new(8, 8, (0..64).map(disc)).with_sides(sides, self.start.black_moves))
    }

    fn book(&self) -> &[Self] {
        &self.book
    }

    fn transcript(&self, moves: &[Move]) -> String {
        notation::transcript(&self.start, moves)
    }

    fn square(&self, mv: Move) -> Option<usize> {
        (mv != PASS).then_some(mv.into())
    }

    #[inline]
    fn playout(
        &self,
        &start: &Board,
        limit: usize,
        _: &mut Vec<Move>,
        mut pick: impl FnMut(usize, usize) -> usize,
    ) -> Playout<Board> {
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
                    moves => {
                        let choice = pick(ply, moves.count_ones() as usize);
                        board.after(isa, isa.nth_one(moves, choice as u32) as usize)
                    }
                };
                ply += 1;
            }
            Playout { last: board, plies: ply }
        })
    }

    fn leaves(&self, &board: &Board, depth: u32, _: &mut Vec<Move>) -> Leaves {
        // The last ply is counted without being played, and has about eight moves.
        let found = with_isa!(|isa| perft(isa, board, depth));
        Leaves { found, visited: 1 + found / 8 }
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
