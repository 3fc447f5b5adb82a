//! The matching pair with the largest sum of scores.

use std::hint::{cold_path, select_unpredictable};
use std::ops::Add;

use crate::games::shanghai::board::Slot;
use crate::games::shanghai::kinds::{Kind, members};
use crate::games::shanghai::table::Pair;
use crate::games::shanghai::view::View;

pub trait Score: Copy + PartialOrd + Add<Output = Self> {
    const LEAST: Self;
}

impl Score for i64 {
    const LEAST: Self = Self::MIN;
}

impl Score for f64 {
    const LEAST: Self = Self::MIN;
}

/// Asks `of_tile` once about each free tile that has a free mate, in order of kind and then of slot.
/// What `of_kind` works out is shared by a kind's tiles. Ties go to the lowest slots.
#[inline(always)]
pub fn best_pair<N, K: Copy, T: Score>(
    view: &View<'_, N>,
    mut of_kind: impl FnMut(Kind) -> K,
    mut of_tile: impl FnMut(K, Slot) -> T,
) -> Pair {
    let mut best = Best { sum: T::LEAST, slots: 0 };
    for kind in members(view.matching()[0]) {
        let (tiles, shared) = (view.free_tiles(kind), of_kind(kind));
        let (first, second) = (tiles.slot(0), tiles.slot(1));
        let (first, second) = ((first, of_tile(shared, first)), (second, of_tile(shared, second)));
        best.offer(first, second);
        if tiles.len() > 2 {
            let third = (tiles.slot(2), of_tile(shared, tiles.slot(2)));
            best.offer(first, third);
            best.offer(second, third);
            if tiles.len() > 3 {
                let fourth = (tiles.slot(3), of_tile(shared, tiles.slot(3)));
                for earlier in [first, second, third] {
                    best.offer(earlier, fourth);
                }
            }
        }
    }
    [(best.slots >> 16) as Slot, best.slots as Slot]
}

struct Best<T> {
    sum: T,
    /// The lower slot is in the upper half, so that lower pairs are lesser numbers.
    slots: u32,
}

impl<T: Score> Best<T> {
    #[inline(always)]
    fn offer(&mut self, (low, low_score): (Slot, T), (high, high_score): (Slot, T)) {
        let (sum, slots) = (low_score + high_score, u32::from(low) << 16 | u32::from(high));
        if sum == self.sum {
            cold_path();
            self.slots = self.slots.min(slots);
        }
        self.slots = select_unpredictable(sum > self.sum, slots, self.slots);
        self.sum = select_unpredictable(sum > self.sum, sum, self.sum);
    }
}
