//! The two-player search and solver as a tabletop player, for the diagnosis. Its agent follows the
//! moves with a position of its own, and so keeps the speed of cheap positions.

use std::sync::Arc;

use itertools::Itertools;

use super::player::Agent as _;
use super::search::{Pruning, Search, SearchAgent};
use crate::duel::rules::{Rules, Value, legal};
use crate::duel::solve::{SharedGame, Solution, Solver};
use crate::tabletop::agent::{Agent, Choice, Decision, Needs, Player, Relevance};
use crate::tabletop::{Event, Halt};

/// What a game's own theory may spend in one game.
const THEORY_BUDGET: usize = 20_000;

pub struct Expert<R: Rules> {
    game: Arc<SharedGame<R>>,
    search: Search<R>,
    /// Whether it plays perfectly wherever every move's solution can be looked up.
    pub looks_up: bool,
    /// It plays at random until the game has had this many moves, so that its games differ.
    pub opening_plies: usize,
}

impl<R: Rules> Expert<R> {
    pub fn searching(game: &Arc<SharedGame<R>>, depth: u32) -> Self {
        let search = Search::new(Arc::clone(game), depth, Pruning::AlphaBeta);
        Self { game: Arc::clone(game), search, looks_up: false, opening_plies: 0 }
    }

    /// Whether every move from each of these positions can be looked up.
    pub fn can_look_up(&self, positions: &[R::Position]) -> bool {
        let (rules, mut solver) = (&self.game.rules, self.game.solver(THEORY_BUDGET));
        positions.iter().all(|position| solutions(rules, &mut solver, position).is_some())
    }
}

/// The solution of each legal move, for its maker.
fn solutions<R: Rules>(
    rules: &R,
    solver: &mut Solver<'_, R>,
    position: &R::Position,
) -> Option<Vec<Solution>> {
    let solution = |mv| Some(solver.look_up(&rules.play(position, mv))?.earlier());
    legal(rules, position).into_iter().map(solution).collect()
}

impl<R: Rules> Player for Expert<R> {
    fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(ExpertAgent {
            expert: self,
            position: self.game.rules.start(),
            ply: 0,
            search: self.search.searcher(),
            solver: self.looks_up.then(|| self.game.solver(THEORY_BUDGET)),
            looked_up: 0,
        })
    }

    fn needs(&self) -> Needs {
        Needs { observations: true, ..Needs::default() }
    }
}

struct ExpertAgent<'a, R: Rules> {
    expert: &'a Expert<R>,
    position: R::Position,
    ply: usize,
    search: SearchAgent<'a, R>,
    solver: Option<Solver<'a, R>>,
    looked_up: u64,
}

impl<R: Rules> ExpertAgent<'_, R> {
    /// The best of the `allowed` options, if the solution is at hand.
    fn by_solution(&mut self, allowed: &[usize]) -> Option<(Vec<usize>, Relevance)> {
        let solutions = solutions(&self.expert.game.rules, self.solver.as_mut()?, &self.position)?;
        self.looked_up += solutions.len() as u64;
        let value = solutions.iter().map(|solution| solution.value).max()?;
        let safe = solutions.iter().filter(|solution| solution.value == value).count();
        // As in a solved script, a choice among several sure wins does not count.
        let matters = safe < solutions.len() && (value != Value::Win || safe == 1);
        let best = allowed.iter().copied().max_set_by_key(|&option| solutions[option].merit());
        Some((best, if matters { Relevance::Matters } else { Relevance::Idle }))
    }

    fn by_search(&mut self, mut allowed: Vec<usize>) -> (Vec<usize>, Relevance) {
        let moves = legal(&self.expert.game.rules, &self.position);
        let mut best = allowed.iter().map(|&option| moves[option]).collect_vec();
        self.search.keep_best(&self.position, self.expert.search.depth, &mut best);
        let matters = best.len() < allowed.len();
        allowed.retain(|&option| best.contains(&moves[option]));
        (allowed, if matters { Relevance::Matters } else { Relevance::Unknown })
    }
}

impl<R: Rules> Agent for ExpertAgent<'_, R> {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        let Choice { event, denied, stream, .. } = choice;
        let is_allowed =
            |&option: &usize| denied.is_empty() || !denied.contains(&event.key(option));
        let allowed = (0..event.len()).filter(is_allowed).collect_vec();
        let (best, relevance) = if self.ply < self.expert.opening_plies {
            (allowed, Relevance::Idle)
        } else {
            self.by_solution(&allowed).unwrap_or_else(|| self.by_search(allowed))
        };
        let option = best[stream.below(best.len())];
        Ok(Some(Decision { option, relevance, is_random: best.len() > 1 }))
    }

    fn observe(&mut self, _: &Event<'_>, outcome: usize) {
        let rules = &self.expert.game.rules;
        self.position = rules.play(&self.position, legal(rules, &self.position)[outcome]);
        self.ply += 1;
    }

    fn work(&self) -> u64 {
        self.search.nodes() + self.looked_up
    }
}
