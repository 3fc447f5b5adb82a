//! Moves and flips, with the four lines in the four lanes of a vector.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, Shl, Shr, Sub};

use super::{Board, PASSABLE, STEPS};
use crate::cpu::Avx2;

/// Four words. One can be made only with the proof that the CPU has AVX2.
#[derive(Clone, Copy)]
struct Lanes(__m256i);

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a `Lanes` exists, so the CPU has AVX2.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

operators! {
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    Add add _mm256_add_epi64,
    Sub sub _mm256_sub_epi64,
    Shl shl _mm256_sllv_epi64,
    Shr shr _mm256_srlv_epi64
}

impl Lanes {
    #[inline(always)]
    fn new(_: Avx2, words: [u64; 4]) -> Self {
        // SAFETY: any 32 bytes are a valid vector.
        Self(unsafe { transmute::<[u64; 4], __m256i>(words) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a `Lanes` exists, so the CPU has AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    /// All ones in each lane that is 0.
    #[inline(always)]
    fn is_zero(self) -> Self {
        // SAFETY: a `Lanes` exists, so the CPU has AVX2.
        Self(unsafe { _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `Lanes` exists, so the CPU has AVX2.
        unsafe {
            let half =
                _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }
}

/// Runs of the opponent's discs grow from the mover's by one, one, two and two squares.
#[inline(always)]
pub fn moves(proof: Avx2, board: Board) -> u64 {
    let (mine, step) = (Lanes::new(proof, [board.mine; 4]), Lanes::new(proof, STEPS));
    let over = Lanes::new(proof, [board.theirs; 4]) & Lanes::new(proof, PASSABLE);
    let leap = step + step;
    let (mut up, mut down) = (over & mine << step, over & mine >> step);
    (up, down) = (up | over & up << step, down | over & down >> step);
    let twos = over & over << step;
    for _ in 0..2 {
        (up, down) = (up | twos & up << leap, down | twos >> step & down >> leap);
    }
    (up << step | down >> step).union() & board.empty()
}

#[inline(always)]
pub fn flips(proof: Avx2, board: Board, rays: &[[u64; 4]; 2]) -> u64 {
    let (mine, theirs) = (Lanes::new(proof, [board.mine; 4]), Lanes::new(proof, [board.theirs; 4]));
    let (up, down) = (Lanes::new(proof, rays[0]), Lanes::new(proof, rays[1]));
    let step = Lanes::new(proof, STEPS);

    // Upwards, a borrow runs through their discs to the first square that is not theirs.
    let stops = up.without(theirs);
    let before = stops - Lanes::new(proof, [1; 4]);
    let upward = (up & before.without(stops)).without((stops.without(before) & mine).is_zero());

    // Downwards, that square is smeared over all that lie beyond it.
    let mut beyond = down.without(theirs);
    for shift in [step, step + step, step + step + step + step] {
        beyond = beyond | beyond >> shift;
    }
    let run = down.without(beyond);
    (upward | run.without((run >> step & down & mine).is_zero())).union()
}
