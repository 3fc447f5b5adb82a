//! The free tiles of every kind in every game.

use super::tables::{ByTile, GROUPS};
use super::{LANES, LaneSet, Lanes, are_gone};
use crate::builtin::shanghai::blockers::Blockers;
use crate::builtin::shanghai::deal::MAX_KINDS;
use crate::builtin::shanghai::lookup::Lookup;
use crate::builtin::shanghai::seen::Census;
use crate::cpu::{Bytes, Isa};

#[repr(C, align(64))]
pub struct Free {
    /// By group, the set of copies that are free.
    pub copies: Lookup<u8, GROUPS>,
    /// By kind, its [`Census`], or unless that is needed, only its count of free tiles. The kinds that
    /// there are not have a census of nothing.
    pub census: [Lanes; 256],
    /// By kind, the lanes in which it has a pair.
    pub matching: [LaneSet; MAX_KINDS],
    /// How many kinds have at least two free tiles, at least three, and four.
    pub runs: [Lanes; 3],
    /// The number of legal moves.
    pub pair_counts: [u16; LANES],
}

impl Free {
    pub const BLANK: Self = Self {
        copies: Lookup::filled(0),
        census: [[0; _]; _],
        matching: [0; _],
        runs: [[0; _]; _],
        pair_counts: [0; _],
    };

    /// Gives the lanes that have a move.
    #[inline(always)]
    pub fn find(
        &mut self,
        isa: impl Isa,
        blockers: &ByTile<u8>,
        kinds: usize,
        needs_census: bool,
    ) -> LaneSet {
        let (all, blockers) = (|byte| Bytes::all(isa, byte), blockers.0.as_chunks().0);
        let mut runs = [all(0); 3];
        for kind in 0..kinds.min(MAX_KINDS) {
            let tiles = |copy: usize| Bytes(isa, blockers[MAX_KINDS * copy + kind]);
            let mut copies = all(0);
            for copy in 0..4 {
                copies =
                    copies.or(tiles(copy).map(|byte| u8::from(Blockers(byte).is_free()) << copy));
            }
            let counts = copies.map(|copies| copies.count_ones() as u8);
            let mut census = counts;
            if needs_census {
                for copy in 0..4 {
                    let is_gone = are_gone(tiles(copy));
                    let visible = tiles(copy)
                        .map(|byte| Census::VISIBLE * u8::from(Blockers(byte).is_visible()));
                    census = census.add(visible).add(is_gone.and(all(Census::GONE)));
                }
            }
            self.copies.0.as_chunks_mut().0[kind] = copies.1;
            self.census[kind] = census.1;
            self.matching[kind] = counts.exceeds(all(1)).lanes();
            for (most, run) in (1..).zip(&mut runs) {
                *run = run.sub(counts.exceeds(all(most)));
            }
        }
        self.runs = [runs[0].1, runs[1].1, runs[2].1];
        for (lane, count) in self.pair_counts.iter_mut().enumerate() {
            let of = |run: usize| u16::from(self.runs[run][lane]);
            *count = of(0) + 2 * of(1) + 3 * of(2);
        }
        !runs[0].equals(all(0)).lanes()
    }
}
