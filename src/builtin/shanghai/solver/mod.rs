//! Whether a deal can be cleared with everything visible.
//!
//! De Bondt (arXiv:1203.6559) showed that only each kind's split into two pairs matters: after
//! that, any order of moves ends alike. The search over splits is conflict-driven clause learning.
//! It plays forward, choosing a split whenever it must. When it is stuck (a *jam*), it finds a few
//! splits of which one has to be taken for the jam to clear, learns that as a clause, and jumps
//! back to the last choice that the clause blames. Every few jams it restarts, keeping what it has
//! learnt.

mod clauses;
mod game;
mod kinds;
mod piles;
mod promise;
mod sampler;
mod splits;
mod standing;
mod state;
#[cfg(test)]
mod tests;

use self::clauses::{Clause, Clauses};
use self::game::SplitGame;
use self::kinds::KindSet;
use self::piles::Piles;
use self::promise::Promise;
pub use self::sampler::{METRICS, Solving, parameters};
use self::splits::{ALL, PAIRS};
use super::board::{Board, NOWHERE};
use super::deal::{Copies, Deal, MAX_KINDS, TileKind};
use super::tableau::{Pair, Tableau};
use crate::cpu::{Isa, with_isa};

/// The budget and the interval between restarts are counted in jams.
pub const DEFAULT_BUDGET: u64 = 100_000;
const RESTART_EVERY: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solvability {
    Solvable,
    Unsolvable,
    Undecided,
}

pub enum Solver<'a> {
    /// For up to 64 kinds.
    Narrow(SplitSearch<'a, u64>),
    Wide(SplitSearch<'a, u128>),
}

impl<'a> Solver<'a> {
    pub fn new(board: &'a Board) -> Self {
        match board.kinds() {
            ..=64 => Self::Narrow(SplitSearch::new(board)),
            _ => Self::Wide(SplitSearch::new(board)),
        }
    }

    /// `budget` is the number of jams that it may learn from.
    pub fn solve(&mut self, deal: &Deal, budget: u64) -> Solvability {
        self.solve_after(deal, &[], budget)
    }

    /// As [`Self::solve`], after some legal moves. Those moves only fix their kinds' splits.
    pub fn solve_after(&mut self, deal: &Deal, moves: &[Pair], budget: u64) -> Solvability {
        match self {
            Self::Narrow(search) => search.solve(deal, moves, budget),
            Self::Wide(search) => search.solve(deal, moves, budget),
        }
    }

    /// Plays the splits of a deal that has just been found solvable, on a tableau laid with it, and
    /// gives the moves that the rules allowed.
    pub fn play_out(&self, tableau: &mut Tableau<'_>) -> Vec<Pair> {
        let mut moves = match self {
            Self::Narrow(search) => search.solution(tableau.deal()),
            Self::Wide(search) => search.solution(tableau.deal()),
        };
        moves.retain(|&pair| tableau.try_take(pair));
        moves
    }
}

pub struct SplitSearch<'a, K> {
    board: &'a Board,
    game: SplitGame<'a>,
    clauses: Clauses<K>,
    piles: Piles,
}

impl<'a, K: KindSet> SplitSearch<'a, K> {
    fn new(board: &'a Board) -> Self {
        let (game, clauses) = (SplitGame::new(board), Clauses::new(board.kinds()));
        Self { board, game, clauses, piles: Piles::new(board) }
    }

    fn solve(&mut self, deal: &Deal, moves: &[Pair], budget: u64) -> Solvability {
        let possible = |kind: usize| {
            let slots = deal.slots_of(kind as TileKind);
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
            return Solvability::Unsolvable;
        }
        self.game.lay(deal);
        with_isa!(|isa| self.search(isa, Promise::new(self.board, deal), budget))
    }

    #[inline(always)]
    fn search(&mut self, isa: impl Isa, mut promise: Promise, budget: u64) -> Solvability {
        for jams in 1..=budget + 1 {
            let Some(conflict) = self.advance(isa, &mut promise) else {
                return Solvability::Solvable;
            };
            let Some(learnt) = self.clauses.learn(conflict) else { return Solvability::Unsolvable };
            if jams.is_multiple_of(RESTART_EVERY) {
                self.clauses.restart();
            }
            self.game.rewind(self.clauses.level());
            promise.learn(&learnt);
        }
        Solvability::Undecided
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
    fn advance(&mut self, isa: impl Isa, promise: &mut Promise) -> Option<Clause<K>> {
        loop {
            if let Some(broken) = self.clauses.propagate() {
                return Some(broken);
            }
            let narrowed = self.clauses.take_narrowed();
            if self.game.run(narrowed, &self.clauses.settled) {
                return None;
            }
            let Some((kind, split)) = self.best_choice(isa, promise) else {
                return Some(self.explain());
            };
            promise.choose(kind, split);
            self.game.save(self.clauses.level());
            self.clauses.decide(kind, 1 << split);
        }
    }

    /// A kind, and a split of it that is still open and has a free pair.
    #[inline(always)]
    fn best_choice(&self, isa: impl Isa, promise: &Promise) -> Option<(usize, usize)> {
        let (open, mut best) = (&self.clauses.open, [0; 4]);
        for kind in self.game.offering::<K>(isa, open).members() {
            let standing = self.game.standing(kind);
            let ranks = promise.ranks(kind, standing.offered() & open[kind], standing.free());
            best = std::array::from_fn(|split| best[split].max(ranks[split]));
        }
        let best = best.into_iter().fold(0, u32::max) as usize;
        (best > 0).then_some((best / 4 % MAX_KINDS, best % 4))
    }

    /// Splits of which one must be taken. The game is played on as if the closed splits were open
    /// too, the latest first; those that would clear the board are kept closed, and are the clause.
    #[inline(always)]
    fn explain(&mut self) -> Clause<K> {
        let (mut clause, spare) = (Clause::default(), self.clauses.level() + 1);
        let (mut untried, ranks) = self.clauses.closed_by_choices();
        // By kind, tiles whose going is known to clear the board, so that no trial need go further.
        let mut goals = [Copies::MAX; MAX_KINDS];
        self.game.relax(&self.clauses.open);
        while let rank @ 1.. = self.game.best_offer(&untried, &ranks) {
            let kind = usize::from(rank) % MAX_KINDS;
            let standing = self.game.standing(kind);
            // Splits that are on offer together would take the same tile, so one trial serves.
            let splits = standing.offered() & untried[kind];
            untried[kind] ^= splits;
            self.game.save(spare);
            if self.game.run_with(kind, splits, &goals) {
                self.game.rewind(spare);
                goals[kind] = standing.taken_with(splits);
                clause.toggle(kind, splits);
            }
        }
        clause
    }
}
