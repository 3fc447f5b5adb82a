//! One trial's game, under way or over.

use itertools::Itertools;

use super::Playout;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::policy::PairChooser;
use crate::builtin::shanghai::scan::Scan;
use crate::builtin::shanghai::survey::Counters;
use crate::builtin::shanghai::tableau::{Pair, Tableau};
use crate::builtin::shanghai::view::View;
use crate::cpu::Isa;
use crate::random::{Purpose, Stream, Trial};

/// What happened in a game.
pub struct Record {
    pub trial: Trial,
    pub opening_pairs: u32,
    pub pairs_under_top: usize,
    /// The number of pairs taken before each reshuffle.
    pub reshuffles: Vec<usize>,
    pub moves: Vec<Pair>,
    pub undefined_scores: u32,
}

pub struct Lane<'a, N> {
    pub tableau: Tableau<'a, N>,
    pub record: Record,
    scan: Scan,
    stream: Stream,
    chosen: Pair,
}

impl<'a, N: Counters> Lane<'a, N> {
    /// A game that has yet to be started.
    pub fn new(board: &'a Board, trial: Trial) -> Self {
        let record = Record {
            trial,
            opening_pairs: 0,
            pairs_under_top: 0,
            reshuffles: Vec::new(),
            moves: Vec::with_capacity(board.tiles() / 2),
            undefined_scores: 0,
        };
        Self {
            tableau: Tableau::new(board),
            record,
            scan: Scan::EMPTY,
            stream: trial.stream(Purpose::Seat(0)),
            chosen: [0; 2],
        }
    }

    #[inline(always)]
    pub fn start<const LIMIT: usize>(&mut self, isa: impl Isa, playout: &Playout, trial: Trial) {
        self.tableau.lay(
            #[inline(always)]
            |deal| playout.dealer.deal(trial, deal),
        );
        self.stream = trial.stream(Purpose::Seat(0));
        self.record.trial = trial;
        self.record.opening_pairs = self.look::<LIMIT>(isa).pair_count();
        self.record.reshuffles.clear();
        self.record.moves.clear();
        self.record.undefined_scores = 0;
        if let Some(slots) = &playout.under_top {
            let kinds = slots.iter().map(|&slot| self.tableau.kind(slot));
            self.record.pairs_under_top =
                kinds.tuple_combinations().filter(|(a, b)| a == b).count();
        }
    }

    #[inline(always)]
    pub fn look<const LIMIT: usize>(&mut self, isa: impl Isa) -> View<'_, N> {
        self.scan.update::<LIMIT>(isa, self.tableau.all_blockers(), self.tableau.deal().kinds());
        View::new::<LIMIT>(&self.tableau, &self.scan)
    }

    /// Chooses a move in a game that has been looked at, and is not stuck.
    #[inline(always)]
    pub fn choose<const LIMIT: usize>(
        &mut self,
        isa: impl Isa,
        player: &mut impl PairChooser<Counters = N>,
    ) {
        let view = View::new::<LIMIT>(&self.tableau, &self.scan);
        self.chosen = player.choose(isa, &view, &mut self.stream);
        self.record.undefined_scores += player.take_undefined();
    }

    #[inline(always)]
    pub fn make_move(&mut self) {
        self.tableau.take(self.chosen);
        self.record.moves.push(self.chosen);
    }

    #[inline(always)]
    pub fn may_reshuffle(&self, playout: &Playout) -> bool {
        self.record.reshuffles.len() < playout.reshuffles
            && 2 * self.record.moves.len() < playout.board.tiles()
    }

    /// Shuffles a game that is stuck.
    pub fn reshuffle(&mut self) {
        let mut streams = self.record.trial.stream(Purpose::Aside(0));
        self.record.reshuffles.iter().for_each(|_| _ = streams.word());
        self.tableau.shuffle(|blockers| !blockers.is_gone(), &mut streams.fork());
        self.record.reshuffles.push(self.record.moves.len());
    }
}
