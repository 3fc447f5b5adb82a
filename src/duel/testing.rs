//! A solver too plain to be wrong, which every game's tests hold the real ones to.

use std::collections::HashMap;
use std::fmt::Debug;

use indexmap::IndexSet;

use super::rules::{Playout, Rules, Value, legal};
use super::solve::{SharedGame, Solution, Solver};
use crate::random::{Purpose, Trial};

/// The random games that are checked, and the most plies of each.
const GAMES: u64 = 30;
const PLIES: usize = 30;

/// Every reachable position, with no symmetry: in round n, those that end in n plies are marked.
pub fn brute_force<R: Rules>(rules: &R) -> HashMap<R::Position, Solution> {
    let mut positions = IndexSet::from([rules.start()]);
    let mut children: Vec<Vec<usize>> = Vec::new();
    while let Some(&position) = positions.get_index(children.len()) {
        let child = |mv| positions.insert_full(rules.play(&position, mv)).0;
        children.push(legal(rules, &position).into_iter().map(child).collect());
    }
    let ended = |position| Some(Solution::in_plies(rules.outcome(position)?, 0));
    let mut solutions: Vec<Option<Solution>> = positions.iter().map(ended).collect();
    for round in 1.. {
        let before = solutions.clone();
        let value = |child: usize| before[child].map(|solution| solution.value);
        for (solution, children) in solutions.iter_mut().zip(&children) {
            if solution.is_some() {
                continue;
            }
            if children.iter().any(|&child| value(child) == Some(Value::Loss)) {
                *solution = Some(Solution::in_plies(Value::Win, round));
            } else if children.iter().all(|&child| value(child) == Some(Value::Win)) {
                *solution = Some(Solution::in_plies(Value::Loss, round));
            }
        }
        if solutions == before {
            break;
        }
    }
    let solutions = solutions.into_iter().map(|solution| solution.unwrap_or(Solution::DRAW));
    positions.into_iter().zip(solutions).collect()
}

/// Along random games, the tablebase and the search both agree with brute force, and a quick playout
/// is the plain one.
pub fn assert_solvers_agree<R: Rules<Position: Debug, Move: Debug>>(rules: R) {
    let expected = brute_force(&rules);
    let game = SharedGame::new(rules, None);
    let rules = &game.rules;
    let (mut tablebase, mut search) = (game.solver(0), game.search_only(10_000_000));
    for number in 0..GAMES {
        let mut stream = Trial { seed: 0, number }.stream(Purpose::Chance);
        let mut copy = stream.clone();
        let quick =
            rules.playout(&rules.start(), PLIES, &mut Vec::new(), |_, count| copy.below(count));

        let (mut position, mut plies) = (rules.start(), 0);
        while plies < PLIES && rules.outcome(&position).is_none() {
            let moves = legal(rules, &position);
            let solution = expected[&position];
            let mut best = moves.clone();
            best.retain(|&mv| expected[&rules.play(&position, mv)].earlier() == solution);
            let check = |solver: &mut Solver<'_, R>| {
                assert_eq!(solver.solve(&position), Some(solution), "{position:?}");
                assert_eq!(solver.best_moves(&position).as_ref(), Some(&best), "{position:?}");
            };
            check(&mut tablebase);
            if solution.value != Value::Draw || !rules.can_repeat() {
                check(&mut search);
            }
            position = rules.play(&position, moves[stream.below(moves.len())]);
            plies += 1;
        }
        assert_eq!(quick, Playout { last: position, plies });
    }
}
