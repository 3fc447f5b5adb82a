//! Chooses how to solve a position: by a game's own theory, from a tablebase, or by search.

use std::sync::OnceLock;

use itertools::Itertools;

use super::prover::Prover;
use super::solution::Solution;
use super::tablebase::Tablebase;
use crate::duel::budget::allowance;
use crate::duel::rules::{Rules, Value, legal};
use crate::game::Monitor;

/// A game with more positions than this is searched instead.
const TABLEBASE_BUDGET: usize = 1_500_000;
/// A lone solver's tablebase may take its budget divided by this.
const LONE_TABLEBASE_PARTS: usize = 10;

/// A game's rules, and what all of a cell's trials may share: nothing that depends on a trial.
pub struct SharedGame<R: Rules> {
    pub rules: R,
    theory: Option<TheoryMaker<R>>,
    tablebase: OnceLock<Option<Tablebase<R::Position>>>,
}

impl<R: Rules> SharedGame<R> {
    pub fn new(rules: R, theory: Option<TheoryMaker<R>>) -> Self {
        Self { rules, theory, tablebase: OnceLock::new() }
    }

    /// A solver for one of many games. All such solvers share a tablebase, if the game is small enough.
    pub fn solver(&self, budget: usize) -> Solver<'_, R> {
        let theory = self.theory.map(|make| make(&self.rules, budget));
        Solver {
            game: self,
            theory,
            prover: Prover::new(&self.rules, budget, Monitor::NONE),
            tablebase: Source::Shared,
        }
    }

    /// A solver for one question. It needs a tablebase only to prove a draw by endless play.
    pub fn lone_solver<'a>(&'a self, budget: usize, monitor: Monitor<'a>) -> Solver<'a, R> {
        let room = allowance::<R::Position>(budget / LONE_TABLEBASE_PARTS);
        let tablebase =
            if self.rules.can_repeat() { Tablebase::new(&self.rules, room) } else { None };
        let prover = Prover::new(&self.rules, budget, monitor);
        Solver { tablebase: Source::Own(tablebase), prover, ..self.solver(budget) }
    }
}

/// Where a solver's tablebase comes from.
enum Source<P> {
    /// The game's shared tablebase, which is made when it is first needed.
    Shared,
    Own(Option<Tablebase<P>>),
}

/// Every answer is `None` once the budget has run out.
pub struct Solver<'a, R: Rules> {
    game: &'a SharedGame<R>,
    theory: Option<Box<dyn Theory<R> + 'a>>,
    tablebase: Source<R::Position>,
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
        for mv in legal(rules, position) {
            if self.keeps(solution, &rules.play(position, mv))? {
                best.push(mv);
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
            .map(|mv| (mv, rules.play(position, mv)))
            .collect_vec();
        let known = moves.iter().find(|(_, next)| {
            self.look_up(next).is_some_and(|next| is_as_good(next.earlier(), solution))
        });
        known
            .or_else(|| moves.iter().find(|(_, next)| self.keeps(solution, next) == Some(true)))
            .map(|&(mv, _)| mv)
    }

    /// Whether moving to `next` from a position with this solution is as good as any move.
    fn keeps(&mut self, solution: Solution, next: &R::Position) -> Option<bool> {
        self.look_up(next)
            .map(|next| is_as_good(next.earlier(), solution))
            .or_else(|| self.prover()?.keeps(solution, next).ok())
    }

    /// The solution, if it takes no search.
    pub fn look_up(&mut self, position: &R::Position) -> Option<Solution> {
        let rules = &self.game.rules;
        if let Some(value) = rules.outcome(position) {
            return Some(Solution::in_plies(value, 0));
        }
        let known = self.theory.as_mut().and_then(|theory| theory.solve(position));
        if known.is_some() || self.has_complete_theory() {
            return known;
        }
        let tablebase = match &self.tablebase {
            Source::Shared => self
                .game
                .tablebase
                .get_or_init(|| Tablebase::new(rules, allowance::<R::Position>(TABLEBASE_BUDGET))),
            Source::Own(tablebase) => tablebase,
        };
        tablebase.as_ref()?.get(&rules.canonical(position))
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
impl<R: Rules> SharedGame<R> {
    pub fn search_only(&self, budget: usize) -> Solver<'_, R> {
        Solver { tablebase: Source::Own(None), ..self.solver(budget) }
    }
}

/// What a game knows of itself, beyond its rules.
pub trait Theory<R: Rules> {
    /// `None` where the theory is silent.
    fn solve(&mut self, position: &R::Position) -> Option<Solution>;

    /// The argument in a sentence, if it is a rule that a person could play by.
    fn rule(&self) -> Option<String> {
        None
    }

    /// The best moves, where the theory tells them apart more finely than their solutions do.
    fn best_moves(&mut self, _position: &R::Position) -> Option<Vec<R::Move>> {
        None
    }

    /// Whether no search could do better where the theory is silent.
    fn is_complete(&self) -> bool {
        false
    }
}

/// Makes a theory with a budget, and with nothing yet learnt.
pub type TheoryMaker<R> = for<'a> fn(&'a R, usize) -> Box<dyn Theory<R> + 'a>;
