//! The policy that samples the hidden tiles (a *world*), and plays each move out in each world.

use std::sync::Arc;

use super::chooser::PairChooser;
use super::rollout::Rollout;
use super::weighted::Weighted;
use super::weights::Weights;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::{MAX_KINDS, TileKind, members};
use crate::builtin::shanghai::scan::Scan;
use crate::builtin::shanghai::survey::Survey;
use crate::builtin::shanghai::tableau::{Pair, Tableau};
use crate::builtin::shanghai::view::{Seen, View};
use crate::cpu::{Isa, with_isa};
use crate::game::Parameter;
use crate::random::Stream;

pub const WORLDS: Parameter<usize> = Parameter::whole(
    "worlds",
    1..=100_000,
    Some(350),
    "the guesses at the hidden tiles that the best moves are tried in; for master, 32 by default",
)
.titled("guesses")
.counting("guess");

pub const ROLLOUT: Parameter<Arc<str>> = Parameter::text(
    "rollout",
    "noise + 0.6*centre",
    "a formula policy's score, by which the moves are played out in place of the built-in quick games",
);

/// Successive halving: the worlds are split into this many rounds, and each drops the worse half of
/// the moves.
const ROUNDS: usize = 4;
/// A game's points for clearing the board. Any other loses one for each tile left.
const CLEARED: i64 = 50;
/// A move starts with points for the expert's opinion, which decides where the games cannot.
const SCORE_PER_POINT: i64 = 12 << 32;

fn points(tiles_left: usize) -> i64 {
    if tiles_left == 0 { CLEARED } else { -(tiles_left as i64) }
}

/// A way to play moves out.
pub trait RolloutPolicy {
    /// The points that a move starts with.
    fn opinion(&self, _: &View<'_, Survey>, _: TileKind, _: Pair) -> i64 {
        0
    }

    /// Imagines one world, and adds the points of a game in it to each move.
    fn judge(&mut self, view: &View<'_, Survey>, stream: &mut Stream, moves: &mut [(i64, Pair)]);

    fn take_undefined(&mut self) -> u32 {
        0
    }
}

pub struct QuickGames<'a> {
    expert: Weighted,
    world: Tableau<'a>,
    rollout: Rollout<'a>,
}

impl<'a> QuickGames<'a> {
    pub fn new(board: &'a Board, expert: &Weights) -> Self {
        let (world, rollout) = (Tableau::new(board), Rollout::new(board));
        Self { expert: Weighted::new(board, expert), world, rollout }
    }
}

impl RolloutPolicy for QuickGames<'_> {
    #[inline(always)]
    fn opinion(&self, view: &View<'_, Survey>, kind: TileKind, pair: Pair) -> i64 {
        pair.map(|slot| self.expert.score(view, kind, slot)).iter().sum::<i64>() / SCORE_PER_POINT
    }

    #[inline(always)]
    fn judge(&mut self, view: &View<'_, Survey>, stream: &mut Stream, moves: &mut [(i64, Pair)]) {
        view.imagine(stream, &mut self.world);
        self.rollout.lay(&self.world, stream);
        self.rollout.judge(moves, points);
    }
}

/// Games of a policy that sees no more of an imagined world than of the real one.
pub struct GamesOf<P>(pub P);

impl<P: PairChooser<Counters = Survey>> RolloutPolicy for GamesOf<P> {
    fn judge(&mut self, view: &View<'_, Survey>, stream: &mut Stream, moves: &mut [(i64, Pair)]) {
        let (world, luck, mut scan) = (view.imagined(stream), stream.fork(), Scan::EMPTY);
        let board = view.board();
        with_isa!(|isa| for (total, first) in moves {
            let (mut game, mut luck, mut pair) = (world.clone(), luck.clone(), *first);
            let taken = loop {
                game.take(pair);
                scan.update::<MAX_KINDS>(isa, game.all_blockers(), board.kinds());
                let view = View::new::<MAX_KINDS>(&game, &scan);
                if view.is_stuck() {
                    break view.pairs_taken();
                }
                pair = self.0.choose(isa, &view, &mut luck);
            };
            *total += points(board.tiles() - 2 * taken);
        });
    }

    fn take_undefined(&mut self) -> u32 {
        self.0.take_undefined()
    }
}

pub struct Lookahead<R> {
    rollouts: R,
    worlds: usize,
    /// Each move that is still in the running, after its points.
    moves: Vec<(i64, Pair)>,
}

impl<R> Lookahead<R> {
    pub fn new(rollouts: R, worlds: usize) -> Self {
        Self { rollouts, worlds, moves: Vec::new() }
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

impl<R: RolloutPolicy> PairChooser for Lookahead<R> {
    type Counters = Survey;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        if let Some(pair) = safe_pair(view) {
            return pair;
        }
        self.moves.clear();
        for (kind, pair) in view.pairs() {
            self.moves.push((self.rollouts.opinion(view, kind, pair), pair));
        }
        for world in 1..=self.worlds {
            if self.moves.len() == 1 {
                break;
            }
            // Every move meets the same world, so that only the moves differ.
            self.rollouts.judge(view, stream, &mut self.moves);
            if world % self.worlds.div_ceil(ROUNDS).max(2) == 0 || world == self.worlds {
                self.moves.sort_unstable_by_key(|&(points, pair)| (-points, pair));
                self.moves.truncate(self.moves.len().div_ceil(2).max(2));
            }
        }
        self.moves[0].1
    }

    fn take_undefined(&mut self) -> u32 {
        self.rollouts.take_undefined()
    }
}
