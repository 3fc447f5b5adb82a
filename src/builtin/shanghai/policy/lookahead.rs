//! The policy that samples the hidden tiles (a *world*), and plays each move out in each world.

use std::sync::Arc;

use super::chooser::PairChooser;
use super::formula::Scoring;
use super::rollout::Rollout;
use super::weighted::Weighted;
use super::weights::Weights;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::lockstep::{LANES, Lockstep};
use crate::builtin::shanghai::seen::Seen;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::cpu::with_isa;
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
    fn opinion(&self, _: View<'_>, _: TileKind, _: Pair) -> i64 {
        0
    }

    /// Imagines some worlds, and adds the points of a game in each to every move. Every move meets
    /// the same worlds, so that only the moves differ.
    fn judge(
        &mut self,
        view: View<'_>,
        worlds: usize,
        stream: &mut Stream,
        moves: &mut [(i64, Pair)],
    );

    fn take_undefined(&mut self) -> u32 {
        0
    }
}

pub struct QuickGames<'a> {
    expert: Box<Weighted>,
    rollout: Rollout<'a>,
}

impl<'a> QuickGames<'a> {
    pub fn new(board: &'a Board, expert: &Weights) -> Self {
        Self { expert: Weighted::new(board, expert), rollout: Rollout::new(board) }
    }
}

impl RolloutPolicy for QuickGames<'_> {
    fn opinion(&self, view: View<'_>, kind: TileKind, pair: Pair) -> i64 {
        pair.map(|slot| self.expert.score(&view, kind, slot)).iter().sum::<i64>() / SCORE_PER_POINT
    }

    fn judge(
        &mut self,
        view: View<'_>,
        worlds: usize,
        stream: &mut Stream,
        moves: &mut [(i64, Pair)],
    ) {
        with_isa!(|_isa| for _ in 0..worlds {
            self.rollout.lay(&view.imagine(stream), stream);
            self.rollout.judge(moves, points);
        });
    }
}

/// Games of a policy that sees no more of an imagined world than of the real one.
pub struct GamesOf<'a> {
    games: Lockstep<'a>,
    /// By lane, the move that its game began with.
    openings: [usize; LANES],
    undefined: u32,
}

impl<'a> GamesOf<'a> {
    pub fn new(board: &'a Board, scoring: &'a Scoring) -> Self {
        Self { games: Lockstep::new(board, Some(scoring)), openings: [0; _], undefined: 0 }
    }

    /// Plays until some games end, and gives their moves their points.
    fn play(&mut self, tiles: usize, moves: &mut [(i64, Pair)]) {
        for lane in self.games.play() {
            let outcome = self.games.outcome(lane);
            moves[self.openings[lane]].0 += points(tiles - 2 * outcome.pairs);
            self.undefined += outcome.undefined_scores;
        }
    }
}

impl RolloutPolicy for GamesOf<'_> {
    fn judge(
        &mut self,
        view: View<'_>,
        worlds: usize,
        stream: &mut Stream,
        moves: &mut [(i64, Pair)],
    ) {
        let tiles = view.board().tiles();
        for _ in 0..worlds {
            let (world, luck) = (view.imagine(stream), stream.key());
            for opening in 0..moves.len() {
                let lane = loop {
                    match self.games.idle_lanes().next() {
                        Some(lane) => break lane,
                        None => self.play(tiles, moves),
                    }
                };
                let mut game = world.clone();
                game.take(moves[opening].1);
                self.games.resume(lane, &game, luck);
                self.openings[lane] = opening;
            }
        }
        while !self.games.is_idle() {
            self.play(tiles, moves);
        }
    }

    fn take_undefined(&mut self) -> u32 {
        std::mem::take(&mut self.undefined)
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

impl<R: RolloutPolicy> PairChooser for Lookahead<R> {
    fn choose(&mut self, view: View<'_>, stream: &mut Stream) -> Pair {
        // Taking the last tiles of a kind can do no harm, and the first such pair is as good as any.
        if let Some((_, pair)) = view.pairs().find(|&(kind, _)| view.census(kind).is_safe()) {
            return pair;
        }
        self.moves.clear();
        self.moves.extend(
            view.pairs().map(|(kind, pair)| (self.rollouts.opinion(view, kind, pair), pair)),
        );
        let round = self.worlds.div_ceil(ROUNDS).max(2);
        for seen in (0..self.worlds).step_by(round) {
            if self.moves.len() == 1 {
                break;
            }
            self.rollouts.judge(view, round.min(self.worlds - seen), stream, &mut self.moves);
            self.moves.sort_unstable_by_key(|&(points, pair)| (-points, pair));
            self.moves.truncate(self.moves.len().div_ceil(2).max(2));
        }
        self.moves[0].1
    }

    fn take_undefined(&mut self) -> u32 {
        self.rollouts.take_undefined()
    }
}
