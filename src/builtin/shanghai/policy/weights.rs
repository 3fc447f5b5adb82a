//! A weight for each feature.

use strum::VariantArray;

use super::feature::Feature;
use crate::game::{Field, Parameter, Settings};

/// The winner of `experiments/long/shanghai-tuning.toml`. A preset never changes.
const EXPERT: [(Feature, f64); 18] = [
    (Feature::Centre, 600.0),
    (Feature::Overlap, -86.0),
    (Feature::Length, 1_130.0),
    (Feature::Height, 262.0),
    (Feature::Blocks, 41.1),
    (Feature::RootBlocks, 156.0),
    (Feature::Beside, -239.0),
    (Feature::Frees, 99.0),
    (Feature::Reveals, 43.0),
    (Feature::FreesFreeMate, 190.0),
    (Feature::FreesVisibleMate, 86.0),
    (Feature::FreesSafe, 202.0),
    (Feature::Free, -8.0),
    (Feature::Visible, 244.0),
    (Feature::Safe, 10_000.0),
    (Feature::KindBlocks, -107.2),
    (Feature::KindHeight, -37.2),
    (Feature::KindLength, -182.0),
];

/// Features that can be large get less range, so that no score overflows.
const fn limit(feature: Feature) -> f64 {
    if matches!(feature, Feature::Centre | Feature::Overlap | Feature::Length) { 1e6 } else { 1e4 }
}

const fn parameter(feature: Feature) -> Parameter<f64> {
    let range = -limit(feature)..=limit(feature);
    let weight = Parameter::number(feature.into_str(), range, 0.0, feature.help());
    if matches!(feature, Feature::Centre) { weight.also_spelt("center") } else { weight }
}

pub fn parameters() -> Vec<Field> {
    Feature::VARIANTS.iter().map(|&feature| parameter(feature).field()).collect()
}

/// By feature. The noise has a weight of 1.
#[derive(Clone, Debug)]
pub struct Weights([f64; Feature::VARIANTS.len()]);

impl Weights {
    pub fn new(weight: impl Fn(Feature) -> f64) -> Self {
        Self(std::array::from_fn(|index| weight(Feature::VARIANTS[index])))
    }

    pub fn read(settings: &Settings<'_>) -> Self {
        Self::new(|feature| settings.get(&parameter(feature)))
    }

    /// The sum of the weights that are listed for each feature.
    pub fn listed(list: &[(Feature, f64)]) -> Self {
        Self::new(|feature| list.iter().filter(|term| term.0 == feature).map(|term| term.1).sum())
    }

    pub fn expert() -> Self {
        Self::listed(&EXPERT)
    }

    pub fn of(&self, feature: Feature) -> f64 {
        self.0[feature as usize]
    }

    pub fn are_in_range(&self) -> bool {
        Feature::VARIANTS.iter().all(|&feature| self.of(feature).abs() <= limit(feature))
    }

    /// Those that have any weight.
    pub fn features(&self) -> impl Iterator<Item = Feature> {
        Feature::VARIANTS.iter().copied().filter(|&feature| self.of(feature) != 0.0)
    }
}
