//! The engine for random play, weights and formulas, which plays 32 games move for move.
//!
//! A vector holds the same tiles of all the games, so that finding the free ones costs little. The
//! legal moves of all the games are then listed together, and each term of the score is worked out
//! for the whole list in a loop of its own, which has almost no branch for the processor to guess.

/// Compiles an expression as a function of its own, so that its loop has all the registers.
macro_rules! apart {
    ($isa:ident, $work:expr) => {
        $isa.apart(
            #[inline(always)]
            || $work,
        )
    };
}

mod burial;
mod column;
mod dealing;
mod formula;
mod free;
mod lane;
mod leaders;
mod listing;
mod needs;
mod opinions;
mod plan;
mod random;
mod scorer;
mod sums;
mod tables;
#[cfg(test)]
mod tests;

use self::needs::Needs;
use self::scorer::Scorer;
use self::tables::Tables;
use super::blockers::Blockers;
use super::board::Board;
use super::dealer::Dealer;
use super::policy::Scoring;
use super::tableau::{Pair, Tableau};
use crate::cpu::{Bytes, Isa, ones, with_isa};
use crate::random::{Key, Purpose, Stream, Trial};

/// The number of games. Each is played in a *lane* of the vectors.
pub const LANES: usize = 32;

/// A byte for each lane.
type Lanes = [u8; LANES];
/// A bit for each lane.
type LaneSet = u32;

/// What is counted of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub pairs: usize,
    pub opening_pairs: u32,
    pub undefined_scores: u32,
}

pub struct Lockstep<'a> {
    tables: Box<Tables<'a>>,
    /// `None` for random play.
    scorer: Option<Scorer<'a>>,
    /// The lanes that have a game, and those of them whose games have not been looked at.
    busy: LaneSet,
    fresh: LaneSet,
    opening_pairs: [u32; LANES],
    /// The latest moves of every lane, in a ring that holds a whole game, and where the next go.
    history: Vec<[Pair; LANES]>,
    step: usize,
}

impl<'a> Lockstep<'a> {
    /// With no `scoring`, play is random.
    pub fn new(board: &'a Board, scoring: Option<&'a Scoring>) -> Self {
        Self {
            tables: Tables::new(board, scoring.map_or_else(Needs::default, Needs::of)),
            scorer: scoring.map(|scoring| Scorer::new(board, scoring)),
            busy: 0,
            fresh: 0,
            opening_pairs: [0; _],
            history: vec![[[0; 2]; _]; board.tiles() / 2],
            step: 0,
        }
    }

    pub fn idle_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        lanes(!self.busy)
    }

    pub fn is_idle(&self) -> bool {
        self.busy == 0
    }

    /// Starts a trial's game.
    pub fn deal(&mut self, lane: usize, dealer: &Dealer, trial: Trial) {
        with_isa!(|_isa| self.tables.deal(lane, dealer, trial));
        self.start(lane, trial.key(Purpose::Seat(0)));
    }

    /// Goes on from a position, with the random numbers of `luck`.
    pub fn resume(&mut self, lane: usize, tableau: &Tableau<'_>, luck: Key) {
        self.tables.copy(lane, tableau);
        self.start(lane, luck);
    }

    fn start(&mut self, lane: usize, luck: Key) {
        self.tables.streams.start(lane, luck);
        self.tables.undefined[lane] = 0;
        self.busy |= 1 << lane;
        self.fresh |= 1 << lane;
    }

    /// Shuffles the tiles of a game that has just stopped, and lets it go on.
    pub fn reshuffle(&mut self, lane: usize, stream: &mut Stream) {
        self.tables.reshuffle(lane, stream);
        self.busy |= 1 << lane;
    }

    /// Plays until some games have no move, and gives their lanes, which are then idle.
    pub fn play(&mut self) -> impl Iterator<Item = usize> + use<> {
        let stopped = with_isa!(|isa| self.play_with(isa));
        self.busy &= !stopped;
        lanes(stopped)
    }

    #[inline(always)]
    fn play_with(&mut self, isa: impl Isa) -> LaneSet {
        let Self { tables, scorer, busy, .. } = self;
        loop {
            let movable = tables.look(isa);
            for lane in lanes(std::mem::take(&mut self.fresh)) {
                self.opening_pairs[lane] = tables.free.pair_counts[lane].into();
            }
            if movable != *busy || movable == 0 {
                return *busy & !movable;
            }
            let chosen = &mut self.history[self.step];
            match scorer {
                Some(scorer) => scorer.choose(isa, tables, chosen),
                None => apart!(isa, random::choose(tables, chosen)),
            }
            apart!(isa, tables.take(movable, chosen));
            self.step = if self.step + 1 < self.history.len() { self.step + 1 } else { 0 };
        }
    }

    /// Of a game that has just stopped.
    pub fn outcome(&self, lane: usize) -> Outcome {
        Outcome {
            pairs: self.tables.taken[lane].into(),
            opening_pairs: self.opening_pairs[lane],
            undefined_scores: self.tables.undefined[lane],
        }
    }

    /// The moves of a game that was dealt, and has just stopped.
    pub fn moves(&self, lane: usize) -> impl Iterator<Item = Pair> {
        let (latest, earliest) = self.history.split_at(self.step);
        let steps =
            earliest.iter().chain(latest).skip(self.history.len() - self.outcome(lane).pairs);
        steps.map(move |chosen| in_order(chosen[lane]))
    }
}

#[inline(always)]
fn lanes(set: LaneSet) -> impl Iterator<Item = usize> {
    ones(set.into()).map(|lane| lane % LANES)
}

/// [`Blockers::is_gone`] in every lane.
#[inline(always)]
fn are_gone<I: Isa>(blockers: Bytes<I>) -> Bytes<I> {
    blockers.max(Bytes::all(blockers.0, Blockers::GONE.0)).equals(blockers)
}

/// The engine keeps a pair's slots in either order.
#[inline(always)]
fn in_order([a, b]: Pair) -> Pair {
    [a.min(b), a.max(b)]
}
