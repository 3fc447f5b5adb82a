//! Finds the free tiles of every kind at once, with vector instructions where the CPU has them.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::blockers::Blockers;
use super::deal::{Copies, Kinds, MAX_KINDS};
use crate::cpu::Isa;

/// The free tiles of a tableau.
#[repr(align(32))]
pub struct Scan {
    /// By kind.
    pub free: [Copies; MAX_KINDS],
    matching: [Kinds; 3],
}

impl Scan {
    pub const EMPTY: Self = Self { free: [0; _], matching: [0; 3] };

    /// The tiles of kinds from `kinds` on are gone, and `kinds` is at most `LIMIT`.
    #[inline(always)]
    pub fn update<const LIMIT: usize>(
        &mut self,
        isa: impl Isa,
        blockers: &[[Blockers; MAX_KINDS]; 4],
        kinds: usize,
    ) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = isa.avx2() {
            self.matching = avx2::scan::<LIMIT>(avx2, blockers, &mut self.free);
            return;
        }
        let _ = isa;
        self.matching = portable(blockers, kinds.min(LIMIT), &mut self.free);
    }

    /// The kinds with at least two free tiles, at least three, and four. With a `LIMIT` of 64,
    /// all work on the upper halves compiles away.
    #[inline(always)]
    pub fn matching<const LIMIT: usize>(&self) -> [Kinds; 3] {
        let ([two, three, four], all) = (self.matching, Kinds::MAX >> (MAX_KINDS - LIMIT));
        [two & all, three & all, four & all]
    }
}

/// Looks at eight kinds at a time, in 64-bit words.
#[inline(always)]
fn portable(
    blockers: &[[Blockers; MAX_KINDS]; 4],
    kinds: usize,
    free: &mut [Copies; MAX_KINDS],
) -> [Kinds; 3] {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    /// Moves the low bit of each byte to the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut matching = [0; 3];
    for (block, free) in
        free.as_chunks_mut::<8>().0[..kinds.div_ceil(8)].iter_mut().enumerate().rev()
    {
        let [a, b, c, d] = blockers.each_ref().map(|blockers| {
            let word =
                u64::from_le_bytes(blockers.as_chunks::<8>().0[block].map(|blockers| blockers.0));
            let touched = word | word >> 1;
            !(word >> 7 | touched & touched >> 2) & LOW_BITS
        });
        *free = (a | b << 1 | c << 2 | d << 3).to_le_bytes();
        let at_least =
            [a & b | c & d | (a | b) & (c | d), a & b & (c | d) | c & d & (a | b), a & b & c & d];
        for (set, bytes) in matching.iter_mut().zip(at_least) {
            *set = *set << 8 | Kinds::from(bytes.wrapping_mul(GATHER) >> 56);
        }
    }
    matching
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::builtin::shanghai::deal::nth;
    use crate::cpu::{Portable, with_isa};

    fn assert_scans(isa: impl Isa, kinds: &[[u8; 4]]) {
        let at = |copy: usize, kind: usize| {
            kinds.get(kind).map_or(Blockers::GONE, |k| Blockers(k[copy]))
        };
        let blockers = std::array::from_fn(|copy| std::array::from_fn(|kind| at(copy, kind)));
        let expected: [Copies; MAX_KINDS] = std::array::from_fn(|kind| {
            (0..4).map(|copy| u8::from(at(copy, kind).is_free()) << copy).sum()
        });
        let mut scan = Scan::EMPTY;
        match kinds.len() {
            ..=64 => scan.update::<64>(isa, &blockers, kinds.len()),
            _ => scan.update::<128>(isa, &blockers, kinds.len()),
        }
        assert_eq!(scan.free, expected);
        for (least, set) in (2..).zip(scan.matching::<128>()) {
            let found = (0..set.count_ones()).map(|n| usize::from(nth(isa, set, n)));
            assert!(found.eq((0..MAX_KINDS).filter(|&kind| expected[kind].count_ones() >= least)));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn every_instruction_set_finds_the_free_tiles(kinds in prop::collection::vec(any::<[u8; 4]>(), 1..=MAX_KINDS)) {
            assert_scans(Portable, &kinds);
            with_isa!(|isa| assert_scans(isa, &kinds));
        }
    }
}
