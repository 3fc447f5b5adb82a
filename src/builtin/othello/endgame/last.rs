//! The last five squares, where trying a square is cheaper than listing the moves.
//!
//! Each number of squares has a function of its own, so that each can be inlined in the next.

use super::order::odd_quadrants;
use crate::builtin::othello::board::{Board, NO_SCORE, around};
use crate::cpu::Isa;

/// A lower bound if it is above `alpha`, and otherwise an upper bound.
#[inline(always)]
pub fn search(isa: impl Isa, board: Board, alpha: i32, nodes: &mut u64) -> i32 {
    match board.empties() {
        0 => board.final_score(),
        1 => one(isa, board),
        2 => two(isa, board, alpha, nodes),
        3 => three(isa, board, alpha, nodes),
        4 => four(isa, board, alpha, nodes),
        _ => five(isa, board, alpha, nodes),
    }
}

#[inline(always)]
fn one(isa: impl Isa, board: Board) -> i32 {
    let square = board.empty().trailing_zeros() as usize;
    let lead = 2 * board.mine.count_ones() as i32 - 63;
    match board.flips(isa, square).count_ones() as i32 {
        0 => match board.passed().flips(isa, square).count_ones() as i32 {
            0 => lead + lead.signum(),
            turned => lead - 1 - 2 * turned,
        },
        turned => lead + 1 + 2 * turned,
    }
}

/// Tries the squares in `order`, and hands each position that results to `deeper`.
#[inline(always)]
fn best_of(
    isa: impl Isa,
    board: Board,
    alpha: i32,
    order: [u64; 2],
    mut deeper: impl FnMut(Board, i32) -> i32,
) -> i32 {
    let (mut board, mut alpha) = (board, alpha);
    for sign in [1, -1] {
        let (mut best, near) = (NO_SCORE, around(board.theirs));
        let (mut squares, mut later) = (order[0] & near, order[1] & near);
        while squares | later != 0 {
            (squares, later) =
                std::hint::select_unpredictable(squares == 0, (later, 0), (squares, later));
            let square = squares.trailing_zeros() as usize;
            squares &= squares - 1;
            let flips = board.flips(isa, square);
            if flips != 0 {
                best = best.max(-deeper(board.flipped(square, flips), -alpha - 1));
                if best > alpha {
                    break;
                }
            }
        }
        if best > NO_SCORE {
            return sign * best;
        }
        (board, alpha) = (board.passed(), -alpha - 1);
    }
    board.final_score()
}

/// The last move in a region is usually the best, so squares of odd regions come first.
#[inline(always)]
fn by_parity(board: Board) -> [u64; 2] {
    let odd = odd_quadrants(board.empty());
    [board.empty() & odd, board.empty() & !odd]
}

#[inline(always)]
fn two(isa: impl Isa, board: Board, alpha: i32, nodes: &mut u64) -> i32 {
    *nodes += 2;
    best_of(
        isa,
        board,
        alpha,
        [board.empty(), 0],
        #[inline(always)]
        |next, _| one(isa, next),
    )
}

#[inline(always)]
fn three(isa: impl Isa, board: Board, alpha: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    best_of(
        isa,
        board,
        alpha,
        by_parity(board),
        #[inline(always)]
        |next, alpha| two(isa, next, alpha, nodes),
    )
}

#[inline(always)]
fn four(isa: impl Isa, board: Board, alpha: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    isa.call(
        #[inline(always)]
        move || {
            best_of(
                isa,
                board,
                alpha,
                by_parity(board),
                #[inline(always)]
                |next, alpha| three(isa, next, alpha, nodes),
            )
        },
    )
}

#[inline(always)]
fn five(isa: impl Isa, board: Board, alpha: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    best_of(
        isa,
        board,
        alpha,
        by_parity(board),
        #[inline(always)]
        |next, alpha| four(isa, next, alpha, nodes),
    )
}
