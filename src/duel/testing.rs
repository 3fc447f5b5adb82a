//! A solver too plain to be wrong, which every game's tests hold the real ones to.

use std::collections::HashMap;
use std::fmt::Debug;

use indexmap::IndexSet;

use super::rules::legal;
use super::solve::{Knowledge, Solution};
use super::{Rules, Value};
use crate::random::{Purpose, Trial};

/// Every reachable position, with no symmetry: in round n, those that end in n plies are marked.
pub fn brute_force<R: Rules>(rules: &R) -> HashMap<R::Position, Solution> {
    let (mut positions, mut children) = (IndexSet::from([rules.start()]), Vec::new());
    while let Some(&position) = positions.get_index(children.len()) {
        children.push(
            legal(rules, &position)
                .into_iter()
                .map(|turn| positions.insert_full(rules.play(&position, turn)).0)
                .collect::<Vec<_>>(),
        );
    }
    let mut values: Vec<Option<(Value, u32)>> =
        positions.iter().map(|position| Some((rules.outcome(position)?, 0))).collect();
    for round in 1.. {
        let before = values.clone();
        let is = |wanted: Value| {
            let before = &before;
            move |&child: &usize| before[child].is_some_and(|(value, _)| value == wanted)
        };
        for (value, children) in
            values.iter_mut().zip(&children).filter(|(value, _)| value.is_none())
        {
            if children.iter().any(is(Value::Loss)) {
                *value = Some((Value::Win, round));
            } else if children.iter().all(is(Value::Win)) {
                *value = Some((Value::Loss, round));
            }
        }
        if values == before {
            break;
        }
    }
    positions
        .into_iter()
        .zip(values)
        .map(|(position, value)| {
            (
                position,
                value.map_or(Solution::DRAW, |(value, plies)| Solution::in_plies(value, plies)),
            )
        })
        .collect()
}

/// Along random games, the atlas and the search both agree with brute force, and a quick playout
/// is the plain one.
pub fn assert_solvers_agree<R: Rules<Position: Debug, Move: Debug>>(rules: R) {
    let (expected, game) = (brute_force(&rules), Knowledge::new(rules, None));
    let rules = &game.rules;
    let (mut atlas, mut search) = (game.solver(0), game.search_only(10_000_000));
    for number in 0..30 {
        let (mut stream, mut position, mut plies) =
            (Trial { seed: 0, number }.stream(Purpose::Chance), rules.start(), 0);
        let quick = rules.playout(&position, 30, &mut Vec::new(), {
            let mut stream = stream.clone();
            move |_, count| stream.below(count)
        });
        while let (moves @ [_, ..], ..30) = (&legal(rules, &position)[..], plies) {
            let solution = expected[&position];
            let best: Vec<_> = moves
                .iter()
                .copied()
                .filter(|&turn| expected[&rules.play(&position, turn)].earlier() == solution)
                .collect();
            assert_eq!(
                (atlas.solve(&position), atlas.best_moves(&position)),
                (Some(solution), Some(best.clone())),
                "{position:?}"
            );
            if solution.value != Value::Draw || !rules.can_repeat() {
                assert_eq!(
                    (search.solve(&position), search.best_moves(&position)),
                    (Some(solution), Some(best)),
                    "{position:?}"
                );
            }
            (position, plies) =
                (rules.play(&position, moves[stream.below(moves.len())]), plies + 1);
        }
        assert_eq!(quick, (position, plies));
    }
}
