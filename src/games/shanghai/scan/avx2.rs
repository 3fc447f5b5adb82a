//! The scanner for x86-64 with AVX2 and BMI2.
#![allow(unsafe_code)]

use std::arch::x86_64::{__m256i, _mm256_movemask_epi8, _mm256_shuffle_epi8};
use std::mem::transmute;

use super::{Hold, Job, Kinds, MAX_KINDS, Scanner};
use crate::cpu::{Avx2, Isa};

/// By a hold's two side counts, all ones if a side is untouched. A shuffle looks 32 holds up at
/// once, and gives 0 for those whose top bit is set: the covered and the gone.
const OPEN_SIDES: [u8; 32] = {
    let (mut table, mut index) = ([0; 32], 0);
    while index < 32 {
        table[index] = if Hold(index as u8 % 16).is_free() { 0xFF } else { 0 };
        index += 1;
    }
    table
};

/// Scans 32 × `VECTORS` kinds. With two or fewer, the upper half of each set compiles away.
#[derive(Clone, Copy)]
struct Vectors<const VECTORS: usize>(Avx2);

pub fn run<J: Job>(avx2: Avx2, kinds: usize, job: J) -> J::Output {
    match kinds {
        ..=64 => avx2.call(
            #[inline(always)]
            || job.run(Vectors::<2>(avx2)),
        ),
        _ => avx2.call(
            #[inline(always)]
            || job.run(Vectors::<4>(avx2)),
        ),
    }
}

impl<const VECTORS: usize> Scanner for Vectors<VECTORS> {
    #[inline(always)]
    fn free(self, holds: &[Hold; MAX_KINDS], _: usize) -> Kinds {
        let mut set = 0;
        for (index, &holds) in holds.as_chunks::<32>().0[..VECTORS].iter().enumerate() {
            // SAFETY: `self` proves that the CPU has AVX2, and any 32 bytes are a valid vector.
            let free = unsafe {
                _mm256_movemask_epi8(_mm256_shuffle_epi8(
                    transmute::<[u8; 32], __m256i>(OPEN_SIDES),
                    transmute::<[Hold; 32], __m256i>(holds),
                ))
            };
            set |= Kinds::from(free as u32) << (32 * index);
        }
        set
    }

    #[inline(always)]
    fn nth(self, set: Kinds, n: u32) -> u32 {
        let below = (set as u64).count_ones();
        let (word, n, base) = if VECTORS <= 2 || n < below {
            (set as u64, n, 0)
        } else {
            ((set >> 64) as u64, n - below, 64)
        };
        base + self.0.nth_one(word, n)
    }
}
