//! A player of our own: ordered alpha-beta on what experienced players look at.

use super::super::board::{Board, CORNERS, around};
use super::super::rules::{Move, PASS, Reversi};
use crate::cpu::{Isa, ones, with_isa};
use crate::duel::players::{Failure, Mind, Player, Traits, Turn};
use crate::random::Stream;

pub const INFINITY: i32 = 1 << 24;
/// A finished game outweighs any estimate.
const DISC_AT_THE_END: i32 = 2000;
const X_SQUARES: u64 = 0x0042_0000_0000_4200;
/// No position has more moves than empty squares.
const MAX_MOVES: usize = 64;

/// Moves, moves to come, corners, and discs that would give a corner away.
#[inline(always)]
fn estimate(isa: impl Isa, board: Board) -> i32 {
    let (empty, count) = (board.empty(), |squares: u64| squares.count_ones() as i32);
    let (risky, anchored) = (around(empty & CORNERS), around(!empty & CORNERS) & !X_SQUARES);
    let mut total = 0;
    for (sign, side) in [(1, board), (-1, board.passed())] {
        let moves = side.moves(isa);
        let freedom = 12 * count(moves)
            + 20 * count(moves & CORNERS)
            + 4 * count(around(side.theirs) & empty)
            - 3 * count(around(empty) & side.mine);
        let corners = 70 * count(side.mine & CORNERS)
            + 14 * count(side.mine & anchored & around(side.mine & CORNERS));
        total += sign
            * (freedom + corners
                - 12 * count(side.mine & risky)
                - 28 * count(side.mine & risky & X_SQUARES));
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
            let (mut keys, mut count, mut best) = ([0; MAX_MOVES], 0, -INFINITY);
            for square in ones(moves) {
                keys[count] =
                    if depth > 1 { estimate(isa, board.after(isa, square)) << 6 } else { 0 }
                        | square as i32;
                count += 1;
            }
            keys[..count].sort_unstable();
            for key in &keys[..count] {
                best = best.max(-search(
                    isa,
                    board.after(isa, *key as usize % 64),
                    depth - 1,
                    -beta,
                    -alpha,
                    nodes,
                ));
                alpha = alpha.max(best);
                if alpha >= beta {
                    break;
                }
            }
            best
        },
    )
}

pub struct Strong {
    pub depth: u32,
}

struct StrongMind {
    depth: u32,
    nodes: u64,
}

impl Player<Reversi> for Strong {
    fn traits(&self) -> Traits {
        Traits { has_known_odds: true, is_symmetric: true, ..Traits::default() }
    }

    fn mind(&self) -> Box<dyn Mind<Reversi> + '_> {
        Box::new(StrongMind { depth: self.depth, nodes: 0 })
    }
}

impl Mind<Reversi> for StrongMind {
    fn begin(&mut self) {
        self.nodes = 0;
    }

    fn favourites(
        &mut self,
        turn: Turn<'_, Reversi>,
        _: &mut Stream,
        moves: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        let (board, mut best) = (*turn.position, 1 - INFINITY);
        let mut worth = |square: usize, depth: u32, beta: i32| {
            with_isa!(|isa| -search(
                isa,
                board.after(isa, square),
                depth,
                -INFINITY,
                beta,
                &mut self.nodes
            ))
        };
        let mut squares: Vec<usize> = ones(with_isa!(|isa| board.moves(isa))).collect();
        squares.sort_by_cached_key(|&square| -worth(square, self.depth / 3, INFINITY));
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
