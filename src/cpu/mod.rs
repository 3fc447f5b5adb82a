//! Special instructions, chosen at run time. The portable ones give the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bytes;
#[cfg(target_arch = "x86_64")]
mod detect;
mod floats;

pub use self::bytes::Bytes;
#[cfg(target_arch = "x86_64")]
pub use self::detect::Avx2;
pub use self::floats::{Floats, with_floats};

/// An instruction set that this CPU is known to have.
pub trait Isa: Copy {
    /// Calls `work`, compiled for this instruction set as far as it is inlined. A function that
    /// calls itself wraps its body in this.
    fn call<T>(self, work: impl FnOnce() -> T) -> T;

    /// As [`Self::call`], but never inlined, so that a tight loop has all the registers to itself.
    #[inline(never)]
    fn apart<T>(self, work: impl FnOnce() -> T) -> T {
        self.call(work)
    }

    /// Starts to bring a value into the cache.
    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}

    /// The place of set bit number `n`, counting up from 0.
    fn nth_one(self, word: u64, n: u32) -> u32;

    /// The proof of AVX2 that vector code needs, if this is AVX2. The answer is known at compile
    /// time.
    #[cfg(target_arch = "x86_64")]
    fn avx2(self) -> Option<Avx2>;
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Isa for Portable {
    #[inline]
    fn call<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn nth_one(self, word: u64, n: u32) -> u32 {
        (0..n).fold(word, |rest, _| rest & (rest - 1)).trailing_zeros()
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }
}

/// The places of a word's set bits, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// Runs the body with the best instruction set of this CPU. It is compiled once for each, and only
/// what it inlines gets the benefit.
macro_rules! with_isa {
    (|$isa:ident| $body:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if let Some($isa) = $crate::cpu::Avx2::detect() => $crate::cpu::Isa::call(
                $isa,
                #[inline(always)]
                || $body,
            ),
            () => {
                let $isa = $crate::cpu::Portable;
                $body
            }
        }
    };
}

pub(crate) use with_isa;
