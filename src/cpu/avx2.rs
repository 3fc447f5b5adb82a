//! x86-64 with AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _pdep_u64};
use std::sync::LazyLock;

use super::Isa;

/// Proof that the CPU has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// Setting `PLAYLAB_PORTABLE` turns vector code off, which changes no result.
    #[inline]
    pub fn detect() -> Option<Self> {
        static USABLE: LazyLock<bool> = LazyLock::new(|| {
            std::env::var_os("PLAYLAB_PORTABLE").is_none()
                && is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        USABLE.then_some(Self(()))
    }
}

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
