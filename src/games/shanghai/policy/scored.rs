//! The player that works a formula out for every tile.

use super::PairChooser;
use super::best::best_pair;
use super::feature::Feature::{self, Centre, Height, Length, Overlap};
use crate::cpu::Isa;
use crate::formula::{LANES, Machine, Program};
use crate::games::shanghai::board::{Board, Slot};
use crate::games::shanghai::deal::{Kind, members};
use crate::games::shanghai::layout::MAX_TILES;
use crate::games::shanghai::survey::Survey;
use crate::games::shanghai::table::Pair;
use crate::games::shanghai::view::View;
use crate::random::{Multiplier, Noise, Stream};

/// A score that is not a number ranks below all that are.
const MISSING: f64 = f64::MIN / 4.0;

/// What a name in the formula stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Noise,
    Feature(Feature),
    Constant(f64),
}

pub struct Scored {
    pub program: Program,
    /// By name.
    pub meanings: Vec<Meaning>,
}

impl Scored {
    pub fn player(&self, board: &Board) -> Scorer<'_> {
        let scale = |meaning: &Meaning| match meaning {
            Meaning::Feature(feature) => feature.scale(board),
            _ => Noise::COUNT,
        };
        Scorer {
            meanings: &self.meanings,
            scales: self.meanings.iter().map(scale).collect(),
            multipliers: board.slots().map(|slot| Multiplier::of(slot.into())).collect(),
            machine: self.program.machine(),
            tiles: [(0, 0); _],
            scores: [0.0; _],
            undefined: 0,
        }
    }
}

pub struct Scorer<'a> {
    meanings: &'a [Meaning],
    /// By name, what its count is divided by.
    scales: Vec<f64>,
    multipliers: Vec<Multiplier>,
    machine: Machine<'a>,
    /// The free tiles that have a free mate, and their scores.
    tiles: [(Kind, Slot); MAX_TILES],
    scores: [f64; MAX_TILES],
    undefined: u32,
}

impl PairChooser for Scorer<'_> {
    type Counters = Survey;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        let (noise, mut listed) = (stream.noise(), 0);
        let is_forced = view.pair_count() == 1;
        for kind in members(view.matching()[0]) {
            let tiles = view.free_tiles(kind);
            if is_forced {
                return [tiles.slot(0), tiles.slot(1)];
            }
            for index in 0..4 {
                self.tiles[(listed + index) % MAX_TILES] = (kind, tiles.slot(index));
            }
            listed += tiles.len();
        }
        let scores = self.scores.as_chunks_mut::<LANES>().0;
        for (tiles, scores) in self.tiles[..listed].chunks(LANES).zip(scores) {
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
                }
                if scale != 1.0 {
                    lanes.iter_mut().for_each(|lane| *lane /= scale);
                }
            }
            let ranked = |score: f64| if score > MISSING { score.min(-MISSING) } else { MISSING };
            let values = self.machine.run();
            self.undefined +=
                values[..tiles.len()].iter().filter(|value| value.is_nan()).count() as u32;
            *scores = values.map(ranked);
        }
        let mut scores = self.scores.iter().copied();
        best_pair(
            view,
            |_| (),
            #[inline(always)]
            |(), _| scores.next().unwrap_or(MISSING),
        )
    }

    #[inline(always)]
    fn take_undefined(&mut self) -> u32 {
        std::mem::take(&mut self.undefined)
    }
}

#[inline(always)]
fn count(feature: Feature, view: &View<'_, Survey>, tiles: &[(Kind, Slot)], lanes: &mut [f64]) {
    for (lane, &(kind, slot)) in lanes.iter_mut().zip(tiles) {
        *lane = feature.count(view, kind, slot).into();
    }
}
