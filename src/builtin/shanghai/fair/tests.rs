use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::{Deal, TileKind};
use crate::builtin::shanghai::layout::{Cover, Layout, Position};
use crate::builtin::shanghai::reference::Plain;
use crate::builtin::shanghai::solver::{Solvability, Solver};
use crate::builtin::shanghai::tests::{layouts, plain, stream};
use crate::random::Purpose;

fn deal(board: &Board, number: u64) -> Deal {
    let mut deal = Deal::new(board.tiles());
    deal.shuffle(&mut stream(number, Purpose::Chance));
    deal
}

/// Plays at random, and holds every claim about a move against the solver. Gives how many moves were
/// said to be lost.
fn assert_sound(board: &Board, number: u64) -> usize {
    let (deal, mut solver) = (deal(board, number), Solver::new(board));
    let (mut heap, mut made) = (Heap::new(board, &deal.by_slot()), Vec::new());
    let (mut relaxed, mut moves) = (Relaxed::new(HolderMap::new(board)), Moves::default());
    let (mut luck, mut lost) = (stream(number, Purpose::Seat(0)), 0);
    loop {
        let mut is_alive = |more: &[_]| {
            solver.solve_after(&deal, &[&made, more].concat(), 1_000_000) == Solvability::Solvable
        };
        let sight = Sight::of(heap.clone());
        let mut pairs = moves.list_all(&sight);
        assert!(pairs.iter().all(|&harmless| is_alive(&[harmless]) == is_alive(&[])));
        let (seeing, blind) =
            (relaxed.play(&heap, moves.pairs()), relaxed.play(sight.heap(), moves.pairs()));
        assert!(seeing.before() || !is_alive(&[]));
        for (index, risky) in moves.all().iter().enumerate() {
            assert!(seeing.after(index) || !is_alive(&[risky.pair]));
            assert!(blind.after(index) || !seeing.after(index));
            lost += usize::from(blind.before() && !blind.after(index));
        }
        pairs.extend(moves.all().iter().map(|risky| risky.pair));
        let Some(&pair) = pairs.get(luck.below(pairs.len())) else { return lost };
        heap.take(pair);
        made.push(pair);
    }
}

/// The most of `worlds`, which all look alike, that one fair player can clear.
fn most_cleared(plain: &Plain, left: &[usize], worlds: &[&Vec<TileKind>]) -> usize {
    let free = left.iter().copied().filter(|&slot| plain.is_free(slot, left)).collect_vec();
    let pairs = free.into_iter().tuple_combinations();
    let after = |(a, b)| {
        let rest = left.iter().copied().filter(|&slot| slot != a && slot != b).collect_vec();
        let visible = rest.iter().filter(|&&slot| !plain.is_covered(slot, &rest)).collect_vec();
        let look = |world: &&Vec<TileKind>| visible.iter().map(|&&slot| world[slot]).collect_vec();
        let alike = worlds.iter().copied().into_group_map_by(look);
        alike.values().map(|worlds| most_cleared(plain, &rest, worlds)).sum()
    };
    let legal = pairs.filter(|&(a, b): &(usize, usize)| worlds[0][a] == worlds[0][b]);
    legal.map(after).max().unwrap_or(if left.is_empty() { worlds.len() } else { 0 })
}

#[test]
fn expectimax_clears_as_many_worlds_as_the_best_of_all_fair_players() {
    let rows = [(0, 0, 0, 4), (0, 2, 0, 3), (0, 4, 0, 2), (1, 0, 1, 2), (1, 2, 0, 2), (2, 2, 0, 1)];
    let row = |(layer, y, x, count)| (0..count).map(move |at| Position { layer, y, x: x + 2 * at });
    let board =
        Board::new(Layout::fitting(rows.into_iter().flat_map(row), Cover::NextLayer).unwrap());
    let (plain, all) = (plain(&board.layout), Vec::from_iter(0..board.tiles()));
    let covered = all.iter().copied().filter(|&slot| plain.is_covered(slot, &all)).collect_vec();
    let (mut expectimax, mut in_doubt) = (Expectimax::default(), 0);
    for number in 0..40 {
        let kinds = deal(&board, number).by_slot();
        let hidden = covered.iter().map(|&slot| kinds[slot]);
        let lay = |order: Vec<TileKind>| {
            let mut world = kinds.clone();
            covered.iter().zip(order).for_each(|(&slot, kind)| world[slot] = kind);
            world
        };
        let worlds = hidden.permutations(covered.len()).unique().map(lay).collect_vec();
        let expected = most_cleared(&plain, &all, &worlds.iter().collect_vec());
        let best = expectimax.best(&Sight::of(Heap::new(&board, &kinds)));
        let (wins, orders) =
            (best.map_or(0, |best| best.1), (1..=covered.len()).product::<usize>());
        assert_eq!(wins as usize * worlds.len(), expected * orders);
        in_doubt += usize::from(0 < expected && expected < worlds.len());
    }
    assert!(in_doubt > 10);
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn no_harmless_move_loses_and_no_lost_move_wins(layout in layouts(10, 120), number in 0..1000u64) {
        assert_sound(&Board::new(layout), number);
    }
}

#[test]
fn some_moves_on_the_turtle_are_seen_to_be_lost() {
    let board = Board::new(Layout::named("turtle"));
    assert!((0..20).map(|number| assert_sound(&board, number)).sum::<usize>() > 0);
}

#[test]
fn in_a_turn_of_guesses_every_covered_slot_meets_every_unseen_tile() {
    let board = Board::new(Layout::named("turtle"));
    let kinds = deal(&board, 0).by_slot();
    let mut guesser = Guesser::new(&Sight::of(Heap::new(&board, &kinds)));
    let covered = board.slots().filter(|&slot| board.blockers[slot].is_covered()).collect_vec();
    let unseen = covered.iter().map(|&slot| kinds[usize::from(slot)]).sorted().collect_vec();
    let mut luck = stream(0, Purpose::Seat(0));
    let turn = (0..covered.len()).map(|at| guesser.turn(at, &mut luck).kinds.clone()).collect_vec();
    for slot in covered {
        assert_eq!(turn.iter().map(|world| world[slot]).sorted().collect_vec(), unseen);
    }
}
