//! Whether a deal can be cleared with everything visible.
//!
//! De Bondt (arXiv:1203.6559) showed that only each kind's split into two pairs matters: after
//! that, any order of moves ends alike. So this plays forward, choosing a split whenever it must.
//! When it is stuck, it finds a few splits of which one has to be taken for the jam to clear, learns
//! that as a clause, and jumps back to the last choice that the clause blames. Every few jams it
//! starts again, with what it has learnt.

mod clauses;
mod game;
mod kinds;
mod piles;
mod promise;
mod sampler;
mod state;
#[cfg(test)]
mod tests;

use self::clauses::{Clause, Clauses};
use self::game::SplitGame;
use self::kinds::KindSet;
use self::piles::Piles;
use self::promise::Promise;
pub use self::sampler::{METRICS, Solving, parameters};
use self::state::{ALL, PAIRS, Ranks, TAKEN};
use super::board::{Board, NOWHERE};
use super::deal::{Copies, Deal, Kind, MAX_KINDS};
use super::table::{Pair, Table};
use crate::cpu::with_isa;

/// Both are counted in jams.
pub const DEFAULT_BUDGET: u64 = 100_000;
const RESTART_EVERY: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Solvable,
    Unsolvable,
    Undecided,
}

pub enum Solver<'a> {
    /// For up to 64 kinds.
    Narrow(Search<'a, u64>),
    Wide(Search<'a, u128>),
}

impl<'a> Solver<'a> {
    pub fn new(board: &'a Board) -> Self {
        match board.kinds() {
            ..=64 => Self::Narrow(Search::new(board)),
            _ => Self::Wide(Search::new(board)),
        }
    }

    /// `budget` is the number of jams that it may learn from.
    pub fn solve(&mut self, deal: &Deal, budget: u64) -> Verdict {
        self.solve_after(deal, &[], budget)
    }

    /// The same once some legal moves have been made. All that they decide is their kinds' splits.
    pub fn solve_after(&mut self, deal: &Deal, moves: &[Pair], budget: u64) -> Verdict {
        match self {
            Self::Narrow(search) => search.solve(deal, moves, budget),
            Self::Wide(search) => search.solve(deal, moves, budget),
        }
    }

    /// Plays the splits of a deal that has just been found solvable, on a table laid with it, and
    /// gives the moves that the rules allowed.
    pub fn play_out(&self, table: &mut Table<'_>) -> Vec<Pair> {
        let mut moves = match self {
            Self::Narrow(search) => search.solution(table.deal()),
            Self::Wide(search) => search.solution(table.deal()),
        };
        moves.retain(|&pair| table.try_take(pair));
        moves
    }
}

pub struct Search<'a, K> {
    board: &'a Board,
    game: SplitGame<'a>,
    clauses: Clauses<K>,
    piles: Piles,
}

impl<'a, K: KindSet> Search<'a, K> {
    fn new(board: &'a Board) -> Self {
        let (game, clauses) = (SplitGame::new(board), Clauses::new(board.kinds()));
        Self { board, game, clauses, piles: Piles::new(board) }
    }

    fn solve(&mut self, deal: &Deal, moves: &[Pair], budget: u64) -> Verdict {
        let possible = |kind: usize| {
            let slots = deal.slots_of(kind as Kind);
            let is_made = |pair: [usize; 2]| moves.contains(&pair.map(|copy| slots[copy]));
            let made = match PAIRS.iter().position(|pairs| pairs.iter().copied().any(is_made)) {
                Some(split) => 1 << split,
                // A kind of two has only the split whose first pair is its own.
                None if slots[3] == NOWHERE => 1,
                None => ALL,
            };
            made & self.piles.allowed(slots)
        };
        self.clauses.reset(possible);
        if self.clauses.open[..deal.kinds()].contains(&0) {
            return Verdict::Unsolvable;
        }
        self.game.lay(deal);
        with_isa!(|_isa| self.search(Promise::new(self.board, deal), budget))
    }

