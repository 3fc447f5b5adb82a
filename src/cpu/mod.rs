//! Special instructions, chosen at run time. The portable ones give the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;

#[cfg(target_arch = "x86_64")]
pub use self::avx2::Avx2;

/// An instruction set that this CPU is known to have.
pub trait Isa: Copy {
    /// The place of set bit number `n`, counting up from 0.
    fn nth_one(self, word: u64, n: u32) -> u32;

    /// The proof that vector code needs. Being a constant, it costs nothing to ask.
    #[cfg(target_arch = "x86_64")]
    fn avx2(self) -> Option<Avx2>;
}

/// Work that is compiled once for each instruction set. Only what it inlines gets the benefit.
pub trait Task {
    type Output;

    fn run(self, isa: impl Isa) -> Self::Output;
}

#[inline]
pub fn dispatch<T: Task>(task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Avx2::detect() {
        return avx2.run(
            #[inline(always)]
            move || task.run(avx2),
        );
    }
    task.run(Portable)
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Isa for Portable {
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
