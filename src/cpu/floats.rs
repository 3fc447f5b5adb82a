//! The widest registers that can multiply and add in one step. Such a step rounds alike everywhere,
//! so their width changes no result.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

type Sixteen = [f32; 16];

/// Registers that this CPU is known to have.
#[derive(Clone, Copy)]
pub struct Floats(Width);

#[derive(Clone, Copy, PartialEq)]
enum Width {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Works on sixteen floats of each operand, as many at a time as fit. Left to itself, the compiler
/// often takes them one by one.
macro_rules! by_width {
    ($floats:expr, |$($operand:ident),*| {
        Portable => $one:expr, Avx2 => $eight:expr, Avx512 => $sixteen:expr,
    }) => {
        match $floats.0 {
            Width::Portable => std::array::from_fn(|index| {
                $(let $operand = $operand[index];)*
                $one
            }),
            // SAFETY, here and below: only `with_floats` makes this width, having found its features;
            // and the bits of floats are valid in a register, as a register's are as floats.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe {
                let mut halves = [_mm256_setzero_ps(); 2];
                for (index, half) in halves.iter_mut().enumerate() {
                    $(let $operand = transmute::<Sixteen, [__m256; 2]>($operand)[index];)*
                    *half = $eight;
                }
                transmute::<[__m256; 2], Sixteen>(halves)
            },
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe {
                $(let $operand = transmute::<Sixteen, __m512>($operand);)*
                transmute::<__m512, Sixteen>($sixteen)
            },
        }
    };
}

impl Floats {
    pub const PORTABLE: Self = Self(Width::Portable);

    /// How many `f32` all the registers hold together.
    #[inline(always)]
    pub fn room(self) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Width::Avx512 {
            return 32 * 16;
        }
        16 * 8
    }

    /// `a` times `b`, plus `c`.
    #[inline(always)]
    pub fn mul_add(self, a: Sixteen, b: Sixteen, c: Sixteen) -> Sixteen {
        by_width!(self, |a, b, c| {
            Portable => a.mul_add(b, c),
            Avx2 => _mm256_fmadd_ps(a, b, c),
            Avx512 => _mm512_fmadd_ps(a, b, c),
        })
    }

    /// Keeps the values whose gates are positive, and makes the others 0.
    #[inline(always)]
    pub fn gate(self, values: Sixteen, gates: Sixteen) -> Sixteen {
        let zeros = [0.0; 16];
        by_width!(self, |values, gates, zeros| {
            Portable => if gates > zeros { values } else { zeros },
            Avx2 => _mm256_and_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(gates, zeros), values),
            Avx512 => _mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_GT_OQ>(gates, zeros), values),
        })
    }
}

/// Calls `work`, compiled for those registers as far as it is inlined.
#[inline(always)]
pub fn with_floats<T>(work: impl FnOnce(Floats) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if super::Avx2::detect().is_some() && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx512f,fma")]
        fn avx512<T>(work: impl FnOnce(Floats) -> T) -> T {
            work(Floats(Width::Avx512))
        }
        #[target_feature(enable = "avx2,fma")]
        fn avx2<T>(work: impl FnOnce(Floats) -> T) -> T {
            work(Floats(Width::Avx2))
        }
        let has_avx512 = is_x86_feature_detected!("avx512f");
        // SAFETY: each is called only where its features have just been found.
        return unsafe { if has_avx512 { avx512(work) } else { avx2(work) } };
    }
    work(Floats::PORTABLE)
}

#[cfg(target_arch = "x86_64")]
#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn every_width_gives_the_same_bits(a: Sixteen, b: Sixteen, c: Sixteen) {
            let bits = |floats: Floats| [floats.mul_add(a, b, c), floats.gate(a, b)].map(|all| all.map(f32::to_bits));
            assert_eq!(with_floats(bits), bits(Floats::PORTABLE));
            if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
                assert_eq!(bits(Floats(Width::Avx2)), bits(Floats::PORTABLE));
            }
        }
    }
}
