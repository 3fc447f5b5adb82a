//! The policy that scores each tile as noise plus weighted features.
//!
//! Scores are whole numbers of 2⁻³², so they add up alike in any order and on any machine.

use std::hint::select_unpredictable;

use strum::VariantArray;

use super::super::Slot;
use super::super::board::Board;
use super::super::scan::Scanner;
use super::super::table::{Pair, View};
use super::Player;
use super::best::best_pair;
use super::feature::Feature;
use crate::game::{Declaration, Parameter, Settings};
use crate::random::Stream;

const UNITS: f64 = (1u64 << 32) as f64;
const FEATURES: usize = Feature::VARIANTS.len();

const fn weight(feature: Feature) -> Parameter<f64> {
    let weight = Parameter::number(feature.into_str(), -1e6..=1e6, 0.0, feature.help())
        .within("policy")
        .for_kinds(&["weighted"]);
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

    #[inline(always)]
    fn bonus<S>(&self, view: &View<'_, S>, slot: Slot) -> i64 {
        let term =
            |feature: Feature| self.steps[feature as usize] * i64::from(feature.count(view, slot));
        let flag = |feature: Feature| {
            select_unpredictable(feature.count(view, slot) == 1, self.steps[feature as usize], 0)
        };
        flag(Feature::Centre) + flag(Feature::Overlap) + term(Feature::Length)
    }
}

impl Player for &Weighted {
    #[inline(always)]
    fn choose(&mut self, view: View<'_, impl Scanner>, stream: &mut Stream) -> Pair {
        let lots = stream.lots();
        best_pair(
            &view,
            #[inline(always)]
            |slot| i64::from(lots.of(slot.into())) + self.bonus(&view, slot),
        )
    }
}
