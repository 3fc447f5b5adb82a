//! The player that works a formula out for the tiles of all the games at once.
//!
//! The steps that depend only on a tile's place are looked up. They are the same steps, so every
//! score is the same to the last bit.

use std::hint::{cold_path, select_unpredictable};
use std::rc::Rc;

use super::groups::{Group, each_group};
use super::lane::Lane;
use super::places::{Places, other_names};
use super::tables::{Chooser, Tables};
use super::{KINDS, LANES, Pair};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::policy::{Feature, Meaning, Scored, TileTerms, ranked};
use crate::cpu::Isa;
use crate::formula::Machine;
use crate::random::Noise;

/// The tiles that each step of the formula is taken for at once.
const BLOCK: usize = 32;
const MAX_LISTED: usize = 4 * KINDS * LANES;

/// The free tiles that have a free mate, a group after another, with a column for each thing that
/// is known of them.
#[repr(C, align(64))]
struct Listed {
    scores: [f64; MAX_LISTED],
    noises: [u32; MAX_LISTED],
    places: [u16; MAX_LISTED],
    slots: [u8; MAX_LISTED],
    lanes: [u8; MAX_LISTED],
}

pub struct Formula {
    places: Places,
    /// Each register that is looked up, with its value by place.
    tabled: Vec<(usize, Vec<f64>)>,
    /// Each name that is not, with what its count is divided by.
    counted: Vec<(usize, Meaning, f64)>,
    terms: TileTerms,
    machine: Machine<BLOCK>,
    listed: Box<Listed>,
}

impl Formula {
    /// `None` if it has a term about a pair.
    pub fn new(scored: &Scored, board: &Board) -> Option<Self> {
        let places = Places::of_formula(scored, board).filter(|_| !scored.is_of_pairs())?;
        let others = other_names(scored, board);
        let (program, early) = scored.program.split(others.iter().copied());
        let of_early = |all: &[f64]| Rc::from_iter(early.iter().map(|&register| all[register]));
        let rows: Vec<Rc<[f64]>> = places.map(|at| at.evaluate(scored, board, of_early)).collect();
        let column = |index: usize| (early[index], rows.iter().map(|row| row[index]).collect());
        let counted =
            |name| (name, scored.meanings[name], Meaning::scale(scored.meanings[name], board));
        Some(Self {
            places,
            tabled: (0..early.len()).map(column).collect(),
            counted: others.into_iter().map(counted).collect(),
            terms: TileTerms::new(board),
            machine: program.machine(),
            listed: Box::new(Listed {
                scores: [0.0; _],
                noises: [0; _],
                places: [0; _],
                slots: [0; _],
                lanes: [0; _],
            }),
        })
    }

    #[inline(always)]
    pub fn choose_with(
        &mut self,
        isa: impl Isa,
        tables: &mut Tables<'_>,
        noises: &[Noise; LANES],
        chosen: &mut [Pair; LANES],
    ) {
        let twos = self.list::<2>(isa, tables, noises, 0);
        let threes = self.list::<3>(isa, tables, noises, twos);
        let all = self.list::<4>(isa, tables, noises, threes);
        for block in 0..all.div_ceil(BLOCK) {
            self.score(tables, block, BLOCK.min(all - BLOCK * block));
        }
        let mut leaders = Leaders { sums: [f64::NEG_INFINITY; _], slots: [0; _] };
        leaders.offer::<2>(&self.listed, 0, twos);
        leaders.offer::<3>(&self.listed, twos, threes);
        leaders.offer::<4>(&self.listed, threes, all);
        for (pair, slots) in chosen.iter_mut().zip(leaders.slots) {
            *pair = (slots as u16).to_be_bytes();
        }
    }

    /// Lists the groups of one size from `end` on, and gives where they end.
    #[inline(always)]
    fn list<const SIZE: usize>(
        &mut self,
        isa: impl Isa,
        tables: &Tables<'_>,
        noises: &[Noise; LANES],
        mut end: usize,
    ) -> usize {
        let (listed, places) = (&mut *self.listed, &self.places);
        each_group::<SIZE>(
            isa,
            &tables.free,
            #[inline(always)]
            |Group { lane, slots }| {
                let (first, noise) = (end.min(MAX_LISTED - SIZE), noises[lane]);
                for (tile, slot) in slots.into_iter().enumerate() {
                    listed.places[first + tile] = tables.surroundings.place(lane, slot);
                    listed.noises[first + tile] = places.noise(noise, slot);
                    listed.slots[first + tile] = slot;
                }
                listed.lanes[first..][..SIZE].fill(lane as u8);
                end += SIZE;
            },
        );
        end
    }

