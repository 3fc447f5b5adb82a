//! The matching pair with the largest sum of scores.

use std::hint::select_unpredictable;

use super::super::scan::Kinds;
use super::super::table::Pair;
use super::super::view::View;
use super::super::{Kind, Slot};

pub trait Score: Copy + PartialOrd + std::ops::Add<Output = Self> {
    const LEAST: Self;
}

impl Score for i64 {
    const LEAST: Self = Self::MIN;
}

impl Score for f64 {
    const LEAST: Self = Self::MIN;
}

/// The members of a set, in order.
#[inline(always)]
pub fn members(mut kinds: Kinds) -> impl Iterator<Item = Kind> {
    std::iter::from_fn(move || {
        let first = (kinds != 0).then_some(kinds.trailing_zeros() as Kind);
        kinds &= kinds.wrapping_sub(1);
        first
    })
}

/// Asks `score` once about each free tile that has a free mate. Ties go to the lowest slots.
#[inline(always)]
pub fn best_pair<S, T: Score>(view: &View<'_, S>, mut score: impl FnMut(Kind, Slot) -> T) -> Pair {
    let (mut best_sum, mut best) = (T::LEAST, [0; 2]);
    for kind in members(view.matching()[0]) {
        let tiles = view.free_tiles(kind);
        let (mut low, mut high) = (tiles.slot(0), tiles.slot(1));
        let (mut low_score, mut high_score) = (score(kind, low), score(kind, high));
        for index in 2..tiles.len() {
            // A later tile can only displace the weaker of the two.
            let (slot, slot_score) = (tiles.slot(index), score(kind, tiles.slot(index)));
            let (stronger, stronger_score) =
                select_unpredictable(high_score > low_score, (high, high_score), (low, low_score));
            let displaces = (slot_score > low_score) | (slot_score > high_score);
            (low, low_score) =
                select_unpredictable(displaces, (stronger, stronger_score), (low, low_score));
            (high, high_score) =
                select_unpredictable(displaces, (slot, slot_score), (high, high_score));
        }
        let sum = low_score + high_score;
        if sum == best_sum && low < best[0] {
            std::hint::cold_path();
            best = [low, high];
        }
        best = select_unpredictable(sum > best_sum, [low, high], best);
        best_sum = select_unpredictable(sum > best_sum, sum, best_sum);
    }
    best
}
