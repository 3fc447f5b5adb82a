//! Ordered alpha-beta on what experienced players look at. It is the `strong` player's judgement,
//! and puts the endgame's moves in order.

use super::board::{Board, CORNERS, X_SQUARES, around};
use crate::cpu::{Isa, ones};

pub const INFINITY: i32 = 1 << 24;
/// A finished game outweighs any estimate.
const DISC_AT_THE_END: i32 = 2000;
/// No position has more moves than empty squares.
const MAX_MOVES: usize = 64;

/// Weighs mobility, potential mobility, corners, and discs that would give a corner away.
#[inline(always)]
fn estimate(isa: impl Isa, board: Board) -> i32 {
    let count = |squares: u64| squares.count_ones() as i32;
    let empty = board.empty();
    let risky = around(empty & CORNERS);
    let anchored = around(!empty & CORNERS) & !X_SQUARES;
    let mut total = 0;
    for (sign, side) in [(1, board), (-1, board.passed())] {
        let moves = side.moves(isa);
        let freedom = 12 * count(moves)
            + 20 * count(moves & CORNERS)
            + 4 * count(around(side.theirs) & empty)
            - 3 * count(around(empty) & side.mine);
        let corners = 70 * count(side.mine & CORNERS)
            + 14 * count(side.mine & anchored & around(side.mine & CORNERS));
        let risks = 12 * count(side.mine & risky) + 28 * count(side.mine & risky & X_SQUARES);
        total += sign * (freedom + corners - risks);
    }
    total
}

/// The worth of a position to its mover: exact between `alpha` and `beta`, and otherwise a bound.
#[inline(always)]
pub fn search(
    isa: impl Isa,
    board: Board,
    depth: u32,
    mut alpha: i32,
    beta: i32,
    nodes: &mut u64,
) -> i32 {
    *nodes += 1;
    if depth == 0 {
        return if board.empty() == 0 {
            DISC_AT_THE_END * board.final_score()
        } else {
            estimate(isa, board)
        };
    }
    isa.call(
        #[inline(always)]
        move || {
            let moves = board.moves(isa);
            if moves == 0 {
                return if board.passed().moves(isa) == 0 {
                    DISC_AT_THE_END * board.final_score()
                } else {
                    -search(isa, board.passed(), depth, -beta, -alpha, nodes)
                };
            }
            // A key has a move's cost in its high bits and its square in the low, so the cheapest
            // sorts first.
            let (mut keys, mut count) = ([0; MAX_MOVES], 0);
            for square in ones(moves) {
                let cost = if depth > 1 { estimate(isa, board.after(isa, square)) } else { 0 };
                keys[count] = cost << 6 | square as i32;
                count += 1;
            }
            keys[..count].sort_unstable();
            let mut best = -INFINITY;
            for key in &keys[..count] {
                let next = board.after(isa, *key as usize % 64);
                best = best.max(-search(isa, next, depth - 1, -beta, -alpha, nodes));
                alpha = alpha.max(best);
                if alpha >= beta {
                    break;
                }
            }
            best
        },
    )
}
