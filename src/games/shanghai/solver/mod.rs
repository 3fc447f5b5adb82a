//! Whether a deal can be cleared with everything visible.
//!
//! De Bondt (arXiv:1203.6559) showed that only each kind's split into two pairs matters: after
//! that, any order of moves ends alike. So this plays forward, choosing a split whenever it must.
//! When it is stuck, it finds a few splits of which one has to be taken for the jam to clear, learns
//! that as a clause, and jumps back to the last choice that the clause blames.

mod clauses;
mod game;
mod sampler;
mod splits;
#[cfg(test)]
mod tests;

use self::clauses::{Clause, Clauses};
use self::game::Game;
pub use self::sampler::{METRICS, Solving, parameters};
use self::splits::{ALL, Copies, PAIRS, TAKEN, each};
use super::board::Board;
use super::deal::Deal;
use super::kinds::MAX_KINDS;
use super::table::Pair;

/// How much more each jam counts than the one before, in choosing what to try.
const RECENCY: f32 = 1.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Solvable,
    Unsolvable,
    Undecided,
}

pub struct Solver<'a> {
    board: &'a Board,
    game: Game<'a>,
    clauses: Clauses,
    /// By kind and split, how much it has been wanted lately.
    promise: [[f32; 3]; MAX_KINDS],
    reward: f32,
    kinds: usize,
}

impl<'a> Solver<'a> {
    pub fn new(board: &'a Board) -> Self {
        let kinds = board.tiles().div_ceil(4);
        Self {
            board,
            game: Game::new(board),
            clauses: Clauses::new(kinds),
            promise: [[0.0; 3]; _],
            reward: 1.0,
            kinds,
        }
    }

    /// `budget` is the number of jams that it may learn from.
    pub fn solve(&mut self, deal: &Deal, budget: u64) -> Verdict {
        self.begin(deal);
        for _ in 0..=budget {
            let Some(conflict) = self.advance() else { return Verdict::Solvable };
            let Some(learnt) = self.clauses.learn(conflict) else { return Verdict::Unsolvable };
            self.game.rewind(self.clauses.level());
            for (kind, splits) in learnt.parts() {
                each(splits).for_each(|split| self.promise[kind][split] += self.reward);
            }
            self.reward *= RECENCY;
            if self.reward > 1e30 {
                self.promise
                    .as_flattened_mut()
                    .iter_mut()
                    .chain([&mut self.reward])
                    .for_each(|value| *value *= 1e-30);
            }
        }
        Verdict::Undecided
    }

    /// The moves that clear a deal which has just been found solvable.
    pub fn solution(&mut self, deal: &Deal) -> Vec<Pair> {
        let split = |kind: usize| self.clauses.open[kind].trailing_zeros() as usize;
        let pairs = (0..self.kinds).flat_map(|kind| {
            PAIRS[split(kind)].map(|pair| pair.map(|copy| deal.slots[copy][kind]))
        });
        let mut pairs: Vec<Pair> =
            pairs.filter(|pair| usize::from(pair[1]) < self.board.tiles()).collect();
        let (mut holds, mut moves) = (self.board.holds.clone(), Vec::with_capacity(pairs.len()));
        while moves.len() < self.board.tiles() / 2 {
            let before = moves.len();
            pairs.retain(|pair| {
                let is_free = pair.iter().all(|&slot| holds[slot].is_free());
                for link in
                    pair.iter().filter(|_| is_free).flat_map(|&slot| self.board.site(slot).links())
                {
                    holds[link.slot] =
                        holds[link.slot].without(link.grip);
                }
                moves.extend(is_free.then_some(*pair));
                !is_free
            });
            if moves.len() == before {
                break;
            }
        }
        moves
    }

    fn begin(&mut self, deal: &Deal) {
        self.game.lay(deal);
        self.reward = 1.0;
        self.clauses.reset(|kind| {
            if usize::from(deal.slots[3][kind]) < self.board.tiles() { ALL } else { 1 }
        });
        // Until something is learnt, the split that takes the two most obstructive tiles together.
        for kind in 0..self.kinds {
            let weight = |copy: usize| {
                self.board
                    .sites
                    .get(usize::from(deal.slots[copy][kind]))
                    .map_or(0.0, |site| f32::from(site.root_blocks))
            };
            self.promise[kind] = PAIRS.map(|pairs| {
                1e-4 * pairs.map(|[a, b]| weight(a) + weight(b)).into_iter().fold(0.0, f32::max)
            });
        }
    }

    /// Plays on to the end, or to a clause that the choices so far break.
    fn advance(&mut self) -> Option<Clause> {
        loop {
            if let Some(broken) = self.clauses.propagate() {
                return Some(broken);
            }
            let open = &self.clauses.open;
            let chosen = |kind: usize| open[kind] * u8::from(open[kind].is_power_of_two());
            if self.game.run(0..self.kinds, chosen, |_, _| false) {
                return None;
            }
            let Some((kind, split)) = self.best_choice() else { return Some(self.explain()) };
            self.game.save(self.clauses.level());
            self.clauses.decide(kind, 1 << split);
        }
    }

    /// A split that is still open and whose first pair is free. Three free tiles make for a safer
    /// choice than two, since one of the three splits must be right.
    fn best_choice(&mut self) -> Option<(usize, usize)> {
        let mut best = (f32::MIN, None);
        for (kind, offered) in self.game.offers(|kind| self.clauses.open[kind]) {
            for split in each(offered) {
                let promise = self.promise[kind][split]
                    + if offered == self.clauses.open[kind] { 0.01 } else { 0.0 };
                if promise > best.0 {
                    best = (promise, Some((kind, split)));
                }
            }
        }
        best.1
    }

    /// Splits of which one must be taken. The game is played on as if the closed splits were open
    /// too, the latest first; one that would clear the board is kept closed, and is in the clause.
    fn explain(&mut self) -> Clause {
        let (mut clause, spare) = (Clause::default(), self.clauses.level() + 1);
        let (mut allowed, mut tried) = (self.clauses.open, self.clauses.open);
        // By kind, tiles whose going is known to clear the board, so that no trial need go further.
        let mut goals = [Copies::MAX; MAX_KINDS];
        loop {
            let mut latest = (0, 0, 0);
            for (kind, offered) in self.game.offers(|kind| !tried[kind]) {
                for split in each(offered) {
                    latest = latest.max((self.clauses.closed_at(kind, split), kind, split));
                }
            }
            let (1.., kind, split) = latest else { return clause };
            self.game.save(spare);
            tried[kind] |= 1 << split;
            allowed[kind] |= 1 << split;
            if self.game.run(
                kind..kind + 1,
                |kind| allowed[kind],
                |kind, gone| goals[kind] & !gone == 0,
            ) {
                self.game.rewind(spare);
                goals[kind] = TAKEN[usize::from(allowed[kind])][usize::from(self.game.free(kind))];
                allowed[kind] &= !(1 << split);
                clause.add(kind, 1 << split);
            }
        }
    }
}
