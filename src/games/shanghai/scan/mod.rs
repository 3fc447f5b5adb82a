//! Finds the free tiles of every kind at once, with vector instructions where the CPU has them.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::deal::MAX_KINDS;
use super::hold::Hold;

/// A set of kinds: bit `n` stands for kind `n`.
pub type Kinds = u128;

/// The two operations that are worth special instructions. All scanners give the same answers.
pub trait Scanner: Copy {
    /// The kinds whose tile in `holds` is free. Those from `kinds` on are gone.
    fn free(self, holds: &[Hold; MAX_KINDS], kinds: usize) -> Kinds;

    /// Member number `n` of a set, counting up from 0.
    fn nth(self, set: Kinds, n: u32) -> u32;
}

/// Work that is compiled once for each scanner. Only what it inlines gets the special instructions.
pub trait Job {
    type Output;

    fn run(self, scanner: impl Scanner) -> Self::Output;
}

/// Runs `job` with the best scanner for this CPU and this many kinds.
pub fn dispatch<J: Job>(kinds: usize, job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = crate::cpu::Avx2::detect() {
        return avx2::run(avx2, kinds, job);
    }
    let _ = kinds;
    job.run(Portable)
}

/// Looks at eight holds at a time, in a 64-bit word.
#[derive(Clone, Copy)]
pub struct Portable;

impl Scanner for Portable {
    #[inline(always)]
    fn free(self, holds: &[Hold; MAX_KINDS], kinds: usize) -> Kinds {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        /// Moves the low bit of each byte to the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let words = holds.as_chunks::<8>().0[..kinds.div_ceil(8)]
            .iter()
            .map(|holds| u64::from_le_bytes(holds.map(|hold| hold.0)));
        words.rev().fold(0, |set, word| {
            let touched = word | word >> 1;
            let free = !(word >> 7 | touched & touched >> 2) & LOW_BITS;
            set << 8 | Kinds::from(free.wrapping_mul(GATHER) >> 56)
        })
    }

    #[inline(always)]
    fn nth(self, set: Kinds, n: u32) -> u32 {
        (0..n).fold(set, |rest, _| rest & (rest - 1)).trailing_zeros()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct Check<'a>(&'a [u8]);

    impl Job for Check<'_> {
        type Output = ();

        fn run(self, scanner: impl Scanner) {
            let holds =
                std::array::from_fn(|kind| self.0.get(kind).map_or(Hold::GONE, |&byte| Hold(byte)));
            let expected: Vec<u32> =
                (0..128).filter(|&kind| holds[kind as usize].is_free()).collect();
            let set = scanner.free(&holds, self.0.len());
            assert_eq!(
                (0..set.count_ones()).map(|n| scanner.nth(set, n)).collect::<Vec<_>>(),
                expected
            );
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn every_scanner_finds_the_free_tiles(holds in prop::collection::vec(any::<u8>(), 1..=MAX_KINDS)) {
            Check(&holds).run(Portable);
            dispatch(holds.len(), Check(&holds));
        }
    }
}
