//! The player that works a formula out for every tile.

use std::sync::Arc;

use itertools::Itertools;

use super::best::{BestPair, best};
use super::chooser::PairChooser;
use super::feature::Feature::{self, Centre, Height, Length, Overlap};
use super::term::{PairTerm, PairTerms, TileTerm, TileTerms};
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::{TileKind, members};
use crate::builtin::shanghai::fair::Sight;
use crate::builtin::shanghai::layout::MAX_TILES;
use crate::builtin::shanghai::learned::Network;
use crate::builtin::shanghai::survey::Survey;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::{Seen, View};
use crate::cpu::Isa;
use crate::formula::{LANES, Machine, Program};
use crate::random::{Multiplier, Noise, Stream};

/// A score that is not a number ranks below all that are.
const MISSING: f64 = f64::MIN / 4.0;

/// Clamps a score so that any two can be added and compared. NaN becomes the lowest.
#[inline(always)]
pub fn ranked(score: f64) -> f64 {
    let floored = if score > MISSING { score } else { MISSING };
    if floored < -MISSING { floored } else { -MISSING }
}

/// A tile may be listed once with each of its three mates.
const MAX_LISTED: usize = 4 * MAX_TILES;

/// What a name in the formula stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Noise,
    Feature(Feature),
    OfTile(TileTerm),
    OfPair(PairTerm),
    Constant(f64),
}

pub struct Scored {
    pub program: Program,
    /// The meaning of each of the formula's names.
    pub meanings: Vec<Meaning>,
    /// Present if the formula uses the term `learned`.
    pub network: Option<Arc<Network>>,
}

impl Meaning {
    /// What the term's whole-number count is divided by to give its value.
    pub fn scale(self, board: &Board) -> f64 {
        match self {
            Self::Noise => Noise::COUNT,
            Self::Feature(feature) => feature.scale(board),
            _ => 1.0,
        }
    }
}

impl Scored {
    pub fn is_of_pairs(&self) -> bool {
        self.meanings.iter().any(|meaning| matches!(meaning, Meaning::OfPair(_)))
    }

    pub fn player<'a>(&'a self, board: &'a Board) -> Scorer<'a> {
        let pair_terms = || PairTerms::new(board, self.network.as_deref());
        Scorer {
            meanings: &self.meanings,
            scales: self.meanings.iter().map(|meaning| meaning.scale(board)).collect(),
            multipliers: board.slots().map(|slot| Multiplier::of(slot.into())).collect(),
            tile_terms: TileTerms::new(board),
            pair_terms: self.is_of_pairs().then(pair_terms),
            machine: self.program.machine(),
            tiles: Box::new([(0, 0); _]),
            scores: Box::new([0.0; _]),
            undefined: 0,
        }
    }
}

pub struct Scorer<'a> {
    meanings: &'a [Meaning],
    /// The [`Meaning::scale`] of each of the formula's names.
    scales: Vec<f64>,
    multipliers: Vec<Multiplier>,
    tile_terms: TileTerms,
    pair_terms: Option<PairTerms<'a>>,
    machine: Machine,
    /// The free tiles that have a free mate, and their scores.
    tiles: Box<[(TileKind, Slot); MAX_LISTED]>,
    scores: Box<[f64; MAX_LISTED]>,
    undefined: u32,
}

impl PairChooser for Scorer<'_> {
    type Counters = Survey;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        let noise = stream.noise();
        if self.pair_terms.is_some() {
            self.by_pairs(view, noise)
        } else {
            self.by_tiles(view, noise)
        }
    }

    #[inline(always)]
    fn take_undefined(&mut self) -> u32 {
        std::mem::take(&mut self.undefined)
    }
}

