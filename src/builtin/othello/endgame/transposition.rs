//! The transposition table: bounds on the scores of positions that have been searched.

use crate::builtin::othello::board::{Board, MAX_SCORE, Move, PASS};
use crate::cpu::Isa;

/// The table has between 2⁶ and 2²¹ buckets of 64 bytes.
const MIN_BITS: u32 = 6;
const MAX_BITS: u32 = 21;
/// The positions in a bucket.
const WAYS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Bounds {
    low: i8,
    high: i8,
    /// The move that last proved a lower bound, or [`PASS`] if none has.
    pub best: Move,
}

impl Bounds {
    pub const ANY: Self = Self { low: -MAX_SCORE as i8, high: MAX_SCORE as i8, best: PASS };

    /// The bound that answers whether the score is above `alpha`, if either does.
    #[inline(always)]
    pub fn settle(self, alpha: i32) -> Option<i32> {
        let (low, high) = (self.low.into(), self.high.into());
        if low > alpha { Some(low) } else { (high <= alpha).then_some(high) }
    }

    #[inline(always)]
    pub fn narrowed(self, alpha: i32, bound: i32, mv: Move) -> Self {
        if bound > alpha {
            Self { low: bound as i8, best: mv, ..self }
        } else {
            Self { high: bound as i8, ..self }
        }
    }
}

/// Three positions in one cache line. Each is stored whole, so a hit is never a false one.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    boards: [Board; WAYS],
    bounds: [Bounds; WAYS],
    empties: [u8; WAYS],
}

pub struct TranspositionTable {
    buckets: Vec<Bucket>,
    shift: u32,
}

impl TranspositionTable {
    pub fn new(empties: u32) -> Self {
        let bits = (3 * empties / 2).saturating_sub(11).clamp(MIN_BITS, MAX_BITS);
        Self { buckets: vec![Bucket::default(); 1 << bits], shift: 64 - bits }
    }

    pub fn clear(&mut self) {
        self.buckets.fill(Bucket::default());
    }

    #[inline(always)]
    fn index(&self, board: Board) -> usize {
        let mixed = board.mine.wrapping_mul(0x9E37_79B9_7F4A_7C15)
            ^ board.theirs.wrapping_mul(0xBF58_476D_1CE4_E5B9).rotate_left(32);
        (mixed.wrapping_mul(0x94D0_49BB_1331_11EB) >> self.shift) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, isa: impl Isa, board: Board) {
        isa.prefetch(&self.buckets[self.index(board)]);
    }

    #[inline(always)]
    pub fn get(&self, board: Board) -> Option<Bounds> {
        let bucket = &self.buckets[self.index(board)];
        bucket.boards.iter().position(|&stored| stored == board).map(|way| bucket.bounds[way])
    }

    /// A new position replaces the one in its bucket that took the least work to search.
    #[inline(always)]
    pub fn put(&mut self, board: Board, empties: u32, bounds: Bounds) {
        let index = self.index(board);
        let bucket = &mut self.buckets[index];
        let worth =
            |&way: &usize| if bucket.boards[way] == board { 0 } else { 1 + bucket.empties[way] };
        let way = (0..WAYS).min_by_key(worth).unwrap_or(0);
        bucket.boards[way] = board;
        bucket.bounds[way] = bounds;
        bucket.empties[way] = empties as u8;
    }
}
