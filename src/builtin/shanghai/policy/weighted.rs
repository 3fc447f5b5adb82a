//! The policy that scores each tile as noise plus weighted features.
//!
//! Scores are whole numbers of 2⁻³², so they add up alike in any order and on any machine.

use strum::VariantArray;

use super::best::{best, best_by_place};
use super::chooser::PairChooser;
use super::feature::{Effects, Feature, KindTotals};
use super::weights::Weights;
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::by_slot::BySlot;
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::survey::Survey;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::{Seen, View};
use crate::cpu::Isa;
use crate::random::{Multiplier, Noise, Stream};

pub struct Weighted {
    /// By feature, what each unit of its count adds to a score.
    steps: [i64; Feature::VARIANTS.len()],
    multipliers: BySlot<Multiplier>,
    /// The terms that are the same all through a game.
    fixed: BySlot<i64>,
    /// By the visible tiles beside a slot, the term for `overlap`.
    overlaps: [i64; 256],
}

impl Weighted {
    pub fn new(board: &Board, weights: &Weights) -> Self {
        let step =
            |feature: Feature| (weights.of(feature) * Noise::COUNT / feature.scale(board)).round();
        let mut weighted = Self {
            steps: std::array::from_fn(|index| step(Feature::VARIANTS[index]) as i64),
            multipliers: BySlot::filled(Multiplier::of(0)),
            fixed: BySlot::filled(0),
            overlaps: std::array::from_fn(|beside| {
                i64::from(beside > 0) * step(Feature::Overlap) as i64
            }),
        };
        for (slot, site) in board.slots().zip(&board.sites) {
            weighted.fixed[slot] = weighted.sum([
                (Feature::Centre, site.centre.into()),
                (Feature::Height, site.layer),
                (Feature::Blocks, site.blocks),
                (Feature::RootBlocks, site.root_blocks),
            ]);
            weighted.multipliers[slot] = Multiplier::of(slot.into());
        }
        weighted
    }

    /// The score of a free tile, without its noise.
    #[inline(always)]
    pub fn score(&self, view: &impl Seen, kind: TileKind, slot: Slot) -> i64 {
        self.of_place(view, slot) + self.of_effects(view, slot) + self.of_kind(view, kind)
    }

    #[inline(always)]
    fn of_place(&self, view: &impl Seen, slot: Slot) -> i64 {
        self.at(slot, view.row_length(slot), view.visible_beside(slot))
    }

    /// The terms for a slot with so many tiles left in its row, and visible at its sides.
    #[inline(always)]
    pub fn at(&self, slot: Slot, length: u16, beside: u8) -> i64 {
        self.fixed[slot]
            + self.overlaps[usize::from(beside)]
            + self.sum([(Feature::Length, length)])
    }

    #[inline(always)]
    fn of_effects(&self, view: &impl Seen, slot: Slot) -> i64 {
        let effects = Effects::of(view, slot);
        self.sum([
            (Feature::Beside, effects.beside),
            (Feature::Frees, effects.frees),
            (Feature::Reveals, effects.reveals),
            (Feature::FreesFreeMate, effects.frees_free_mate),
            (Feature::FreesVisibleMate, effects.frees_visible_mate),
            (Feature::FreesSafe, effects.frees_safe),
        ])
    }

    #[inline(always)]
    fn of_kind(&self, view: &impl Seen, kind: TileKind) -> i64 {
        let (census, totals) = (view.census(kind), KindTotals::of(view, kind));
        self.sum([
            (Feature::Free, census.free),
            (Feature::Visible, census.visible),
            (Feature::Gone, census.gone),
            (Feature::Safe, census.is_safe().into()),
            (Feature::KindBlocks, totals.blocks),
            (Feature::KindHeight, totals.height),
            (Feature::KindLength, totals.length),
        ])
    }

    #[inline(always)]
    fn sum<const N: usize>(&self, counts: [(Feature, u16); N]) -> i64 {
        let mut sum = 0;
        for (feature, count) in counts {
            sum += self.steps[feature as usize] * i64::from(count);
        }
        sum
    }
}

impl PairChooser for Weighted {
    type Counters = Survey;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        let noise = stream.noise();
        best(
            view,
            #[inline(always)]
            |kind| self.of_kind(view, kind),
            #[inline(always)]
            |of_kind, slot| {
                let noise = i64::from(noise.of(self.multipliers[slot]));
                noise + self.of_place(view, slot) + self.of_effects(view, slot) + of_kind
            },
        )
        .pair()
    }
}

/// A quicker [`Weighted`], for weights that [are all of place](Weights::are_all_of_place).
pub struct ByPlace(pub Weighted);

impl PairChooser for ByPlace {
    type Counters = Survey;
    const LANES: usize = 2;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        let (Self(weighted), noise) = (self, stream.noise());
        best_by_place(
            view,
            #[inline(always)]
            |slot| i64::from(noise.of(weighted.multipliers[slot])) + weighted.of_place(view, slot),
        )
        .pair()
    }
}
