//! Weighted features, summed for a list of moves.

use itertools::Itertools;

use super::LANES;
use super::lane::Lane;
use super::leaders::Leaders;
use super::listing::Move;
use super::tables::Tables;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::policy::{Basis, Weighted, Weights};
use crate::builtin::shanghai::tableau::Pair;
use crate::cpu::Isa;
use crate::random::Noise;

pub struct Sums {
    weighted: Box<Weighted>,
    /// The parts of the score that have any weight, but for the place.
    parts: Vec<Part>,
    /// By move, and then by tile.
    scores: Vec<[i64; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Outlook,
    Freed,
    Census,
    Kind,
}

impl Sums {
    pub fn new(board: &Board, weights: &Weights) -> Self {
        let parts = weights.features().filter_map(|feature| match feature.basis() {
            Basis::Site(_) | Basis::Surroundings(_) => None,
            Basis::Outlook(_) => Some(Part::Outlook),
            Basis::Freed(_) => Some(Part::Freed),
            Basis::Census(_) => Some(Part::Census),
            Basis::Kind(_) => Some(Part::Kind),
        });
        Self {
            weighted: Weighted::new(board, weights),
            parts: parts.unique().collect(),
            scores: Vec::new(),
        }
    }

    /// Works out each tile's score, but for its noise and its place. Those are so cheap that they are
    /// added as the scores are read.
    #[inline(always)]
    pub fn work_out(&mut self, isa: impl Isa, tables: &Tables<'_>, moves: &[Move]) {
        self.scores.clear();
        self.scores.resize(moves.len(), [0; 2]);
        let (weighted, scores) = (&*self.weighted, &mut self.scores[..]);
        macro_rules! add {
            (|$lane:ident, $one:ident| $terms:expr) => {
                apart!(
                    isa,
                    for (scores, $one) in scores.iter_mut().zip(moves) {
                        let $lane = &Lane::of(tables, $one.lane());
                        let [a, b] = $terms;
                        *scores = [scores[0] + a, scores[1] + b];
                    }
                )
            };
        }
        for part in &self.parts {
            match part {
                Part::Outlook => {
                    add!(|lane, one| one.of_each(|slot| weighted.of_outlook(lane, slot)))
                }
                Part::Freed => add!(|lane, one| one.of_each(|slot| weighted.of_freed(lane, slot))),
                Part::Census => add!(|lane, one| [weighted.of_census(lane, one.kind()); 2]),
                Part::Kind => add!(|lane, one| [weighted.of_kind(lane, one.kind()); 2]),
            }
        }
    }

    /// The scores of the moves that were last worked out, without their noise.
    #[inline(always)]
    pub fn scores(&self, tables: &Tables<'_>, moves: &[Move]) -> impl Iterator<Item = [i64; 2]> {
        let weighted = &*self.weighted;
        moves.iter().zip(&self.scores).map(
            #[inline(always)]
            move |(one, scores)| {
                let [a, b] =
                    one.of_each(|slot| weighted.of_place(&Lane::of(tables, one.lane()), slot));
                [scores[0] + a, scores[1] + b]
            },
        )
    }

    /// Each lane's best move.
    #[inline(always)]
    pub fn best(
        &mut self,
        isa: impl Isa,
        tables: &Tables<'_>,
        noises: &[Noise; LANES],
        moves: &[Move],
    ) -> [Pair; LANES] {
        if self.parts.is_empty() {
            return apart!(isa, self.best_with(tables, noises, moves.iter().map(|one| (one, 0))));
        }
        self.work_out(isa, tables, moves);
        let sums = self.scores.iter().map(|[a, b]| a + b);
        apart!(isa, self.best_with(tables, noises, moves.iter().zip(sums)))
    }

    /// Each move comes with the sum of its tiles' scores, but for their noise and their place.
    #[inline(always)]
    fn best_with<'m>(
        &self,
        tables: &Tables<'_>,
        noises: &[Noise; LANES],
        moves: impl Iterator<Item = (&'m Move, i64)>,
    ) -> [Pair; LANES] {
        let (weighted, mut leaders) = (&*self.weighted, Leaders::new(i64::MIN));
        for (one, sum) in moves {
            let (lane, noise) = (Lane::of(tables, one.lane()), noises[one.lane()]);
            let [a, b] =
                one.of_each(|slot| weighted.noise(noise, slot) + weighted.of_place(&lane, slot));
            leaders.offer(one, sum + a + b);
        }
        leaders.pairs()
    }
}
