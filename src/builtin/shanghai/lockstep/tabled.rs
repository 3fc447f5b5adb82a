//! The players whose score is noise plus a function of a tile's place, which they look up in a
//! table of whole numbers.

use std::hint::select_unpredictable;

use super::formula::Formula;
use super::groups::{Group, each_group};
use super::places::{MAX_PLACES, Places, other_names};
use super::tables::{Chooser, Tables};
use super::{LANES, Pair};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::policy::{Meaning, Scored, Weighted, Weights};
use crate::cpu::{Isa, Portable};
use crate::random::Noise;

/// A pair's key is its score shifted by this, less its slots, so that the lowest win a tie.
const SLOT_BITS: u32 = 16;
/// No score may be more than this many times the noise, or a key could overflow.
const LARGEST: f64 = (1 << 12) as f64;
const NO_KEY: i64 = i64::MIN / 2;

pub struct Tabled {
    places: Places,
    /// By place, in units of the noise, and shifted.
    scores: Box<[i64; MAX_PLACES]>,
}

impl Tabled {
    /// `None` unless the weights [are all of place](Weights::are_all_of_place), and not too large.
    pub fn of_weights(weights: &Weights, board: &Board) -> Option<Self> {
        let weighted = weights.are_all_of_place().then(|| Weighted::new(board, weights))?;
        let places = Places::new(board, |slot| weighted.at(slot, 0, 0))?;
        let scores = places.map(|at| weighted.at(at.slot, at.length, at.overlaps.into())).collect();
        Self::new(places, scores)
    }

    fn new(places: Places, scores: Vec<i64>) -> Option<Self> {
        let mut table = vec![0; MAX_PLACES];
        for (entry, score) in table.iter_mut().zip(scores) {
            *entry =
                (score.abs() <= (LARGEST * Noise::COUNT) as i64).then_some(score << SLOT_BITS)?;
        }
        Some(Self { places, scores: table.try_into().ok()? })
    }

    /// Chooses the pairs with the greatest keys. `watch` is shown each key with the best before it.
    #[inline(always)]
    fn choose_watching(
        &self,
        isa: impl Isa,
        tables: &Tables<'_>,
        noises: &[Noise; LANES],
        chosen: &mut [Pair; LANES],
        mut watch: impl FnMut(i64, i64),
    ) {
        let mut best = [NO_KEY; LANES];
        self.offer::<2>(isa, tables, noises, &mut best, &mut watch);
        self.offer::<3>(isa, tables, noises, &mut best, &mut watch);
        self.offer::<4>(isa, tables, noises, &mut best, &mut watch);
        for (pair, key) in chosen.iter_mut().zip(best) {
            *pair = (-key as u16).to_be_bytes();
        }
    }

    #[inline(always)]
    fn offer<const SIZE: usize>(
        &self,
        isa: impl Isa,
        tables: &Tables<'_>,
        noises: &[Noise; LANES],
        best: &mut [i64; LANES],
        watch: &mut impl FnMut(i64, i64),
    ) {
        let scores = &*self.scores;
        each_group::<SIZE>(
            isa,
            &tables.free,
            #[inline(always)]
            |Group { lane, slots }| {
                let (mut of_noise, mut of_place, mut key) = ([0; SIZE], [0; SIZE], best[lane]);
                for (tile, slot) in slots.into_iter().enumerate() {
                    of_noise[tile] = i64::from(self.places.noise(noises[lane], slot));
                    of_place[tile] = scores[usize::from(tables.surroundings.place(lane, slot))];
                }
                Group::<SIZE>::pairs(
                    #[inline(always)]
                    |low, high| {
                        let new = ((((of_noise[low] + of_noise[high]) << 8)
                            - i64::from(slots[low]))
                            << 8)
                            - i64::from(slots[high])
                            + of_place[low]
                            + of_place[high];
                        watch(new, key);
                        key = select_unpredictable(new > key, new, key);
                    },
                );
                best[lane] = key;
            },
        );
    }
}

impl Chooser for Tabled {
    fn places(&self) -> Option<&Places> {
        Some(&self.places)
    }

    #[inline(always)]
    fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]) {
        let noises = tables.streams.noise();
        self.choose_watching(isa, tables, &noises, chosen, |_, _| {});
    }
}

/// A formula's table is rounded. Where that could change the winner, which is about once in a
/// million moves, the formula itself decides.
pub struct Rounded {
    tabled: Tabled,
    /// The lead in keys that rounding cannot undo.
    pub(super) safe_lead: i64,
    pub(super) exact: Formula,
}

impl Rounded {
    /// `None` if the formula is of another sort, or some score is undefined or too large.
    pub fn new(scored: &Scored, board: &Board) -> Option<Self> {
        let program = &scored.program;
        let &[noise] = &other_names(scored, board)[..] else { return None };
        let is_usable = |&weight: &f64| scored.meanings[noise] == Meaning::Noise && weight > 1e-100;
        let weight = program.weight_of_addend(noise).filter(is_usable)?;
        // While no value is large, each step rounds by less than one of the table's units.
        let in_units = |registers: &[f64]| {
            let score = registers[program.result()];
            let is_large = |value: &f64| value.abs() > LARGEST * weight;
            (!score.is_nan() && !registers.iter().any(is_large))
                .then(|| (score / weight * Noise::COUNT).round() as i64)
        };
        let places = Places::of_formula(scored, board)?;
        let scores =
            places.map(|place| place.evaluate(scored, board, in_units)).collect::<Option<_>>()?;
        Some(Self {
            tabled: Tabled::new(places, scores)?,
            safe_lead: (4 * (program.len() as i64 + 3)) << SLOT_BITS,
            exact: Formula::new(scored, board)?,
        })
    }

    #[cold]
    fn settle(
        &mut self,
        tables: &mut Tables<'_>,
        noises: &[Noise; LANES],
        chosen: &mut [Pair; LANES],
    ) {
        self.exact.choose_with(Portable, tables, noises, chosen);
    }
}

impl Chooser for Rounded {
    fn places(&self) -> Option<&Places> {
        self.tabled.places()
    }

    #[inline(always)]
    fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]) {
        let (noises, lead, mut is_close) = (tables.streams.noise(), self.safe_lead, false);
        // If the winner has a close rival, the later of the two is close to the best before it.
        self.tabled.choose_watching(
            isa,
            tables,
            &noises,
            chosen,
            #[inline(always)]
            |new, best| {
                is_close |= (new - best + lead) as u64 <= 2 * lead as u64;
            },
        );
        if is_close {
            self.settle(tables, &noises, chosen);
        }
    }
}
