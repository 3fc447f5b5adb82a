//! Detects AVX2 at run time. Nothing outside this file can make an [`Avx2`].

use std::sync::LazyLock;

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
