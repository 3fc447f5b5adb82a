//! Chooses how to solve a position: by a game's own theory, from an atlas, or by search.

use std::sync::OnceLock;

use itertools::Itertools;

use super::super::rules::legal;
use super::super::{Rules, Value, allowance};
use super::Solution;
use super::atlas::Atlas;
use super::prover::Prover;

/// A game with more positions than this is searched instead.
const ATLAS_BUDGET: usize = 1_500_000;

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
            prover: Prover::new(&self.rules, budget),
            atlas: Source::Shared,
        }
    }

    /// A solver for one question. It needs an atlas only to prove a draw by endless play.
    pub fn lone_solver(&self, budget: usize) -> Solver<'_, R> {
        let atlas = self
            .rules
            .can_repeat()
            .then(|| Atlas::new(&self.rules, allowance::<R::Position>(budget / 10)))
            .flatten();
        Solver { atlas: Source::Own(atlas), ..self.solver(budget) }
    }
}

enum Source<P> {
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
        let (solution, mut best) = (self.solve(position)?, Vec::new());
        for turn in legal(&self.game.rules, position) {
            best.extend(
                self.keeps(solution, &self.game.rules.play(position, turn))?.then_some(turn),
            );
        }
        Some(best)
    }

    /// One best move. One that needs no search is preferred.
    pub fn best_move(&mut self, position: &R::Position) -> Option<R::Move> {
        let (rules, solution) = (&self.game.rules, self.solve(position)?);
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

    fn keeps(&mut self, solution: Solution, next: &R::Position) -> Option<bool> {
        self.look_up(next)
            .map(|next| is_as_good(next.earlier(), solution))
            .or_else(|| self.prover()?.keeps(solution, next).ok())
    }

    fn look_up(&mut self, position: &R::Position) -> Option<Solution> {
        let rules = &self.game.rules;
        let known = rules
            .outcome(position)
            .map(|value| Solution::in_plies(value, 0))
            .or_else(|| self.theory.as_mut()?.solve(position));
        if known.is_some() || self.prover().is_none() {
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
        (!self.theory.as_ref().is_some_and(|theory| theory.is_complete()))
            .then_some(&mut self.prover)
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
