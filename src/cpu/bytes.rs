//! Thirty-two bytes that are worked on at once. Left to itself, the compiler often takes them apart.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

use super::Isa;

/// A comparison gives all ones in the lanes where it holds, and 0 in the others.
#[derive(Clone, Copy)]
pub struct Bytes<I>(pub I, pub [u8; 32]);

macro_rules! lanewise {
    ($($(#[$doc:meta])* $name:ident: $intrinsic:ident, $portable:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: Self) -> Self {
            #[cfg(target_arch = "x86_64")]
            if self.0.avx2().is_some() {
                // SAFETY: the CPU has AVX2, as `avx2` has just proved.
                return self.with(unsafe { $intrinsic(self.vector(), other.vector()) });
            }
            self.zip(other, $portable)
        }
    )*};
}

impl<I: Isa> Bytes<I> {
    #[inline(always)]
    pub fn all(isa: I, byte: u8) -> Self {
        Self(isa, [byte; _])
    }

    lanewise! {
        min: _mm256_min_epu8, u8::min;
        max: _mm256_max_epu8, u8::max;
        and: _mm256_and_si256, |a, b| a & b;
        or: _mm256_or_si256, |a, b| a | b;
        /// Wraps round. Adding a comparison takes 1 away where it holds.
        add: _mm256_add_epi8, u8::wrapping_add;
        sub: _mm256_sub_epi8, u8::wrapping_sub;
        equals: _mm256_cmpeq_epi8, |a, b| u8::from(a == b).wrapping_neg();
        /// As signed bytes.
        exceeds: _mm256_cmpgt_epi8, |a, b| u8::from(a as i8 > b as i8).wrapping_neg();
    }

    /// Each byte's `value`, which must be 0 from 128 up, and below that depend on only the last four
    /// bits, for the bytes that there are.
    #[inline(always)]
    pub fn map(self, value: impl Fn(u8) -> u8) -> Self {
        #[cfg(target_arch = "x86_64")]
        if self.0.avx2().is_some() {
            let mut table = Self(self.0, [0; 32]);
            (0..32).for_each(|index| table.1[index] = value(index as u8 % 16));
            // SAFETY: the CPU has AVX2, as `avx2` has just proved.
            return self.with(unsafe { _mm256_shuffle_epi8(table.vector(), self.vector()) });
        }
        self.zip(
            self,
            #[inline(always)]
            |byte, _| value(byte),
        )
    }

    /// The compiler vectorises this plain loop for any processor, which it does not do for `array::map`.
    #[inline(always)]
    fn zip(mut self, other: Self, value: impl Fn(u8, u8) -> u8) -> Self {
        for lane in 0..32 {
            self.1[lane] = value(self.1[lane], other.1[lane]);
        }
        self
    }

    /// The set of lanes in which a comparison holds.
    #[inline(always)]
    pub fn lanes(self) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.0.avx2().is_some() {
            // SAFETY: the CPU has AVX2, as `avx2` has just proved.
            return unsafe { _mm256_movemask_epi8(self.vector()) } as u32;
        }
        let of_eight = |eight: &[u8; 8]| {
            // Each byte keeps the bit of its place, and the product adds them up in the top byte.
            (u64::from_le_bytes(*eight) & 0x8040_2010_0804_0201).wrapping_mul(u64::MAX / 255) >> 56
        };
        self.1.as_chunks().0.iter().rfold(0, |lanes, eight| lanes << 8 | of_eight(eight) as u32)
    }
}

#[cfg(target_arch = "x86_64")]
impl<I> Bytes<I> {
    #[inline(always)]
    fn vector(self) -> __m256i {
        // SAFETY: any 32 bytes are a valid vector.
        unsafe { transmute::<[u8; 32], __m256i>(self.1) }
    }

    #[inline(always)]
    fn with(self, vector: __m256i) -> Self {
        // SAFETY: any vector is 32 valid bytes.
        Self(self.0, unsafe { transmute::<__m256i, [u8; 32]>(vector) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cpu::{Portable, with_isa};

    fn results(isa: impl Isa, a: [u8; 32], b: [u8; 32]) -> ([[u8; 32]; 9], u32) {
        let (a, b) = (Bytes(isa, a), Bytes(isa, b));
        let mapped = a.map(|byte| if byte < 128 { byte % 16 * 17 } else { 0 });
        let all = [
            a.min(b),
            a.max(b),
            a.and(b),
            a.or(b),
            a.add(b),
            a.sub(b),
            a.equals(a.max(b)),
            a.exceeds(b),
            mapped,
        ];
        (all.map(|bytes| bytes.1), a.exceeds(b).lanes())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn every_instruction_set_gives_the_same_bytes(a: [u8; 32], b: [u8; 32]) {
            assert_eq!(with_isa!(|isa| results(isa, a, b)), results(Portable, a, b));
        }
    }
}
