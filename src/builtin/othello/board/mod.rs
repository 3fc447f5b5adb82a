//! Two sets of discs. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod moves;
mod portable;
mod stability;
#[cfg(test)]
pub mod tests;

/// A square, or [`PASS`].
pub type Move = u8;
pub const PASS: Move = 64;

/// The disc difference when one side has the whole board.
pub const MAX_SCORE: i32 = 64;
/// Below every score: the best so far, before any move has been tried.
pub const NO_SCORE: i32 = -MAX_SCORE - 1;

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares that touch a corner along a diagonal.
pub const X_SQUARES: u64 = 0x0042_0000_0000_4200;
const NOT_A_FILE: u64 = 0xFEFE_FEFE_FEFE_FEFE;
const NOT_H_FILE: u64 = 0x7F7F_7F7F_7F7F_7F7F;
const INNER_FILES: u64 = NOT_A_FILE & NOT_H_FILE;

/// The four lines through a square, as the step to the next higher bit.
const STEPS: [u64; 4] = [1, 8, 9, 7];
/// For each line, the squares that can be passed over without wrapping round the board.
const PASSABLE: [u64; 4] = [INNER_FILES, u64::MAX, INNER_FILES, INNER_FILES];

/// A position, as the side to move sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub mine: u64,
    pub theirs: u64,
}

impl Board {
    /// Black to move.
    pub const OPENING: Self = Self { mine: 1 << 28 | 1 << 35, theirs: 1 << 27 | 1 << 36 };

    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.mine | self.theirs)
    }

    #[inline(always)]
    pub fn empties(self) -> u32 {
        self.empty().count_ones()
    }

    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { mine: self.theirs, theirs: self.mine }
    }

    /// The position after a move that turns these discs, as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self, square: usize, flips: u64) -> Self {
        Self { mine: self.theirs ^ flips, theirs: self.mine | flips | 1 << square }
    }

    /// The disc difference of a finished game. Empty squares go to the winner.
    #[inline(always)]
    pub fn final_score(self) -> i32 {
        let lead = self.mine.count_ones() as i32 - self.theirs.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    /// The least of the position's eight rotations and reflections.
    pub fn canonical(self) -> Self {
        let each = |board: Self, change: fn(u64) -> u64| Self {
            mine: change(board.mine),
            theirs: change(board.theirs),
        };
        let moves =
            [self, each(self, transposed)].map(|board| [board, each(board, u64::swap_bytes)]);
        moves
            .as_flattened()
            .iter()
            .fold(self, |least, &board| least.min(board).min(each(board, u64::reverse_bits)))
    }
}

/// Mirrored in the diagonal, by swapping blocks of four squares a side, then two, then one.
fn transposed(mut discs: u64) -> u64 {
    for (mask, distance) in
        [(0x0F0F_0F0F_0000_0000, 28), (0x3333_0000_3333_0000, 14), (0x5500_5500_5500_5500, 7)]
    {
        let differing = mask & (discs ^ discs << distance);
        discs ^= differing ^ differing >> distance;
    }
    discs
}

/// These squares and all their neighbours.
#[inline(always)]
pub fn around(squares: u64) -> u64 {
    let row = squares | (squares << 1 & NOT_A_FILE) | (squares >> 1 & NOT_H_FILE);
    row | row << 8 | row >> 8
}
