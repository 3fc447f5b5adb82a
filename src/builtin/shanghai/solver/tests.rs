use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::builtin::shanghai::blunder::{self, Loss};
use crate::builtin::shanghai::dealer::Dealer;
use crate::builtin::shanghai::layout::Layout;
use crate::builtin::shanghai::policy::Policy;
use crate::builtin::shanghai::reference::Plain;
use crate::builtin::shanghai::tests::{dealt, games, layouts, plain, stream};
use crate::random::Purpose;

/// Tries every move in every position.
fn can_clear(plain: &Plain, deal: &[u8], left: Vec<usize>, seen: &mut HashSet<Vec<usize>>) -> bool {
    let free = left.iter().copied().filter(|&slot| plain.is_free(slot, &left)).collect_vec();
    let without =
        |(a, b)| left.iter().copied().filter(|&slot| slot != a && slot != b).collect_vec();
    let mut pairs =
        free.into_iter().tuple_combinations().filter(|&(a, b): &(usize, usize)| deal[a] == deal[b]);
    left.is_empty()
        || (seen.insert(left.clone())
            && pairs.any(|pair| can_clear(plain, deal, without(pair), seen)))
}

/// Gives how many of the deals are solvable.
fn assert_like_brute_force(layout: Layout, deals: u64) -> usize {
    let (plain, board) = (plain(&layout), Board::new(layout));
    let mut solver = Solver::new(&board);
    let is_solvable = |&number: &u64| {
        let mut tableau = dealt(&board, number);
        let expected = can_clear(
            &plain,
            &tableau.deal().by_slot(),
            (0..board.tiles()).collect(),
            &mut HashSet::new(),
        );
        assert_eq!(
            solver.solve(tableau.deal(), 1_000_000),
            if expected { Solvability::Solvable } else { Solvability::Unsolvable }
        );
        if expected {
            let moves = solver.play_out(&mut tableau);
            assert!(tableau.is_cleared() && 2 * moves.len() == board.tiles());
        }
        expected
    };
    (0..deals).filter(is_solvable).count()
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn the_verdicts_are_those_of_brute_force(layout in layouts(8, 90)) {
        assert_like_brute_force(layout, 10);
    }

    #[test]
    fn the_losing_move_is_that_of_brute_force(layout in layouts(8, 70)) {
        let (plain, board) = (plain(&layout), Arc::new(Board::new(layout)));
        for (number, moves) in (0..).zip(games(&board, Dealer::uniform(), Policy::Random, 5)) {
            let mut tableau = dealt(&board, number);
            let (kinds, mut solver) = (tableau.deal().by_slot(), Solver::new(&board));
            let is_lost = |made: &[Pair]| {
                let left = board.slots().filter(|slot| !made.as_flattened().contains(slot));
                !can_clear(&plain, &kinds, left.map(usize::from).collect(), &mut HashSet::new())
            };
            let moves = moves.into_iter().map(|pair| pair.map(|slot| slot as u16)).collect_vec();
            let Some(lost) = (0..=moves.len()).find(|&count| is_lost(&moves[..count])) else { continue };
            let expected = if lost == 0 { Loss::AtTheDeal } else { Loss::AtMove(lost) };
            assert_eq!(blunder::find(&mut solver, tableau.deal(), &moves, 0, DEFAULT_BUDGET), expected);
            if let Some((_, before)) = moves[..lost].split_last() {
                before.iter().for_each(|&pair| tableau.take(pair));
                let saving = blunder::saving_move(&mut solver, &tableau, before).unwrap();
                assert!(tableau.try_take(saving) && !is_lost(&[before, &[saving]].concat()));
            }
        }
    }
}

#[test]
fn a_layout_with_both_verdicts_agrees_too() {
    assert!((50..950).contains(&assert_like_brute_force(Layout::named("cairn"), 1000)));
}

/// De Bondt found 2.95% of the Turtle's deals unsolvable.
#[test]
fn the_turtle_has_its_published_share_of_unsolvable_deals() {
    let board = Board::new(Layout::named("turtle"));
    let (mut solver, mut deal) = (Solver::new(&board), Deal::new(144));
    let verdicts = (0..20_000).map(|number| {
        deal.shuffle(&mut stream(number, Purpose::Chance));
        solver.solve(&deal, 100_000)
    });
    let counts = verdicts.map(|verdict| verdict as u8).counts();
    assert!(
        counts.len() == 2 && (495..=685).contains(&counts[&(Solvability::Unsolvable as u8)]),
        "{counts:?}"
    );
}

/// Kinds from 64 on are kept apart from the first, so swapping the two tests both.
#[test]
fn renaming_the_kinds_of_a_large_layout_changes_no_verdict() {
    let board = Board::new(Layout::named("citadel"));
    let (mut solver, mut deal) = (Solver::new(&board), Deal::new(board.tiles()));
    let last = (board.tiles() / 4 - 1) as u8;
    let is_unsolvable = |&number: &u64| {
        deal.shuffle(&mut stream(number, Purpose::Chance));
        let verdict = solver.solve(&deal, 100_000);
        let renamed = |kind: u8| last.checked_sub(kind).unwrap_or(kind);
        deal.place(&deal.by_slot().into_iter().map(renamed).collect_vec());
        assert_eq!(solver.solve(&deal, 100_000), verdict);
        verdict == Solvability::Unsolvable
    };
    assert!(last > 64 && (0..400).filter(is_unsolvable).count() > 0);
}
