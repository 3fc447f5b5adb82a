//! x86-64 with AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _pdep_u64};

use super::Isa;
use super::detect::Avx2;

impl Isa for Avx2 {
    #[inline(always)]
    fn call<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` is the only way to get a `Self`, and it found every one of the features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: every x86-64 CPU has SSE, and a prefetch reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
    }

    #[inline(always)]
    fn nth_one(self, word: u64, n: u32) -> u32 {
        // SAFETY: `self` proves that the CPU has BMI2.
        unsafe { _pdep_u64(1 << n, word) }.trailing_zeros()
    }

    #[inline(always)]
    fn avx2(self) -> Option<Self> {
        Some(self)
    }
}
