//! The move loop, which plays several games by turns.

use std::ops::Range;

use super::Playout;
use super::game::{Lane, Record};
use crate::cpu::{Isa, with_isa};
use crate::games::shanghai::deal::{Deal, MAX_KINDS};
use crate::games::shanghai::policy::{
    ByPlace, Lookahead, PairChooser, Policy, Random, Weighted, Weights,
};
use crate::random::Trial;

/// Games under way on one thread, so that one's wait for memory is another's work.
const LANES: usize = 8;

pub struct Batch<'a> {
    pub playout: &'a Playout,
    pub seed: u64,
    pub trials: Range<u64>,
    /// Is shown each game as it ends, in no particular order.
    pub finish: &'a mut dyn FnMut(&Record, &Deal),
}

impl Batch<'_> {
    pub fn play(self) {
        let board = &*self.playout.board;
        match &self.playout.policy {
            Policy::Random => self.play_with(Random),
            Policy::Weighted(weights) if weights.are_all_of_place() => {
                self.play_with(ByPlace(Weighted::new(board, weights)))
            }
            Policy::Weighted(weights) => self.play_with(Weighted::new(board, weights)),
            Policy::Formula(scored) => self.play_with(scored.player(board)),
            Policy::Lookahead { worlds } => {
                self.play_with(Lookahead::new(board, &Weights::expert(), *worlds))
            }
        }
    }

    fn play_with(self, player: impl PairChooser) {
        match self.playout.board.kinds() {
            ..=64 => with_isa!(|isa| self.run::<64, _>(isa, player)),
            _ => with_isa!(|isa| self.run::<MAX_KINDS, _>(isa, player)),
        }
    }

    /// Each step is taken in all the games before the next, so that the processor always has
    /// independent work in sight. `LIMIT` is at least the number of kinds.
    #[inline(always)]
    fn run<const LIMIT: usize, P: PairChooser>(self, isa: impl Isa, mut player: P) {
        let Self { playout, seed, trials, finish } = self;
        let mut trials = trials.map(|number| Trial { seed, number });
        let mut games: Vec<Lane<'_, P::Counters>> = Vec::with_capacity(LANES);
        for trial in trials.by_ref().take(LANES) {
            games.push_mut(Lane::new(&playout.board, trial)).start::<LIMIT>(isa, playout, trial);
        }
        while !games.is_empty() {
            let mut lane = 0;
            while let Some(game) = games.get_mut(lane) {
                if !game.look::<LIMIT>(isa).is_stuck() {
                    lane += 1;
                } else if game.may_reshuffle(playout) {
                    game.reshuffle();
                } else {
                    finish(&game.record, game.table.deal());
                    match trials.next() {
                        Some(trial) => game.start::<LIMIT>(isa, playout, trial),
                        None => drop(games.swap_remove(lane)),
                    }
                }
            }
            for game in &mut games {
                game.choose::<LIMIT>(isa, &mut player);
            }
            for game in &mut games {
                game.make_move();
            }
        }
    }
}
