//! A quicker player for a formula that adds noise to any function of a tile's place.
//!
//! The function is looked up in a table of whole numbers. Where rounding could change the winner,
//! which is about once in ten million moves, the formula itself decides.

use std::collections::HashMap;

use super::PairChooser;
use super::best::best_by_place;
use super::feature::Feature;
use super::scored::{Meaning, Scored, Scorer};
use super::term::TileTerm;
use crate::cpu::Isa;
use crate::games::shanghai::board::{Board, ROOT_PARTS, Slot};
use crate::games::shanghai::by_slot::BySlot;
use crate::games::shanghai::survey::Survey;
use crate::games::shanghai::table::Pair;
use crate::games::shanghai::view::View;
use crate::random::{Multiplier, Noise, Stream};

/// While no value in the formula is more than this many times the noise, each step of it rounds by
/// less than one of the table's units.
const LARGEST: f64 = (1 << 18) as f64;

#[derive(Clone, Copy)]
struct Place {
    multiplier: Multiplier,
    row: u16,
    /// Where its scores begin in the table.
    first: u32,
}

pub struct Tabled<'a> {
    places: BySlot<Place>,
    /// In units of the noise, for each length of a row, without an overlap and with one.
    table: Vec<i64>,
    /// The lead that rounding cannot undo.
    safe_lead: i64,
    exact: Scorer<'a>,
}

impl<'a> Tabled<'a> {
    pub fn new(scored: &'a Scored, board: &'a Board) -> Option<Self> {
        let noise = scored.meanings.iter().position(|&meaning| meaning == Meaning::Noise)?;
        let weight = scored.program.weight_of_addend(noise).filter(|&weight| weight > 1e-100)?;
        let mut places = BySlot::filled(Place { multiplier: Multiplier::of(0), row: 0, first: 0 });
        let (mut table, mut firsts) = (Vec::new(), HashMap::new());
        for slot in board.slots() {
            let of_slot = |(name, &meaning)| match meaning {
                Meaning::Noise if name != noise => None,
                meaning => fixed_value(meaning, board, slot),
            };
            let names = scored.meanings.iter().enumerate();
            let values: Vec<f64> = names.map(of_slot).collect::<Option<_>>()?;
            // Slots that the formula cannot tell apart share their scores.
            let key = Vec::from_iter(values.iter().map(|value| value.to_bits()));
            let first = *firsts.entry(key).or_insert(table.len());
            if first == table.len() {
                table.extend(scores(scored, board, &values, weight)?);
            }
            let (multiplier, row) = (Multiplier::of(slot.into()), board.site(slot).row);
            places[slot] = Place { multiplier, row, first: first as u32 };
        }
        let safe_lead = 4 * (scored.program.len() as i64 + 2);
        Some(Self { places, table, safe_lead, exact: scored.player(board) })
    }

    #[cold]
    fn settle(&mut self, view: &View<'_, Survey>, noise: Noise) -> Pair {
        self.exact.by_tiles(view, noise)
    }
}

/// A name's value at a slot: 0 for those that the table or the noise supplies, and `None` for those
/// that depend on more than the place.
fn fixed_value(meaning: Meaning, board: &Board, slot: Slot) -> Option<f64> {
    let (site, position) = (board.site(slot), board.position(slot));
    Some(match meaning {
        Meaning::Constant(value) => value,
        Meaning::Noise | Meaning::Feature(Feature::Overlap | Feature::Length) => 0.0,
        Meaning::Feature(Feature::Centre) => site.centre.into(),
        Meaning::Feature(Feature::Height) => site.layer.into(),
        Meaning::Feature(Feature::Blocks) => site.blocks.into(),
        Meaning::Feature(Feature::RootBlocks) => f64::from(site.root_blocks) / ROOT_PARTS,
        Meaning::OfTile(TileTerm::X) => position.x.into(),
        Meaning::OfTile(TileTerm::Y) => position.y.into(),
        _ => return None,
    })
}

/// One slot's part of the table, unless a score is undefined or too large.
fn scores(scored: &Scored, board: &Board, fixed: &[f64], weight: f64) -> Option<Vec<i64>> {
    let longest = Feature::Length.scale(board);
    let score = |entry: usize| {
        let (score, largest) = scored.program.run_watching(|registers| {
            for ((register, &meaning), &value) in
                registers.iter_mut().zip(&scored.meanings).zip(fixed)
            {
                *register = match meaning {
                    Meaning::Feature(Feature::Length) => (entry / 2).max(1) as f64 / longest,
                    Meaning::Feature(Feature::Overlap) => (entry % 2) as f64,
                    _ => value,
                };
            }
        });
        (!score.is_nan() && largest <= LARGEST * weight)
            .then(|| (score / weight * Noise::COUNT).round() as i64)
    };
    (0..2 * (longest as usize + 1)).map(score).collect()
}

impl PairChooser for Tabled<'_> {
    type Counters = Survey;
    const LANES: usize = 2;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        let (noise, survey) = (stream.noise(), view.counters());
        let best = best_by_place(
            view,
            #[inline(always)]
            |slot| {
                let Place { multiplier, row, first } = self.places[slot];
                let state = 2 * survey.row_length(row) + u16::from(survey.touches_visible(slot));
                i64::from(noise.of(multiplier)) + self.table[first as usize + usize::from(state)]
            },
        );
        if best.lead() > self.safe_lead { best.pair() } else { self.settle(view, noise) }
    }
}
