//! A tile's place is its slot, the length of its row and whether it overlaps. Places are numbered, so
//! that whatever follows from one can be looked up.

use std::collections::HashMap;
use std::hash::Hash;
use std::iter::repeat_n;

use super::ByByte;
use crate::builtin::shanghai::board::{Board, ROOT_PARTS, Slot};
use crate::builtin::shanghai::policy::{Feature, Meaning, Scored, TileTerm};
use crate::random::{Multiplier, Noise};

/// A place's number goes up by this for each tile in its row, and by 1 for each of the up to four
/// visible tiles at its sides.
pub const PER_TILE: u16 = 5;
pub const MAX_PLACES: usize = 1 << u16::BITS;

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub slot: Slot,
    /// The tiles left in its row.
    pub length: u16,
    pub overlaps: bool,
}

pub struct Places {
    multipliers: ByByte<Multiplier>,
    /// By slot, the first number of its places.
    pub firsts: ByByte<u16>,
    /// By number.
    all: Vec<Place>,
}

impl Places {
    /// Slots with equal keys share their numbers. `None` if there would be too many.
    pub fn new<K: Eq + Hash>(board: &Board, key: impl Fn(Slot) -> K) -> Option<Self> {
        let multipliers = std::array::from_fn(|slot| Multiplier::of(slot as u64));
        let (mut firsts, mut all, mut known) = ([0; _], Vec::new(), HashMap::new());
        for slot in board.slots() {
            let full = board.row_lengths[usize::from(board.site(slot).row)];
            let first = *known.entry((key(slot), full)).or_insert(all.len());
            if first == all.len() {
                // A tile is in its own row, so no score is ever needed for a length of 0.
                let place = |state: u16| Place {
                    slot,
                    length: (state / PER_TILE).max(1),
                    overlaps: !state.is_multiple_of(PER_TILE),
                };
                all.extend((0..PER_TILE * (full + 1)).map(place));
            }
            firsts[usize::from(slot)] = first as u16;
        }
        (all.len() <= MAX_PLACES).then_some(Self { multipliers, firsts, all })
    }

    /// Slots share their numbers if the formula cannot tell them apart.
    pub fn of_formula(scored: &Scored, board: &Board) -> Option<Self> {
        Self::new(board, |slot| {
            let place = Place { slot, length: 1, overlaps: false };
            let values = scored.meanings.iter().filter_map(|&meaning| place.value(meaning, board));
            Vec::from_iter(values.map(f64::to_bits))
        })
    }

    /// A value for each number. Neighbours that are the same place are asked about once.
    pub fn map<T: Clone>(&self, value: impl Fn(Place) -> T) -> impl Iterator<Item = T> {
        self.all.chunk_by(Place::eq).flat_map(move |same| repeat_n(value(same[0]), same.len()))
    }

    #[inline(always)]
    pub fn noise(&self, noise: Noise, slot: u8) -> u32 {
        noise.of(self.multipliers[usize::from(slot)])
    }
}

impl Place {
    /// A name's value here, unless it depends on more than the place.
    pub fn value(self, meaning: Meaning, board: &Board) -> Option<f64> {
        let (site, position) = (board.site(self.slot), board.position(self.slot));
        Some(match meaning {
            Meaning::Constant(value) => value,
            Meaning::Feature(Feature::Overlap) => self.overlaps.into(),
            Meaning::Feature(Feature::Length) => {
                f64::from(self.length) / Feature::Length.scale(board)
            }
            Meaning::Feature(Feature::Centre) => site.centre.into(),
            Meaning::Feature(Feature::Height) => site.layer.into(),
            Meaning::Feature(Feature::Blocks) => site.blocks.into(),
            Meaning::Feature(Feature::RootBlocks) => f64::from(site.root_blocks) / ROOT_PARTS,
            Meaning::OfTile(TileTerm::X) => position.x.into(),
            Meaning::OfTile(TileTerm::Y) => position.y.into(),
            _ => return None,
        })
    }

    /// Shows `read` the formula's registers, with 0 for the names that depend on more than the place.
    pub fn evaluate<R>(self, scored: &Scored, board: &Board, read: impl FnOnce(&[f64]) -> R) -> R {
        let load = |registers: &mut [f64]| {
            for (register, &meaning) in registers.iter_mut().zip(&scored.meanings) {
                *register = self.value(meaning, board).unwrap_or(0.0);
            }
        };
        scored.program.run_reading(load, read)
    }
}

/// The names in a formula that depend on more than the place.
pub fn other_names(scored: &Scored, board: &Board) -> Vec<usize> {
    let place = Place { slot: 0, length: 1, overlaps: false };
    let is_other = |&name: &usize| place.value(scored.meanings[name], board).is_none();
    (0..scored.meanings.len()).filter(is_other).collect()
}
