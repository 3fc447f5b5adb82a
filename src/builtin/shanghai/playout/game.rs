//! Plays a cell's games: in lockstep, or one at a time for a player that searches.

use std::ops::Range;

use super::Playout;
use crate::builtin::shanghai::lockstep::{LANES, Lockstep, Outcome};
use crate::builtin::shanghai::policy::{
    GamesOf, Learned, Lookahead, PairChooser, Policy, QuickGames, Scoring, Weights,
};
use crate::builtin::shanghai::seen::Seen;
use crate::builtin::shanghai::tableau::{Pair, Tableau};
use crate::builtin::shanghai::view::View;
use crate::random::{Purpose, Stream, Trial};

/// What happened in a game.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    pub trial: Trial,
    pub outcome: Outcome,
    /// The number of pairs taken before each reshuffle.
    pub reshuffles: Vec<usize>,
    /// May be left empty unless [`Detail::Moves`] was asked for.
    pub moves: Vec<Pair>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Outcome,
    Moves,
}

impl Record {
    pub fn new(trial: Trial) -> Self {
        Self { trial, outcome: Outcome::default(), reshuffles: Vec::new(), moves: Vec::new() }
    }

    /// Notes a reshuffle of a game that is stuck, and gives its random numbers, if one is allowed.
    pub fn reshuffle(&mut self, playout: &Playout) -> Option<Stream> {
        if self.reshuffles.len() == playout.reshuffles
            || 2 * self.outcome.pairs == playout.board.tiles()
        {
            return None;
        }
        let mut streams = self.trial.stream(Purpose::Aside(0));
        self.reshuffles.iter().for_each(|_| _ = streams.word());
        self.reshuffles.push(self.outcome.pairs);
        Some(streams.fork())
    }
}

/// One game, under way or over.
pub struct Game<'a> {
    playout: &'a Playout,
    pub tableau: Tableau<'a>,
    pub record: Record,
}

impl<'a> Game<'a> {
    pub fn new(playout: &'a Playout, trial: Trial) -> Self {
        let board = &playout.board;
        let tableau = Tableau::new(board, playout.dealer.deal(board, trial));
        let mut record = Record::new(trial);
        record.outcome.opening_pairs = View::of(&tableau).pair_count();
        Self { playout, tableau, record }
    }

    pub fn is_stuck(&self) -> bool {
        View::of(&self.tableau).pairs().next().is_none()
    }

    pub fn take(&mut self, pair: Pair) {
        self.tableau.take(pair);
        self.record.moves.push(pair);
        self.record.outcome.pairs += 1;
    }

    /// Shuffles a game that is stuck, if that is allowed.
    pub fn reshuffle(&mut self) -> bool {
        let Some(mut stream) = self.record.reshuffle(self.playout) else { return false };
        self.tableau.shuffle(|blockers| !blockers.is_gone(), &mut stream);
        true
    }
}

impl Playout {
    /// Plays the trials, and shows `finish` each game as it ends, in no particular order.
    pub fn play(
        &self,
        seed: u64,
        trials: Range<u64>,
        detail: Detail,
        finish: &mut dyn FnMut(&Record),
    ) {
        let (board, trials) = (&*self.board, trials.map(|number| Trial { seed, number }));
        let mut by_turns = |player: &mut dyn PairChooser| {
            trials.clone().for_each(|trial| finish(&self.play_by_turns(trial, player)));
        };
        match &self.policy {
            Policy::Random => self.play_in_lockstep(None, trials, detail, finish),
            Policy::Scoring(scoring) => {
                self.play_in_lockstep(Some(scoring), trials, detail, finish)
            }
            Policy::Lookahead { worlds, rollout: None } => {
                by_turns(&mut Lookahead::new(QuickGames::new(board, &Weights::expert()), *worlds));
            }
            Policy::Lookahead { worlds, rollout: Some(scoring) } => {
                by_turns(&mut Lookahead::new(GamesOf::new(board, scoring), *worlds));
            }
            Policy::Learned { network, worlds } => {
                by_turns(&mut Learned::new(board, network, *worlds))
            }
            Policy::Perfect(idle) => {
                let idle = || idle.lock().expect("no thread panics while it holds the lock");
                let mut player = idle().pop().unwrap_or_default();
                by_turns(&mut player);
                idle().push(player);
            }
        }
    }

    pub fn play_by_turns(&self, trial: Trial, player: &mut dyn PairChooser) -> Record {
        let (mut game, mut luck) = (Game::new(self, trial), trial.stream(Purpose::Seat(0)));
        loop {
            if !game.is_stuck() {
                game.take(player.choose(View::of(&game.tableau), &mut luck));
            } else if !game.reshuffle() {
                game.record.outcome.undefined_scores = player.take_undefined();
                return game.record;
            }
        }
    }

    fn play_in_lockstep(
        &self,
        scoring: Option<&Scoring>,
        mut trials: impl Iterator<Item = Trial>,
        detail: Detail,
        finish: &mut dyn FnMut(&Record),
    ) {
        let mut games = Lockstep::new(&self.board, scoring);
        let mut records: [_; LANES] =
            std::array::from_fn(|_| Record::new(Trial { seed: 0, number: 0 }));
        loop {
            for (lane, trial) in games.idle_lanes().zip(&mut trials) {
                games.deal(lane, &self.dealer, trial);
                records[lane].trial = trial;
                records[lane].reshuffles.clear();
            }
            if games.is_idle() {
                return;
            }
            for lane in games.play() {
                let record = &mut records[lane];
                record.outcome = games.outcome(lane);
                if let Some(mut stream) = record.reshuffle(self) {
                    games.reshuffle(lane, &mut stream);
                    continue;
                }
                if detail == Detail::Moves {
                    record.moves.clear();
                    record.moves.extend(games.moves(lane));
                }
                finish(record);
            }
        }
    }
}
