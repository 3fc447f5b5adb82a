//! Move generation, with vector instructions where the CPU has them.

#[cfg(target_arch = "x86_64")]
use super::avx2;
use super::{Board, Move, PASS, portable};
use crate::cpu::Isa;

/// By square, for each line: the squares beyond it towards h8, and then those towards a1.
static RAYS: [[[u64; 4]; 2]; 64] = {
    let (mut rays, mut entry) = ([[[0; 4]; 2]; 64], 0);
    while entry < 64 * 8 {
        let (square, side, line) = (entry / 8, entry / 4 % 2, entry % 4);
        let (dx, dy) = [(1, 0), (0, 1), (1, 1), (-1, 1)][line];
        let sign = if side == 0 { 1 } else { -1 };
        let (mut x, mut y) = (square as i32 % 8 + sign * dx, square as i32 / 8 + sign * dy);
        while x >= 0 && x < 8 && y >= 0 && y < 8 {
            rays[square][side][line] |= 1 << (8 * y + x);
            (x, y) = (x + sign * dx, y + sign * dy);
        }
        entry += 1;
    }
    rays
};

impl Board {
    /// The squares that the side to move may play on.
    #[inline(always)]
    pub fn moves(self, isa: impl Isa) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = isa.avx2() {
            return avx2::moves(proof, self);
        }
        let _ = isa;
        portable::moves(self)
    }

    /// The discs that a move on an empty square turns. It is legal if there are any.
    #[inline(always)]
    pub fn flips(self, isa: impl Isa, square: usize) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = isa.avx2() {
            return avx2::flips(proof, self, &RAYS[square % 64]);
        }
        let _ = isa;
        portable::flips(self, &RAYS[square % 64])
    }

    #[inline(always)]
    pub fn after(self, isa: impl Isa, square: usize) -> Self {
        self.flipped(square, self.flips(isa, square))
    }

    #[inline(always)]
    pub fn play(self, isa: impl Isa, mv: Move) -> Self {
        if mv == PASS { self.passed() } else { self.after(isa, mv.into()) }
    }

    /// Whether neither side can move.
    #[inline(always)]
    pub fn is_over(self, isa: impl Isa) -> bool {
        self.moves(isa) == 0 && self.passed().moves(isa) == 0
    }
}
