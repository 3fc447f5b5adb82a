//! The policy that scores each tile as noise plus weighted features.
//!
//! Scores are whole numbers of 2⁻³², so they add up alike in any order and on any machine.

use std::hint::select_unpredictable;

use strum::VariantArray;

use super::super::board::Board;
use super::super::scan::Scanner;
use super::super::table::Pair;
use super::super::view::View;
use super::super::{Kind, Slot};
use super::best::best_pair;
use super::feature::{Feature, census, effects, kin};
use super::{PLAYED, Player};
use crate::game::{Declaration, Parameter, Settings};
use crate::random::Stream;

const UNITS: f64 = (1u64 << 32) as f64;
const FEATURES: usize = <Feature as VariantArray>::VARIANTS.len();
/// The study's three features come first, and have a faster path to themselves.
const STUDIED: usize = 3;

/// The winner of `experiments/long/shanghai-tuning.toml`. A preset never changes.
const EXPERT: [(Feature, f64); 18] = [
    (Feature::Centre, 396.0),
    (Feature::Overlap, -92.0),
    (Feature::Length, 883.0),
    (Feature::Height, 232.0),
    (Feature::Blocks, 38.0),
    (Feature::RootBlocks, 128.0),
    (Feature::Beside, -180.0),
    (Feature::Frees, 156.0),
    (Feature::Reveals, 6.0),
    (Feature::FreesFreeMate, 168.0),
    (Feature::FreesVisibleMate, 58.0),
    (Feature::FreesSafe, 219.0),
    (Feature::Free, 23.0),
    (Feature::Visible, 161.0),
    (Feature::Safe, 10_000.0),
    (Feature::KindBlocks, -89.2),
    (Feature::KindHeight, -19.3),
    (Feature::KindLength, -96.0),
];

/// Features that can be large get less range, so that no score overflows.
const fn weight(feature: Feature) -> Parameter<f64> {
    let limit = if (feature as usize) < STUDIED { 1e6 } else { 1e4 };
    let weight = Parameter::number(feature.into_str(), -limit..=limit, 0.0, feature.help())
        .within("policy")
        .for_kinds(&["weighted"])
        .for_methods(PLAYED);
    if matches!(feature, Feature::Centre) { weight.also_spelt("center") } else { weight }
}

pub fn parameters() -> Vec<Declaration> {
    Feature::VARIANTS.iter().map(|&feature| weight(feature).declare()).collect()
}

#[derive(Clone, Debug)]
pub struct Weighted {
    /// By feature, what each unit of its count adds to a score.
    steps: [i64; FEATURES],
}

impl Weighted {
    pub fn new(board: &Board, weight: impl Fn(Feature) -> f64) -> Self {
        let step =
            |feature: Feature| (weight(feature) * UNITS / feature.scale(board)).round() as i64;
        Self { steps: std::array::from_fn(|index| step(Feature::VARIANTS[index])) }
    }

    pub(super) fn read(settings: &Settings<'_>, board: &Board) -> Self {
        Self::new(board, |feature| settings.get(&weight(feature)))
    }

    pub fn expert(board: &Board) -> Self {
        Self::new(board, |feature| {
            EXPERT.iter().find(|&&(known, _)| known == feature).map_or(0.0, |&(_, weight)| weight)
        })
    }

    pub fn has_only_studied_features(&self) -> bool {
        self.steps[STUDIED..].iter().all(|&step| step == 0)
    }

    #[inline(always)]
    fn term<S>(&self, feature: Feature, view: &View<'_, S>, kind: Kind, slot: Slot) -> i64 {
        self.steps[feature as usize] * i64::from(feature.count(view, kind, slot))
    }

    /// The same for a feature of 0 or 1, of which the compiler would otherwise make a branch.
    #[inline(always)]
    fn flag<S>(&self, feature: Feature, view: &View<'_, S>, kind: Kind, slot: Slot) -> i64 {
        select_unpredictable(feature.count(view, kind, slot) == 1, self.steps[feature as usize], 0)
    }

    /// Several features in a row, from `first` on.
    #[inline(always)]
    fn terms<const N: usize>(&self, first: Feature, counts: [u16; N]) -> i64 {
        (0..N).map(|index| self.steps[first as usize + index] * i64::from(counts[index])).sum()
    }

    #[inline(always)]
    fn studied<S>(&self, view: &View<'_, S>, kind: Kind, slot: Slot) -> i64 {
        self.flag(Feature::Centre, view, kind, slot)
            + self.flag(Feature::Overlap, view, kind, slot)
            + self.term(Feature::Length, view, kind, slot)
    }

    /// A tile's score without its noise.
    #[inline(always)]
    pub fn score<S>(&self, view: &View<'_, S>, kind: Kind, slot: Slot) -> i64 {
        let placed = self.term(Feature::Height, view, kind, slot)
            + self.term(Feature::Blocks, view, kind, slot)
            + self.term(Feature::RootBlocks, view, kind, slot);
        let seen = self.flag(Feature::Beside, view, kind, slot)
            + self.terms(Feature::Frees, effects(view, slot))
            + self.terms(Feature::Free, census(view, kind))
            + self.terms(Feature::KindBlocks, kin(view, kind));
        self.studied(view, kind, slot) + placed + seen
    }
}

impl Player for &Weighted {
    #[inline(always)]
    fn choose(&mut self, view: View<'_, impl Scanner>, stream: &mut Stream) -> Pair {
        let lots = stream.lots();
        best_pair(
            &view,
            #[inline(always)]
            |kind, slot| i64::from(lots.of(slot.into())) + self.score(&view, kind, slot),
        )
    }
}

/// A [`Weighted`] whose other weights are all 0.
pub struct Studied<'a>(pub &'a Weighted);

impl Player for Studied<'_> {
    #[inline(always)]
    fn choose(&mut self, view: View<'_, impl Scanner>, stream: &mut Stream) -> Pair {
        let lots = stream.lots();
        best_pair(
            &view,
            #[inline(always)]
            |kind, slot| i64::from(lots.of(slot.into())) + self.0.studied(&view, kind, slot),
        )
    }
}
