//! A tile's score as noise plus weighted features.
//!
//! Scores are whole numbers of 2⁻³², so they add up alike in any order and on any machine.

use strum::VariantArray;

use super::chooser::PairChooser;
use super::feature::{Basis, Feature, KindTotals};
use super::weights::Weights;
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::layout::MAX_TILES;
use crate::builtin::shanghai::lookup::{BySlot, Lookup};
use crate::builtin::shanghai::seen::{Census, Outlook, Seen, Surroundings};
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::random::{Multiplier, Noise, Stream};

/// The weights, with a table of the terms that each [`Basis`] gives.
pub struct Weighted {
    /// By feature, what each unit of its count adds to a score.
    steps: [i64; Feature::VARIANTS.len()],
    multipliers: BySlot<Multiplier>,
    by_site: BySlot<i64>,
    by_surroundings: Lookup<i64, { 16 * MAX_TILES }>,
    by_outlook: [i64; 256],
    by_freed: [i64; 256],
    by_census: [i64; 256],
}

impl Weighted {
    pub fn new(board: &Board, weights: &Weights) -> Box<Self> {
        let step = |feature: Feature| {
            (weights.of(feature) * Noise::COUNT / feature.scale(board)).round() as i64
        };
        let steps = std::array::from_fn(|index| step(Feature::VARIANTS[index]));
        let weighed = Vec::from_iter(weights.features().map(|one| (one.basis(), step(one))));
        let sum = |count: &dyn Fn(Basis) -> u16| -> i64 {
            weighed.iter().map(|&(basis, step)| step * i64::from(count(basis))).sum()
        };
        let of_site = |site| sum(&|basis| if let Basis::Site(of) = basis { of(site) } else { 0 });
        let of_surroundings = |word| {
            sum(&|basis| {
                if let Basis::Surroundings(of) = basis { of(Surroundings(word)) } else { 0 }
            })
        };
        let fullest = Surroundings::new(board.longest_row().into(), 4);
        let of_outlook =
            |byte| sum(&|basis| if let Basis::Outlook(of) = basis { of(Outlook(byte)) } else { 0 });
        let of_freed =
            |byte| sum(&|basis| if let Basis::Freed(of) = basis { of(Census(byte)) } else { 0 });
        let of_census =
            |byte| sum(&|basis| if let Basis::Census(of) = basis { of(Census(byte)) } else { 0 });
        Box::new(Self {
            steps,
            multipliers: multipliers(board),
            by_site: BySlot::of(board.sites.iter().map(of_site), 0),
            by_surroundings: Lookup::of((0..=fullest.0).map(of_surroundings), 0),
            by_outlook: std::array::from_fn(|byte| of_outlook(byte as u8)),
            by_freed: std::array::from_fn(|byte| of_freed(byte as u8)),
            by_census: std::array::from_fn(|byte| of_census(byte as u8)),
        })
    }

    /// The score of a free tile, without its noise. It is the sum of the parts below.
    pub fn score(&self, view: &impl Seen, kind: TileKind, slot: Slot) -> i64 {
        self.of_place(view, slot)
            + self.of_outlook(view, slot)
            + self.of_freed(view, slot)
            + self.of_census(view, kind)
            + self.of_kind(view, kind)
    }

    #[inline(always)]
    pub fn noise(&self, noise: Noise, slot: Slot) -> i64 {
        noise.of(self.multipliers[slot]).into()
    }

    #[inline(always)]
    pub fn of_place(&self, view: &impl Seen, slot: Slot) -> i64 {
        self.by_site[slot] + self.by_surroundings[view.surroundings(slot).0]
    }

    #[inline(always)]
    pub fn of_outlook(&self, view: &impl Seen, slot: Slot) -> i64 {
        self.by_outlook[usize::from(view.outlook(slot).0)]
    }

    #[inline(always)]
    pub fn of_freed(&self, view: &impl Seen, slot: Slot) -> i64 {
        let [first, second] = view.freed_kinds(slot);
        let of = |kind| self.by_freed[usize::from(view.census(kind).0)];
        of(first) + of(second)
    }

    #[inline(always)]
    pub fn of_census(&self, view: &impl Seen, kind: TileKind) -> i64 {
        self.by_census[usize::from(view.census(kind).0)]
    }

    #[inline(always)]
    pub fn of_kind(&self, view: &impl Seen, kind: TileKind) -> i64 {
        let KindTotals { blocks, height, length } = KindTotals::of(view, kind);
        self.term(Feature::KindBlocks, blocks)
            + self.term(Feature::KindHeight, height)
            + self.term(Feature::KindLength, length)
    }

    #[inline(always)]
    fn term(&self, feature: Feature, count: u16) -> i64 {
        self.steps[feature as usize] * i64::from(count)
    }
}

pub fn multipliers(board: &Board) -> BySlot<Multiplier> {
    BySlot::of(board.slots().map(|slot| Multiplier::of(slot.into())), Multiplier::of(0))
}

impl PairChooser for Weighted {
    /// Ties go to the lowest slots.
    fn choose(&mut self, view: View<'_>, stream: &mut Stream) -> Pair {
        let noise = stream.noise();
        let score = |kind, slot| self.noise(noise, slot) + self.score(&view, kind, slot);
        let ranked = view.pairs().map(|(kind, [a, b])| (-score(kind, a) - score(kind, b), [a, b]));
        ranked.min().expect("a player is asked only when there is a move").1
    }
}
