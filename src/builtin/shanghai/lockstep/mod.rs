//! Plays sixteen games move for move. They are the games that `playout` plays by turns, but
//! quicker, and only their outcomes are kept.
//!
//! A vector holds the same tiles of all the games, so that finding the free ones costs little, and
//! all their legal moves are scored in one loop. Slots and tiles are bytes, which index a table with
//! no check.

mod formula;
mod free;
mod groups;
mod lane;
mod places;
mod random;
mod sites;
mod surroundings;
mod tabled;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::formula::Formula;
use self::places::Places;
use self::random::Random;
use self::tabled::{Rounded, Tabled};
use self::tables::Tables;
use super::board::{Board, Slot};
use super::dealer::Dealer;
use super::policy::{Policy, Scoring};
use crate::cpu::{Isa, ones, with_isa};
use crate::random::Trial;

const LANES: usize = 16;
/// A vector holds this many kinds of each game.
const SPAN: usize = 32 / LANES;
/// The slot that is not there, and its tile, which is always gone.
const NONE: u8 = u8::MAX;
/// Room for this many. The last is never dealt, since one of its tiles is [`NONE`].
const KINDS: usize = 64;
/// Fewer trials would not pay for setting up.
const MIN_TRIALS: u64 = 4 * LANES as u64;

/// An entry for each value of a byte.
type ByByte<T> = [T; 256];
/// A byte for each kind, and then for each lane.
type ByKind = [[u8; LANES]; KINDS];
/// Two slots, the lower first.
type Pair = [u8; 2];

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub trial: u64,
    pub pairs: u32,
    pub opening_pairs: u32,
    pub undefined_scores: u32,
}

trait Chooser {
    /// Whether it looks at every free tile and its surroundings, which cost something to keep.
    const LOOKS_AROUND: bool = true;

    /// How it numbers those, if so.
    fn places(&self) -> Option<&Places> {
        None
    }

    /// Gives each lane that has a move a matching free pair.
    fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]);
}

pub struct Batch<'a> {
    pub board: &'a Board,
    pub dealer: &'a Dealer,
    pub seed: u64,
    pub trials: Range<u64>,
    /// Is shown each game as it ends, in no particular order.
    pub finish: &'a mut dyn FnMut(Outcome),
}

impl Batch<'_> {
    /// Plays nothing, and gives false, unless the batch, the layout and the policy all suit it.
    #[must_use]
    pub fn play(self, policy: &Policy) -> bool {
        let board = self.board;
        if self.trials.end - self.trials.start < MIN_TRIALS || board.kinds() >= KINDS {
            return false;
        }
        match policy {
            Policy::Random => self.play_with(Some(Random)),
            Policy::Scoring(Scoring::Weighted(weights)) => {
                self.play_with(Tabled::of_weights(weights, board))
            }
            Policy::Scoring(Scoring::Formula(scored)) => match Rounded::new(scored, board) {
                None => self.play_with(Formula::new(scored, board)),
                rounded => self.play_with(rounded),
            },
            _ => false,
        }
    }

    fn play_with(self, chooser: Option<impl Chooser>) -> bool {
        chooser.map(|chooser| with_isa!(|isa| self.run(isa, chooser))).is_some()
    }

    #[inline(always)]
    fn run<C: Chooser>(self, isa: impl Isa, mut chooser: C) {
        let Self { board, dealer, seed, mut trials, finish } = self;
        let (mut tables, mut chosen) =
            (Box::new(Tables::new(board, chooser.places())), [[0; 2]; LANES]);
        loop {
            let mut fresh = 0;
            for (lane, number) in ones((!tables.movable).into()).zip(&mut trials) {
                tables.start::<C>(isa, lane, dealer, Trial { seed, number });
                fresh |= 1 << lane;
            }
            let busy = tables.movable | fresh;
            if busy == 0 {
                return;
            }
            tables.look::<C>(isa);
            for lane in ones(fresh.into()) {
                tables.outcomes[lane].opening_pairs = tables.free.pair_count(lane);
            }
            for lane in ones((busy & !tables.movable).into()) {
                finish(Outcome { pairs: tables.taken[lane].into(), ..tables.outcomes[lane] });
            }
            isa.apart(
                #[inline(always)]
                || chooser.choose(isa, &mut tables, &mut chosen),
            );
            isa.apart(
                #[inline(always)]
                || tables.take::<C>(&chosen),
            );
        }
    }
}

#[inline(always)]
fn byte(slot: Slot) -> u8 {
    slot.min(NONE.into()) as u8
}

#[inline(always)]
fn vectors(bytes: &ByKind) -> &[[u8; 32]] {
    bytes.as_flattened().as_chunks().0
}

#[inline(always)]
fn vectors_mut(bytes: &mut ByKind) -> &mut [[u8; 32]] {
    bytes.as_flattened_mut().as_chunks_mut().0
}