    /// Only the first `count` tiles of the block are this move's. The others are earlier ones.
    #[inline(always)]
    fn score(&mut self, tables: &mut Tables<'_>, block: usize, count: usize) {
        let Listed { scores, noises, places, slots, lanes } = &mut *self.listed;
        let (lanes, slots) = (&lanes[BLOCK * block..][..count], &slots[BLOCK * block..][..count]);
        for (register, by_place) in &self.tabled {
            look_up(by_place, &places.as_chunks().0[block], self.machine.input(*register));
        }
        for &(name, meaning, scale) in &self.counted {
            let values = self.machine.input(name);
            let tiles = values.iter_mut().zip(lanes.iter().zip(slots));
            // Naming the cheaper features gives each a loop of its own.
            macro_rules! specialise {
                ($($name:ident)*) => {
                    match meaning {
                        $(Meaning::Feature(Feature::$name) => fill(Feature::$name, tables, tiles),)*
                        Meaning::Feature(feature) => fill(feature, tables, tiles),
                        Meaning::OfTile(term) => {
                            for (value, (&lane, &slot)) in tiles {
                                let lane = Lane::of(tables, lane);
                                *value = self.terms.value(term, &lane, lane.kind_in(slot), slot.into());
                            }
                        }
                        _ => {
                            let noises: [u32; BLOCK] = noises.as_chunks().0[block];
                            (0..BLOCK).for_each(|tile| values[tile] = f64::from(noises[tile]) / Noise::COUNT);
                            continue;
                        }
                    }
                };
            }
            specialise!(Free Visible Gone Safe Beside Frees Reveals);
            if scale != 1.0 {
                values.iter_mut().for_each(|value| *value /= scale);
            }
        }
        let (values, mut is_any_undefined) = (*self.machine.run(), false);
        for (score, value) in scores.as_chunks_mut::<BLOCK>().0[block].iter_mut().zip(values) {
            *score = ranked(value);
            is_any_undefined |= value.is_nan();
        }
        if is_any_undefined {
            count_undefined(tables, lanes, &values);
        }
    }
}

#[inline(always)]
fn look_up(by_place: &[f64], places: &[u16; BLOCK], values: &mut [f64; BLOCK]) {
    for (value, &place) in values.iter_mut().zip(places) {
        *value = by_place[usize::from(place)];
    }
}

#[inline(always)]
fn fill<'a>(
    feature: Feature,
    tables: &Tables<'_>,
    tiles: impl Iterator<Item = (&'a mut f64, (&'a u8, &'a u8))>,
) {
    for (value, (&lane, &slot)) in tiles {
        let lane = Lane::of(tables, lane);
        *value = feature.count(&lane, lane.kind_in(slot), slot.into()).into();
    }
}

/// A player with only one move needs no scores, so those are not counted.
fn count_undefined(tables: &mut Tables<'_>, lanes: &[u8], values: &[f64]) {
    for (&lane, _) in lanes.iter().zip(values).filter(|(_, value)| value.is_nan()) {
        let has_choice = tables.free.pair_count(lane.into()) > 1;
        tables.outcomes[usize::from(lane)].undefined_scores += u32::from(has_choice);
    }
}

/// By lane, the best pair so far.
struct Leaders {
    sums: [f64; LANES],
    /// The lower slot is the upper byte, so that lower pairs are lesser numbers.
    slots: [u32; LANES],
}

impl Leaders {
    /// Offers the pairs of the groups that are listed from `first` to `end`. Ties go to the lowest slots.
    #[inline(always)]
    fn offer<const SIZE: usize>(&mut self, listed: &Listed, first: usize, end: usize) {
        let groups = itertools::izip!(
            listed.lanes[first..end].as_chunks::<SIZE>().0,
            listed.slots[first..end].as_chunks::<SIZE>().0,
            listed.scores[first..end].as_chunks::<SIZE>().0,
        );
        for (lanes, slots, scores) in groups {
            let lane = usize::from(lanes[0]) % LANES;
            let (mut best, mut leader) = (self.sums[lane], self.slots[lane]);
            Group::<SIZE>::pairs(
                #[inline(always)]
                |low, high| {
                    let sum = scores[low] + scores[high];
                    let pair = u32::from(slots[low]) << 8 | u32::from(slots[high]);
                    if sum == best {
                        cold_path();
                        leader = leader.min(pair);
                    }
                    leader = select_unpredictable(sum > best, pair, leader);
                    best = if sum > best { sum } else { best };
                },
            );
            (self.sums[lane], self.slots[lane]) = (best, leader);
        }
    }
}

impl Chooser for Formula {
    fn places(&self) -> Option<&Places> {
        Some(&self.places)
    }

    #[inline(always)]
    fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]) {
        let noises = tables.streams.noise();
        self.choose_with(isa, tables, &noises, chosen);
    }
}
