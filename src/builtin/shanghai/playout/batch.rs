//! The move loop, which interleaves several games.

use std::ops::Range;

use super::Playout;
use super::game::{Lane, Record};
use crate::builtin::shanghai::deal::{Deal, MAX_KINDS};
use crate::builtin::shanghai::policy::{
    ByPlace, GamesOf, Learned, Lookahead, PairChooser, Policy, QuickGames, Random, Scoring,
    Weighted, Weights,
};
use crate::cpu::{Isa, Portable, with_isa};
use crate::random::Trial;

impl Playout {
    /// Plays the trials, and shows `finish` each game as it ends, in no particular order.
    pub fn play(&self, seed: u64, trials: Range<u64>, mut finish: impl FnMut(&Record, &Deal)) {
        Batch { playout: self, seed, trials, finish: &mut finish }.play();
    }
}

struct Batch<'a> {
    playout: &'a Playout,
    seed: u64,
    trials: Range<u64>,
    /// Called with each game as it ends, in no particular order.
    finish: &'a mut dyn FnMut(&Record, &Deal),
}

impl Batch<'_> {
    fn play(self) {
        let board = &*self.playout.board;
        match &self.playout.policy {
            Policy::Random => self.play_with(Random),
            Policy::Scoring(Scoring::Weighted(weights)) if weights.are_all_of_place() => {
                self.play_with(ByPlace(Weighted::new(board, weights)))
            }
            Policy::Scoring(Scoring::Weighted(weights)) => {
                self.play_with(Weighted::new(board, weights))
            }
            Policy::Scoring(Scoring::Formula(scored)) => self.play_with(scored.player(board)),
            Policy::Lookahead { worlds, rollout: None } => {
                self.play_with(Lookahead::new(QuickGames::new(board, &Weights::expert()), *worlds))
            }
            Policy::Lookahead { worlds, rollout: Some(Scoring::Weighted(weights)) } => {
                self.play_slowly(Lookahead::new(GamesOf(Weighted::new(board, weights)), *worlds))
            }
            Policy::Lookahead { worlds, rollout: Some(Scoring::Formula(scored)) } => {
                self.play_slowly(Lookahead::new(GamesOf(scored.player(board)), *worlds))
            }
            Policy::Learned { network, worlds } => {
                self.play_slowly(Learned::new(board, network, *worlds))
            }
            Policy::Perfect(idle) => {
                let idle = || idle.lock().expect("no thread panics while it holds the lock");
                let mut player = idle().pop().unwrap_or_default();
                self.play_slowly(&mut player);
                idle().push(player);
            }
        }
    }

    /// For a policy so slow that a vectorised loop would gain nothing, and only lengthen the build.
    fn play_slowly(self, player: impl PairChooser) {
        self.run::<MAX_KINDS, _>(Portable, player);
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
        let mut games: Vec<Lane<'_, P::Counters>> = Vec::with_capacity(P::LANES);
        for trial in trials.by_ref().take(P::LANES) {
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
                    finish(&game.record, game.tableau.deal());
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
