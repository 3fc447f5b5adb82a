//! A tile's score as noise plus weighted features.
//!
//! Scores are whole numbers of 2⁻³², so they add up alike in any order and on any machine.

use std::array::from_fn;

use strum::VariantArray;

use super::chooser::PairChooser;
use super::feature::{Basis, Feature, KindTotals};
use super::weights::Weights;
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::lookup::BySlot;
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
    by_surroundings: Vec<i64>,
    by_outlook: [i64; 256],
    by_freed: [i64; 256],
    by_census: [i64; 256],
}

impl Weighted {
    pub fn new(board: &Board, weights: &Weights) -> Box<Self> {
        let step = |feature: Feature| {
            (weights.of(feature) * Noise::COUNT / feature.scale(board)).round() as i64
        };
        let steps = from_fn(|index| step(Feature::VARIANTS[index]));
        let weighed = Vec::from_iter(weights.features().map(|one| (one.basis(), step(one))));
        // The sum of the terms that are counted from one thing.
        macro_rules! terms {
            ($basis:ident: $thing:expr) => {
                weighed.iter().fold(0, |sum, &(basis, step)| match basis {
                    Basis::$basis(count) => sum + step * i64::from(count($thing)),
                    _ => sum,
                })
            };
        }
        let all_surroundings = 0..=Surroundings::new(board.longest_row().into(), 4).0;
        Box::new(Self {
            steps,
            multipliers: multipliers(board),
            by_site: BySlot::of(board.sites.iter().map(|site| terms!(Site: site)), 0),
            by_surroundings: all_surroundings
                .map(|word| terms!(Surroundings: Surroundings(word)))
                .collect(),
            by_outlook: from_fn(|byte| terms!(Outlook: Outlook(byte as u8))),
            by_freed: from_fn(|byte| terms!(Freed: Census(byte as u8))),
            by_census: from_fn(|byte| terms!(Census: Census(byte as u8))),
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
        self.by_site[slot] + self.by_surroundings[usize::from(view.surroundings(slot).0)]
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
