//! The move loop, which keeps every lane busy until the trials run out.

use std::ops::Range;

use super::formula::Formula;
use super::random::Random;
use super::tabled::{Rounded, Tabled};
use super::tables::{Chooser, Tables};
use super::{KINDS, LANES, Outcome};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::dealer::Dealer;
use crate::builtin::shanghai::policy::{Policy, Scoring};
use crate::cpu::{Isa, ones, with_isa};
use crate::random::Trial;

/// Fewer trials would not pay for setting up.
pub const MIN_TRIALS: u64 = 4 * LANES as u64;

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
    pub(super) fn run<C: Chooser>(self, isa: impl Isa, mut chooser: C) {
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
