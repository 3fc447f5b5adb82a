//! Where the values of a formula's names come from.

use strum::VariantArray;

use super::LANES;
use super::burial::Burial;
use super::lane::Lane;
use super::listing::Move;
use super::opinions::{Advice, Doom};
use super::sums::Sums;
use super::tables::Tables;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::policy::{
    self, Basis, Feature, Meaning, PairTerm, Scored, Sequel, TileTerm, Weights,
};
use crate::builtin::shanghai::seen::Seen;
use crate::cpu::{Isa, ones};
use crate::random::{Multiplier, Noise};

/// The moves that are worked on at once. Each has a row for either tile.
pub const BLOCK: usize = 64;
pub const ROWS: usize = 2 * BLOCK;

pub enum Column<'a> {
    BySlot(Box<BySlot<f64>>),
    Noise(Box<BySlot<Multiplier>>),
    /// With what its count is divided by.
    Feature(Feature, f64),
    Move,
    Expert(Sums),
    Distance,
    SameRow,
    PairsAfter(Box<Sequel>),
    Harmless(Box<Sequel>),
    MatesBuried(Box<Burial<'a>>),
    Doomed(Box<Doom<'a>>),
    Learned(Box<Advice<'a>>),
}

impl<'a> Column<'a> {
    /// `None` for a name that [depends only on the slot](Meaning::in_slot).
    pub fn of(meaning: Meaning, board: &'a Board, scored: &'a Scored) -> Option<Self> {
        Some(match meaning {
            Meaning::Constant(_) | Meaning::OfTile(TileTerm::X | TileTerm::Y) => return None,
            Meaning::Feature(feature) if matches!(feature.basis(), Basis::Site(_)) => return None,
            Meaning::Feature(feature) => Self::Feature(feature, feature.scale(board)),
            Meaning::Noise => Self::Noise(Box::new(policy::multipliers(board))),
            Meaning::OfTile(TileTerm::Move) => Self::Move,
            Meaning::OfTile(TileTerm::Expert) => Self::Expert(Sums::new(board, &Weights::expert())),
            Meaning::OfPair(PairTerm::Distance) => Self::Distance,
            Meaning::OfPair(PairTerm::SameRow) => Self::SameRow,
            Meaning::OfPair(PairTerm::PairsAfter) => Self::PairsAfter(Sequel::new()),
            Meaning::OfPair(PairTerm::Harmless) => Self::Harmless(Sequel::new()),
            Meaning::OfPair(PairTerm::MatesBuried) => Self::MatesBuried(Burial::new(board)),
            Meaning::OfPair(PairTerm::Doomed) => Self::Doomed(Doom::new(board)),
            Meaning::OfPair(PairTerm::Learned) => {
                Self::Learned(Advice::new(board, scored.network.as_deref()?))
            }
        })
    }

    /// Does what is done once for all the moves.
    #[inline(always)]
    pub fn prepare(&mut self, isa: impl Isa, tables: &Tables<'_>, moves: &[Move]) {
        match self {
            Self::MatesBuried(burial) => apart!(isa, burial.measure(isa, &tables.plan().blockers)),
            Self::Doomed(doom) => doom.judge(tables, moves),
            Self::Learned(advice) => advice.judge(tables),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, isa: impl Isa, block: Block<'_>, rows: &mut [f64; ROWS]) {
        let Block { tables, moves, noises } = block;
        let board = tables.board;
        // Gives each move's two rows a whole number, or any number, in a loop of their own.
        macro_rules! counts {
            (|$lane:pat_param, $one:ident| $counts:expr) => {
                apart!(
                    isa,
                    block.count(
                        rows,
                        #[inline(always)]
                        |$lane, $one| $counts
                    )
                )
            };
        }
        macro_rules! values {
            (|$one:ident| $values:expr) => {
                apart!(
                    isa,
                    for (rows, $one) in rows.as_chunks_mut().0.iter_mut().zip(moves) {
                        *rows = $values;
                    }
                )
            };
        }
        // In its own loop, a feature is a constant.
        macro_rules! features {
            ($feature:ident: $($index:literal)*) => {{
                const { assert!([$($index),*].len() == Feature::VARIANTS.len()) };
                match $feature as usize {
                    $($index => counts!(|lane, one| count(const { Feature::VARIANTS[$index] }, lane, one)),)*
                    _ => unreachable!(),
                }
            }};
        }
        match self {
            Self::BySlot(by_slot) => values!(|one| one.of_each(|slot| by_slot[slot])),
            Self::Noise(multipliers) => {
                counts!(|_, one| one.of_each(|slot| noises[one.lane()].of(multipliers[slot])));
                rows.iter_mut().for_each(|row| *row /= Noise::COUNT);
            }
            &mut Self::Feature(feature, scale) => {
                features!(feature: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
                if scale != 1.0 {
                    rows.iter_mut().for_each(|row| *row /= scale);
                }
            }
            Self::Move => counts!(|lane, _one| [lane.pairs_taken() as u16 + 1; 2]),
            Self::Expert(sums) => {
                sums.work_out(isa, tables, moves);
                let mut scores = sums.scores(tables, moves);
                values!(|_one| scores.next().unwrap_or_default().map(|score| score as f64));
                rows.iter_mut().for_each(|row| *row /= Noise::COUNT);
            }
            Self::Distance => values!(|one| [policy::distance(board, one.pair()); 2]),
            Self::SameRow => counts!(|_, one| [policy::is_same_row(board, one.pair()); 2]),
            Self::PairsAfter(sequel) => {
                counts!(|lane, one| [sequel.pairs_after(lane, one.kind(), one.pair()) as u16; 2]);
            }
            Self::Harmless(sequel) => apart!(isa, block.mark_harmless(sequel, rows)),
            Self::MatesBuried(burial) => counts!(|_, one| [burial.of_kind(tables, one); 2]),
            Self::Doomed(doom) => counts!(|_, one| [doom.is_doomed(one); 2]),
            Self::Learned(advice) => values!(|one| [advice.chance(one); 2]),
        }
    }
}

#[inline(always)]
fn count(feature: Feature, lane: &Lane<'_>, one: &Move) -> [u16; 2] {
    let first = feature.count(lane, one.kind(), one.pair()[0]);
    match feature.basis() {
        Basis::Census(_) | Basis::Kind(_) => [first; 2],
        _ => [first, feature.count(lane, one.kind(), one.pair()[1])],
    }
}

/// At most [`BLOCK`] moves.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub tables: &'a Tables<'a>,
    pub moves: &'a [Move],
    pub noises: &'a [Noise; LANES],
}

impl Block<'_> {
    /// Whole numbers become floats more quickly a vector at a time.
    #[inline(always)]
    fn count<T: Copy + Default + Into<f64>>(
        self,
        rows: &mut [f64; ROWS],
        mut of_move: impl FnMut(&Lane<'_>, &Move) -> [T; 2],
    ) {
        let mut counts = [[T::default(); 2]; BLOCK];
        for (counts, one) in counts.iter_mut().zip(self.moves) {
            *counts = of_move(&Lane::of(self.tables, one.lane()), one);
        }
        for (row, &count) in rows.iter_mut().zip(counts.as_flattened()) {
            *row = count.into();
        }
    }

    /// The census of its kind settles most moves, so only the others are looked into.
    #[inline(always)]
    fn mark_harmless(self, sequel: &mut Sequel, rows: &mut [f64; ROWS]) {
        let (mut in_doubt, mut bit) = (0, 1_u64);
        self.count(
            rows,
            #[inline(always)]
            |lane, one| {
                let census = lane.census(one.kind());
                in_doubt |= bit * u64::from(census.is_all_seen() & !census.is_safe());
                bit <<= 1;
                [u8::from(census.is_safe()); 2]
            },
        );
        for index in ones(in_doubt) {
            let one = &self.moves[index];
            let is_harmless =
                sequel.is_harmless(&Lane::of(self.tables, one.lane()), one.kind(), one.pair());
            rows.as_chunks_mut().0[index] = [u8::from(is_harmless).into(); 2];
        }
    }
}
