//! What the engine keeps up to date only for the policies that read it.

use crate::builtin::shanghai::policy::{
    Basis, Feature, Meaning, PairTerm, Scoring, TileTerm, Weights,
};

#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub census: bool,
    pub surroundings: bool,
    /// The [`Plan`](super::plan::Plan), and what a survey of it finds.
    pub plan: bool,
    pub outlooks: bool,
    pub freed_kinds: bool,
}

impl Needs {
    pub fn of(scoring: &Scoring) -> Self {
        let mut needs = Self::default();
        match scoring {
            Scoring::Weighted(weights) => weights.features().for_each(|one| needs.feature(one)),
            Scoring::Formula(scored) => scored.meanings.iter().for_each(|&one| needs.name(one)),
        }
        needs.census |= needs.freed_kinds;
        needs.outlooks |= needs.freed_kinds;
        needs.plan |= needs.outlooks;
        needs
    }

    fn feature(&mut self, feature: Feature) {
        match feature.basis() {
            Basis::Site(_) => {}
            Basis::Surroundings(_) => self.surroundings = true,
            Basis::Outlook(_) => self.outlooks = true,
            Basis::Freed(_) => self.freed_kinds = true,
            Basis::Census(_) => self.census = true,
            Basis::Kind(_) => self.surroundings |= feature == Feature::KindLength,
        }
    }

    fn name(&mut self, meaning: Meaning) {
        use PairTerm::{Distance, Doomed, Harmless, Learned, MatesBuried, PairsAfter, SameRow};
        match meaning {
            Meaning::Feature(feature) => self.feature(feature),
            Meaning::OfTile(TileTerm::Expert) => {
                Weights::expert().features().for_each(|one| self.feature(one));
            }
            Meaning::OfPair(PairsAfter | Harmless | Doomed) => self.freed_kinds = true,
            Meaning::OfPair(MatesBuried) => self.plan = true,
            Meaning::OfPair(Learned) => self.census = true,
            Meaning::OfPair(Distance | SameRow)
            | Meaning::OfTile(TileTerm::Move | TileTerm::X | TileTerm::Y)
            | Meaning::Noise
            | Meaning::Constant(_) => {}
        }
    }
}
