//! Chooses how to solve a position: by a game's own theory, from an atlas, or by search.

use std::sync::OnceLock;

use itertools::Itertools;

use super::atlas::Atlas;
use super::prover::Prover;
use super::solution::Solution;
use super::theory::{Theory, TheoryMaker};
use crate::duel::budget::allowance;
use crate::duel::{Rules, Value, legal};
use crate::game::Monitor;

/// A game with more positions than this is searched instead.
const ATLAS_BUDGET: usize = 1_500_000;
/// A lone solver's atlas may take one part in this many of its budget.
const LONE_ATLAS_PARTS: usize = 10;

/// A game's rules, and what all of a cell's trials may share: nothing that depends on a trial.
pub struct Knowledge<R: Rules> {
    pub rules: R,
    theory: Option<TheoryMaker<R>>,
    atlas: OnceLock<Option<Atlas<R::Position>>>,
}

impl<R: Rules> Knowledge<R> {
    pub fn new(rules: R, theory: Option<TheoryMaker<R>>) -> Self {
        Self { rules, theory, atlas: OnceLock::new() }
    }

    /// One of many solvers, for which it pays to map a small game once.
    pub fn solver(&self, budget: usize) -> Solver<'_, R> {
        let theory = self.theory.map(|make| make(&self.rules, budget));
        Solver {
            game: self,
            theory,
            prover: Prover::new(&self.rules, budget, Monitor::NONE),
            atlas: Source::Shared,
        }
    }

    /// A solver for one question. It needs an atlas only to prove a draw by endless play.
    pub fn lone_solver<'a>(&'a self, budget: usize, monitor: Monitor<'a>) -> Solver<'a, R> {
        let room = allowance::<R::Position>(budget / LONE_ATLAS_PARTS);
        let atlas = if self.rules.can_repeat() { Atlas::new(&self.rules, room) } else { None };
        let prover = Prover::new(&self.rules, budget, monitor);
        Solver { atlas: Source::Own(atlas), prover, ..self.solver(budget) }
    }
}

/// Where a solver's atlas comes from.
enum Source<P> {
    /// The game's, made when it is first needed.
    Shared,
    Own(Option<Atlas<P>>),
}

/// Every answer is `None` once the budget has run out.
pub struct Solver<'a, R: Rules> {
    game: &'a Knowledge<R>,
    theory: Option<Box<dyn Theory<R> + 'a>>,
    atlas: Source<R::Position>,
    prover: Prover<'a, R>,
}

impl<'a, R: Rules> Solver<'a, R> {
    pub fn solve(&mut self, position: &R::Position) -> Option<Solution> {
        self.look_up(position).or_else(|| self.prover()?.solve(position).ok())
    }

    pub fn value(&mut self, position: &R::Position) -> Option<Value> {
        self.look_up(position)
            .map(|solution| solution.value)
            .or_else(|| self.prover()?.value(position).ok())
    }

    /// The rule that settles this position, if there is one.
    pub fn rule(&mut self, position: &R::Position) -> Option<String> {
        let theory = self.theory.as_mut()?;
        theory.solve(position).and(theory.rule())
    }

    /// Every move that is as good as any, in the order of the rules.
    pub fn best_moves(&mut self, position: &R::Position) -> Option<Vec<R::Move>> {
        if let Some(moves) = self.theory.as_mut().and_then(|theory| theory.best_moves(position)) {
            return Some(moves);
        }
        let rules = &self.game.rules;
        let solution = self.solve(position)?;
        let mut best = Vec::new();
        for turn in legal(rules, position) {
            if self.keeps(solution, &rules.play(position, turn))? {
                best.push(turn);
            }
        }
        Some(best)
    }

    /// One best move. One that needs no search is preferred.
    pub fn best_move(&mut self, position: &R::Position) -> Option<R::Move> {
        let rules = &self.game.rules;
        let solution = self.solve(position)?;
        let moves = legal(rules, position)
            .into_iter()
            .map(|turn| (turn, rules.play(position, turn)))
            .collect_vec();
        let known = moves.iter().find(|(_, next)| {
            self.look_up(next).is_some_and(|next| is_as_good(next.earlier(), solution))
        });
        known
            .or_else(|| moves.iter().find(|(_, next)| self.keeps(solution, next) == Some(true)))
            .map(|&(turn, _)| turn)
    }

    /// Whether moving to `next` from a position with this solution is as good as any move.
    fn keeps(&mut self, solution: Solution, next: &R::Position) -> Option<bool> {
        self.look_up(next)
            .map(|next| is_as_good(next.earlier(), solution))
            .or_else(|| self.prover()?.keeps(solution, next).ok())
    }

    /// The solution, if it takes no search.
    fn look_up(&mut self, position: &R::Position) -> Option<Solution> {
        let rules = &self.game.rules;
        if let Some(value) = rules.outcome(position) {
            return Some(Solution::in_plies(value, 0));
        }
        let known = self.theory.as_mut().and_then(|theory| theory.solve(position));
        if known.is_some() || self.has_complete_theory() {
            return known;
        }
        let atlas = match &self.atlas {
            Source::Shared => self
                .game
                .atlas
                .get_or_init(|| Atlas::new(rules, allowance::<R::Position>(ATLAS_BUDGET))),
            Source::Own(atlas) => atlas,
        };
        atlas.as_ref()?.get(&rules.canonical(position))
    }

    fn prover(&mut self) -> Option<&mut Prover<'a, R>> {
        (!self.has_complete_theory()).then_some(&mut self.prover)
    }

    fn has_complete_theory(&self) -> bool {
        self.theory.as_ref().is_some_and(|theory| theory.is_complete())
    }
}

fn is_as_good(offer: Solution, best: Solution) -> bool {
    if offer.remoteness.is_some() && best.remoteness.is_some() {
        offer.merit() >= best.merit()
    } else {
        offer.value == best.value
    }
}

#[cfg(test)]
impl<R: Rules> Knowledge<R> {
    pub fn search_only(&self, budget: usize) -> Solver<'_, R> {
        Solver { atlas: Source::Own(None), ..self.solver(budget) }
    }
}