impl Scorer<'_> {
    #[inline(always)]
    fn by_tiles(&mut self, view: &View<'_, Survey>, noise: Noise) -> Pair {
        let (is_forced, mut listed) = (view.pair_count() == 1, 0);
        for kind in members(view.matching()[0]) {
            let tiles = view.free_tiles(kind);
            if is_forced {
                return [tiles.slot(0), tiles.slot(1)];
            }
            for index in 0..4 {
                self.tiles[(listed + index) % MAX_LISTED] = (kind, tiles.slot(index));
            }
            listed += tiles.len();
        }
        self.score(view, noise, listed, &[]);
        let mut scores = self.scores.iter().copied();
        best(
            view,
            |_| (),
            #[inline(always)]
            |(), _| scores.next().unwrap_or(MISSING),
        )
        .pair()
    }

    /// A tile has a score of its own in each of its pairs.
    #[inline(never)]
    fn by_pairs(&mut self, view: &View<'_, Survey>, noise: Noise) -> Pair {
        let (sight, pairs) = (Sight::from_view(view), view.pairs().collect_vec());
        let tiles = pairs.iter().flat_map(|&(kind, pair)| pair.map(|slot| (kind, slot)));
        self.tiles.iter_mut().zip(tiles).for_each(|(listed, tile)| *listed = tile);
        let pairs = pairs.into_iter().map(|(_, pair)| pair).collect_vec();
        let values = |meaning: &Meaning| match (meaning, &mut self.pair_terms) {
            (&Meaning::OfPair(term), Some(terms)) => terms.values(term, &sight, &pairs),
            _ => Vec::new(),
        };
        let of_pairs = self.meanings.iter().map(values).collect_vec();
        self.score(view, noise, 2 * pairs.len(), &of_pairs);
        let mut best = BestPair::NONE;
        for (&[low, high], &[low_score, high_score]) in pairs.iter().zip(self.scores.as_chunks().0)
        {
            best.offer((low, low_score), (high, high_score));
        }
        best.pair()
    }

    /// `of_pairs` is by name, and then by pair.
    #[inline(always)]
    fn score(
        &mut self,
        view: &View<'_, Survey>,
        noise: Noise,
        listed: usize,
        of_pairs: &[Vec<f64>],
    ) {
        let blocks = self.tiles[..listed].chunks(LANES).zip(self.scores.as_chunks_mut::<LANES>().0);
        for (block, (tiles, scores)) in blocks.enumerate() {
            for (name, (&meaning, &scale)) in self.meanings.iter().zip(&self.scales).enumerate() {
                let lanes = self.machine.input(name);
                match meaning {
                    Meaning::Constant(_) => continue,
                    Meaning::Noise => {
                        for (lane, &(_, slot)) in lanes.iter_mut().zip(tiles) {
                            *lane = noise.of(self.multipliers[usize::from(slot)]).into();
                        }
                    }
                    // Naming the common features gives each a loop of its own.
                    Meaning::Feature(Centre) => count(Centre, view, tiles, lanes),
                    Meaning::Feature(Overlap) => count(Overlap, view, tiles, lanes),
                    Meaning::Feature(Length) => count(Length, view, tiles, lanes),
                    Meaning::Feature(Height) => count(Height, view, tiles, lanes),
                    Meaning::Feature(feature) => count(feature, view, tiles, lanes),
                    Meaning::OfTile(TileTerm::Move) => lanes.fill((view.pairs_taken() + 1) as f64),
                    Meaning::OfTile(term) => {
                        for (lane, &(kind, slot)) in lanes.iter_mut().zip(tiles) {
                            *lane = self.tile_terms.value(term, view, kind, slot);
                        }
                    }
                    Meaning::OfPair(_) => {
                        let values = &of_pairs[name][block * LANES / 2..];
                        lanes.chunks_mut(2).zip(values).for_each(|(two, &value)| two.fill(value));
                    }
                }
                if scale != 1.0 {
                    lanes.iter_mut().for_each(|lane| *lane /= scale);
                }
            }
            let values = self.machine.run();
            self.undefined +=
                values[..tiles.len()].iter().filter(|value| value.is_nan()).count() as u32;
            *scores = values.map(ranked);
        }
    }
}

#[inline(always)]
fn count(feature: Feature, view: &View<'_, Survey>, tiles: &[(TileKind, Slot)], lanes: &mut [f64]) {
    for (lane, &(kind, slot)) in lanes.iter_mut().zip(tiles) {
        *lane = feature.count(view, kind, slot).into();
    }
}
