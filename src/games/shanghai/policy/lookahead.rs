//! The policy that imagines the hidden tiles, and plays each move out as the expert would.

use super::super::board::Board;
use super::super::scan::Scanner;
use super::super::table::{Pair, Table};
use super::super::view::View;
use super::best::members;
use super::feature::census;
use super::weighted::Weighted;
use super::{PLAYED, Player};
use crate::game::Parameter;
use crate::random::Stream;

pub const WORLDS: Parameter<usize> = Parameter::whole(
    "worlds",
    1..=100_000,
    Some(64),
    "the guesses at the hidden tiles that the best moves are played out in",
)
.within("policy")
.for_kinds(&["lookahead"])
.for_methods(PLAYED);

/// The worse half of the moves is dropped after each of these parts of the worlds.
const ROUNDS: usize = 4;

pub struct Lookahead<'a> {
    expert: &'a Weighted,
    worlds: usize,
    world: Table<'a>,
    trial: Table<'a>,
    /// Each move that is still in the running, after its points.
    moves: Vec<(usize, Pair)>,
}

impl<'a> Lookahead<'a> {
    pub fn new(board: &'a Board, expert: &'a Weighted, worlds: usize) -> Self {
        Self {
            expert,
            worlds,
            world: Table::new(board),
            trial: Table::new(board),
            moves: Vec::new(),
        }
    }

    /// The pairs taken in the end, doubled if they clear the board.
    #[inline(always)]
    fn play_out(&mut self, first: Pair, mut stream: Stream, scanner: impl Scanner) -> usize {
        self.trial.copy(&self.world);
        self.trial.take(first);
        loop {
            let view = View::new(&self.trial, scanner);
            if view.is_stuck() {
                return self.trial.removed() * if self.trial.is_cleared() { 2 } else { 1 };
            }
            let pair = safe_pair(&view).unwrap_or_else(
                #[inline(always)]
                || self.expert.choose(view, &mut stream),
            );
            self.trial.take(pair);
        }
    }
}

/// Taking the last tiles of a kind can do no harm. Of several such kinds, the lowest is as good as any.
#[inline(always)]
fn safe_pair<S>(view: &View<'_, S>) -> Option<Pair> {
    let kind = members(view.matching()[0]).find(
        #[inline(always)]
        |&kind| census(view, kind)[3] == 1,
    )?;
    Some([0, 1].map(|index| view.free_tiles(kind).slot(index)))
}

impl Player for Lookahead<'_> {
    #[inline(always)]
    fn choose(&mut self, view: View<'_, impl Scanner>, stream: &mut Stream) -> Pair {
        if let Some(pair) = safe_pair(&view) {
            return pair;
        }
        self.moves.clear();
        for tiles in members(view.matching()[0]).map(|kind| view.free_tiles(kind)) {
            self.moves.extend((1..tiles.len()).flat_map(|second| {
                (0..second).map(move |first| (0, [tiles.slot(first), tiles.slot(second)]))
            }));
        }
        for world in 1..=self.worlds {
            if self.moves.len() == 1 {
                break;
            }
            view.imagine(stream, &mut self.world);
            // Every move meets the same world and the same noise, so that only the moves differ.
            let noise = stream.fork();
            for index in 0..self.moves.len() {
                self.moves[index].0 +=
                    self.play_out(self.moves[index].1, noise.clone(), view.scanner);
            }
            if world % self.worlds.div_ceil(ROUNDS).max(2) == 0 || world == self.worlds {
                self.moves.sort_unstable_by_key(|&(points, pair)| (usize::MAX - points, pair));
                self.moves.truncate(self.moves.len().div_ceil(2).max(2));
            }
        }
        self.moves[0].1
    }
}
