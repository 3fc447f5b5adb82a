//! The matching pair with the largest sum of scores.

use std::hint::select_unpredictable;
use std::ops::Add;

use crate::builtin::shanghai::board::Slot;
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::{FreeTiles, View};
use crate::cpu::ones;

pub trait Score: Copy + Add<Output = Self> {
    /// A whole number that is in the same order as the scores.
    fn rank(self) -> i64;
}

impl Score for i64 {
    #[inline(always)]
    fn rank(self) -> i64 {
        self
    }
}

impl Score for f64 {
    #[inline(always)]
    fn rank(self) -> i64 {
        let size = self.abs().to_bits() as i64;
        select_unpredictable(self < 0.0, -size, size)
    }
}

/// Asks `of_tile` once about each free tile that has a free mate, in order of kind and then of slot.
/// What `of_kind` works out is shared by a kind's tiles. Ties go to the lowest slots.
#[inline(always)]
pub fn best<N, K: Copy, T: Score>(
    view: &View<'_, N>,
    mut of_kind: impl FnMut(TileKind) -> K,
    mut of_tile: impl FnMut(K, Slot) -> T,
) -> BestPair {
    let mut best = BestPair::NONE;
    // A word at a time is quicker than the whole set, and usually there is only one.
    let (low, high) = (view.matching()[0] as u64, (view.matching()[0] >> 64) as u64);
    for half in 0..if high == 0 { 1 } else { 2 } {
        for kind in ones(if half == 0 { low } else { high }) {
            let kind = (64 * half + kind) as TileKind;
            let shared = of_kind(kind);
            best.offer_kind(
                view.free_tiles(kind),
                true,
                #[inline(always)]
                |slot| (slot, of_tile(shared, slot)),
            );
        }
    }
    best
}

/// As [`best`], for a score so cheap that computing it twice beats a branch on each kind's number
/// of tiles.
#[inline(always)]
pub fn best_by_place<N>(view: &View<'_, N>, of_slot: impl Fn(Slot) -> i64) -> BestPair {
    let (mut best, [two, three, _]) = (BestPair::NONE, view.matching());
    for half in 0..if two >> 64 == 0 { 1 } else { 2 } {
        let tiles_of = |kind: usize| view.free_tiles((64 * half + kind) as TileKind);
        for kind in ones((two >> (64 * half)) as u64) {
            let (first, second) = (tiles_of(kind).slot(0), tiles_of(kind).slot(1));
            best.offer((first, of_slot(first)), (second, of_slot(second)));
        }
        for kind in ones((three >> (64 * half)) as u64) {
            best.offer_kind(
                tiles_of(kind),
                false,
                #[inline(always)]
                |slot| (slot, of_slot(slot)),
            );
        }
    }
    best
}

pub struct BestPair {
    rank: i64,
    /// The lower slot is in the upper half, so that lower pairs are lesser numbers.
    slots: u32,
}

impl BestPair {
    pub const NONE: Self = Self { rank: i64::MIN, slots: 0 };

    /// Offers every pair of two to four tiles, or all but the first of three or four.
    #[inline(always)]
    fn offer_kind<T: Score>(
        &mut self,
        tiles: FreeTiles,
        with_first: bool,
        mut scored: impl FnMut(Slot) -> (Slot, T),
    ) {
        let (first, second) = (scored(tiles.slot(0)), scored(tiles.slot(1)));
        if with_first {
            self.offer(first, second);
            if tiles.len() == 2 {
                return;
            }
        }
        let third = scored(tiles.slot(2));
        self.offer(first, third);
        self.offer(second, third);
        if tiles.len() == 4 {
            let fourth = scored(tiles.slot(3));
            for earlier in [first, second, third] {
                self.offer(earlier, fourth);
            }
        }
    }

    #[inline(always)]
    pub fn offer<T: Score>(&mut self, (low, low_score): (Slot, T), (high, high_score): (Slot, T)) {
        let (rank, slots) =
            ((low_score + high_score).rank(), u32::from(low) << 16 | u32::from(high));
        // Lower slots win a tie.
        let is_better = rank + i64::from(slots < self.slots) > self.rank;
        self.rank = select_unpredictable(is_better, rank, self.rank);
        self.slots = select_unpredictable(is_better, slots, self.slots);
    }

    #[inline(always)]
    pub fn pair(self) -> Pair {
        [(self.slots >> 16) as Slot, self.slots as Slot]
    }
}
