//! One trial's game, under way or over.

use itertools::Itertools;

use super::Playout;
use crate::games::shanghai::board::Board;
use crate::games::shanghai::deal::Deal;
use crate::games::shanghai::layout::MAX_TILES;
use crate::games::shanghai::survey::Notes;
use crate::games::shanghai::table::{Pair, Table};
use crate::random::{Purpose, Stream, Trial};

const MAX_MOVES: usize = MAX_TILES / 2;

/// What happened in a game.
pub struct Record {
    pub trial: Trial,
    pub opening_pairs: u32,
    pub pairs_under_top: usize,
    /// The number of pairs taken before each reshuffle.
    pub reshuffles: Vec<usize>,
    /// The first `taken` have been made, and the next may have been chosen.
    moves: [Pair; MAX_MOVES],
    taken: usize,
}

impl Record {
    pub fn moves(&self) -> &[Pair] {
        &self.moves[..self.taken]
    }
}

pub struct Game<'a, N> {
    pub table: Table<'a, N>,
    pub stream: Stream,
    pub record: Record,
}

impl<'a, N: Notes> Game<'a, N> {
    /// A game that has yet to be started.
    pub fn new(board: &'a Board, trial: Trial) -> Self {
        let record = Record {
            trial,
            opening_pairs: 0,
            pairs_under_top: 0,
            reshuffles: Vec::new(),
            moves: [[0; 2]; _],
            taken: 0,
        };
        Self { table: Table::new(board), stream: trial.stream(Purpose::Seat(0)), record }
    }

    #[inline(always)]
    pub fn start(&mut self, playout: &Playout, trial: Trial) {
        self.table.lay(
            #[inline(always)]
            |deal| playout.dealer.deal(trial, deal),
        );
        self.stream = trial.stream(Purpose::Seat(0));
        self.record.trial = trial;
        self.record.reshuffles.clear();
        if let Some(slots) = &playout.under_top {
            let kinds = slots.iter().map(|&slot| self.table.kind(slot));
            self.record.pairs_under_top =
                kinds.tuple_combinations().filter(|(a, b)| a == b).count();
        }
    }

    #[inline(always)]
    pub fn plan(&mut self, pair: Pair) {
        self.record.moves[self.table.removed() % MAX_MOVES] = pair;
    }

    /// Makes the move that was planned.
    #[inline(always)]
    pub fn make_move(&mut self) {
        self.table.take(self.record.moves[self.table.removed() % MAX_MOVES]);
    }

    /// Shuffles a game that is stuck.
    pub fn reshuffle(&mut self) {
        let mut streams = self.record.trial.stream(Purpose::Aside(0));
        self.record.reshuffles.iter().for_each(|_| _ = streams.word());
        self.table.shuffle(|hold| !hold.is_gone(), &mut streams.fork());
        self.record.reshuffles.push(self.table.removed());
    }

    /// The record of a game that is over, and where its tiles were last dealt.
    #[inline(always)]
    pub fn finish(&mut self) -> (&Record, &Deal) {
        self.record.taken = self.table.removed();
        (&self.record, self.table.deal())
    }
}
