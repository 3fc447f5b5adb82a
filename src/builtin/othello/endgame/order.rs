//! Move ordering: first the move that leaves the opponent the least mobility.

use crate::builtin::othello::board::{Board, CORNERS, Move, X_SQUARES, around};
use crate::cpu::{Isa, ones};

/// The most empty squares that the solver takes on. With more, no budget is enough.
pub const MAX_EMPTIES: u32 = 36;
/// A position has no more moves than empty squares.
const MAX_MOVES: usize = MAX_EMPTIES as usize;
/// Worth is cut off here, so that a cost still fits in its key.
const MAX_WORTH: i32 = 50_000;

/// Every square of the quadrants that have an odd number of empty ones.
#[inline(always)]
pub fn odd_quadrants(empty: u64) -> u64 {
    let rows = empty ^ empty >> 16;
    let rows = rows ^ rows >> 8;
    let quads = rows ^ rows >> 2;
    ((quads ^ quads >> 1) & 0x11_0000_0011) * 0x0F0F_0F0F
}

/// The plies of ordinary search that it pays to spend on each move before choosing among them.
pub fn look_ahead(empties: u32) -> Option<u32> {
    match empties {
        ..=12 => None,
        _ => Some(((empties - 13) / 2).min(6)),
    }
}

pub struct Candidates {
    board: Board,
    /// From the high bits down: a move's cost, its index in `flips`, and its square.
    keys: [i32; MAX_MOVES],
    flips: [u64; MAX_MOVES],
    count: usize,
}

impl Candidates {
    /// `note` is shown each position that a move leads to.
    #[inline(always)]
    pub fn new(isa: impl Isa, board: Board, moves: u64, mut note: impl FnMut(Board)) -> Self {
        let mut candidates = Self { board, keys: [0; _], flips: [0; _], count: 0 };
        let odd = odd_quadrants(board.empty());
        for square in ones(moves) {
            let flips = board.flips(isa, square);
            let next = board.flipped(square, flips);
            note(next);
            let is = |squares: u64| (squares >> square & 1) as i32;
            let replies = next.moves(isa);
            let mobility = (replies.count_ones() + (replies & CORNERS).count_ones()) as i32;
            let frontier = (around(next.theirs) & next.empty()).count_ones() as i32;
            let cost =
                16 * mobility + 2 * frontier - 14 * is(CORNERS) + 6 * is(X_SQUARES) - 5 * is(odd);
            candidates.keys[candidates.count] =
                cost << 12 | (candidates.count << 6 | square) as i32;
            candidates.flips[candidates.count] = flips;
            candidates.count += 1;
        }
        candidates
    }

    #[inline(always)]
    fn get(&self, key: i32) -> (Move, Board) {
        let square = key as usize % 64;
        (square as Move, self.board.flipped(square, self.flips[(key as usize >> 6) % 64]))
    }

    #[inline(always)]
    pub fn all(&self) -> impl Iterator<Item = (Move, Board)> {
        self.keys[..self.count].iter().map(|&key| self.get(key))
    }

    /// Adds to each cost what the position is worth to the opponent.
    #[inline(always)]
    pub fn refine(&mut self, mut worth: impl FnMut(Board) -> i32) {
        for index in 0..self.count {
            let (_, next) = self.get(self.keys[index]);
            self.keys[index] += worth(next).clamp(-MAX_WORTH, MAX_WORTH) << 12;
        }
    }

    /// The cheapest of the moves that are left.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Move, Board)> {
        self.count = self.count.checked_sub(1)?;
        let mut least = self.keys[self.count];
        for key in &mut self.keys[..self.count] {
            (least, *key) = (least.min(*key), least.max(*key));
        }
        Some(self.get(least))
    }
}
