//! Moves and flips, a line at a time.

use super::{Board, PASSABLE, STEPS};

#[inline(always)]
pub fn moves(board: Board) -> u64 {
    let mut reached = 0;
    for (step, passable) in STEPS.into_iter().zip(PASSABLE) {
        let over = board.theirs & passable;
        let (mut up, mut down) = (over & board.mine << step, over & board.mine >> step);
        for _ in 0..5 {
            (up, down) = (up | over & up << step, down | over & down >> step);
        }
        reached |= up << step | down >> step;
    }
    reached & board.empty()
}

/// On each ray, the discs before the first square that is not theirs, if that one is mine.
#[inline(always)]
pub fn flips(board: Board, [up, down]: &[[u64; 4]; 2]) -> u64 {
    let mut flips = 0;
    for (&up, &down) in up.iter().zip(down) {
        let stops = up & !board.theirs;
        let lowest = stops & stops.wrapping_neg() & board.mine;
        let highest = (1 << 63 >> (down & !board.theirs | 1).leading_zeros()) & down & board.mine;
        flips |= up & lowest.saturating_sub(1) | down & (highest << 1).wrapping_neg();
    }
    flips
}