    #[inline(always)]
    fn search(&mut self, mut promise: Promise, budget: u64) -> Verdict {
        for jams in 1..=budget + 1 {
            let Some(conflict) = self.advance(&mut promise) else { return Verdict::Solvable };
            let Some(learnt) = self.clauses.learn(conflict) else { return Verdict::Unsolvable };
            if jams.is_multiple_of(RESTART_EVERY) {
                self.clauses.restart();
            }
            self.game.rewind(self.clauses.level());
            promise.learn(&learnt);
        }
        Verdict::Undecided
    }

    fn solution(&self, deal: &Deal) -> Vec<Pair> {
        let (mut moves, mut count) = (vec![[NOWHERE; 2]; self.board.tiles() / 2 + 1], 0);
        for (kind, copy) in self.game.departures() {
            // The pairs of split `n` are the copies that differ in the bits of `n` + 1.
            let mate = copy ^ (self.clauses.open[kind].trailing_zeros() as usize + 1);
            moves[count] = [copy, mate].map(|copy| deal.slots[copy][kind]);
            count += usize::from(copy < mate);
        }
        moves.truncate(count);
        moves
    }

    /// Plays on to the end, or to a clause that the choices so far break.
    #[inline(always)]
    fn advance(&mut self, promise: &mut Promise) -> Option<Clause<K>> {
        loop {
            if let Some(broken) = self.clauses.propagate() {
                return Some(broken);
            }
            let narrowed = self.clauses.take_narrowed();
            if self.game.run(narrowed, &self.clauses.settled) {
                return None;
            }
            let Some((kind, split)) = self.best_choice(promise) else {
                return Some(self.explain());
            };
            promise.choose(kind, split);
            self.game.save(self.clauses.level());
            self.clauses.decide(kind, 1 << split);
        }
    }

    /// A kind, and a split of it that is still open and has a free pair.
    #[inline(always)]
    fn best_choice(&self, promise: &Promise) -> Option<(usize, usize)> {
        let mut best = 0;
        for kind in self.game.with_choice::<K>(&self.clauses.open).members() {
            let splits = self.game.offered(kind) & self.clauses.open[kind];
            best = promise.best_rank(kind, splits, self.game.free(kind)).max(best);
        }
        (best > 0).then_some((best as usize / 4 % MAX_KINDS, best as usize % 4))
    }

    /// Splits of which one must be taken. The game is played on as if the closed splits were open
    /// too, the latest first; one that would clear the board is kept closed, and is in the clause.
    #[inline(always)]
    fn explain(&mut self) -> Clause<K> {
        let (mut clause, spare) = (Clause::default(), self.clauses.level() + 1);
        let (mut allowed, mut untried) = (self.clauses.open, self.rank_closed_splits());
        // By kind, tiles whose going is known to clear the board, so that no trial need go further.
        let mut goals = [Copies::MAX; MAX_KINDS];
        while let rank @ 1.. = usize::from(self.game.best_offer(&untried)) {
            let (kind, split) = (rank / 4 % MAX_KINDS, rank % 4);
            untried[split][kind] = 0;
            allowed[kind] |= 1 << split;
            self.game.save(spare);
            if self.game.run_from::<K>(kind, &allowed, &goals) {
                self.game.rewind(spare);
                goals[kind] = TAKEN[usize::from(allowed[kind])][usize::from(self.game.free(kind))];
                allowed[kind] &= !(1 << split);
                clause.add(kind, 1 << split);
            }
        }
        clause
    }

    /// Ranks the splits that choices have closed. A rank's digits are the level, the kind and the split.
    #[inline(always)]
    fn rank_closed_splits(&self) -> Ranks {
        let mut ranks = [[0; MAX_KINDS]; 3];
        for kind in 0..self.board.kinds().min(MAX_KINDS) {
            for (split, ranks) in ranks.iter_mut().enumerate() {
                let level = self.clauses.closed_at(kind, split).min(127);
                let is_closed = (self.clauses.open[kind] >> split & 1 == 0) & (level > 0);
                ranks[kind] =
                    ((level * MAX_KINDS + kind) * 4 + split) as u16 * u16::from(is_closed);
            }
        }
        ranks
    }
}
