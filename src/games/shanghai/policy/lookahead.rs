//! The policy that imagines the hidden tiles, and plays each move out.

use itertools::Itertools;

use super::PairChooser;
use super::rollout::Rollout;
use super::weighted::Weighted;
use super::weights::Weights;
use crate::cpu::Isa;
use crate::game::Parameter;
use crate::games::shanghai::board::Board;
use crate::games::shanghai::deal::members;
use crate::games::shanghai::survey::Survey;
use crate::games::shanghai::table::{Pair, Table};
use crate::games::shanghai::view::View;
use crate::random::Stream;

pub const WORLDS: Parameter<usize> = Parameter::whole(
    "worlds",
    1..=100_000,
    Some(350),
    "the guesses at the hidden tiles that the best moves are played out in",
)
.titled("guesses")
.counting("guess");

/// The worse half of the moves is dropped after each of these parts of the worlds.
const ROUNDS: usize = 4;
/// A game's points for clearing the board. Any other loses one for each tile left.
const CLEARED: i64 = 50;
/// A move starts with points for the expert's opinion, which decides where the games cannot.
const SCORE_PER_POINT: i64 = 12 << 32;

pub struct Lookahead<'a> {
    expert: Weighted,
    worlds: usize,
    world: Table<'a>,
    rollout: Rollout<'a>,
    /// Each move that is still in the running, after its points.
    moves: Vec<(i64, Pair)>,
}

impl<'a> Lookahead<'a> {
    pub fn new(board: &'a Board, expert: &Weights, worlds: usize) -> Self {
        Self {
            expert: Weighted::new(board, expert),
            worlds,
            world: Table::new(board),
            rollout: Rollout::new(board),
            moves: Vec::new(),
        }
    }
}

/// Taking the last tiles of a kind can do no harm. Of several such kinds, the lowest is as good as any.
#[inline(always)]
fn safe_pair(view: &View<'_, Survey>) -> Option<Pair> {
    let kind = members(view.matching()[0]).find(
        #[inline(always)]
        |&kind| view.census(kind).is_safe(),
    )?;
    Some([0, 1].map(|index| view.free_tiles(kind).slot(index)))
}

impl PairChooser for Lookahead<'_> {
    type Counters = Survey;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        if let Some(pair) = safe_pair(view) {
            return pair;
        }
        self.moves.clear();
        for kind in members(view.matching()[0]) {
            let tiles = view.free_tiles(kind);
            for (first, second) in (0..tiles.len()).tuple_combinations() {
                let pair = [tiles.slot(first), tiles.slot(second)];
                let score: i64 = pair.map(|slot| self.expert.score(view, kind, slot)).iter().sum();
                self.moves.push((score / SCORE_PER_POINT, pair));
            }
        }
        for world in 1..=self.worlds {
            if self.moves.len() == 1 {
                break;
            }
            // Every move meets the same world, so that only the moves differ.
            view.imagine(stream, &mut self.world);
            self.rollout.lay(&self.world, stream);
            self.rollout
                .judge(&mut self.moves, |left| if left == 0 { CLEARED } else { -(left as i64) });
            if world % self.worlds.div_ceil(ROUNDS).max(2) == 0 || world == self.worlds {
                self.moves.sort_unstable_by_key(|&(points, pair)| (-points, pair));
                self.moves.truncate(self.moves.len().div_ceil(2).max(2));
            }
        }
        self.moves[0].1
    }
}
