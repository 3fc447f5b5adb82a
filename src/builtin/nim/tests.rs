use proptest::prelude::*;

use super::pattern::Pattern;
use super::*;
use crate::duel::testing::{assert_solvers_agree, brute_force};
use crate::game::{Computation, Monitor};

fn assert_pattern_holds(takes: Takes, misere: bool, stones: u32) {
    let heap = Heap::new(stones, &takes, misere);
    let pattern = Pattern::find(&stones.into(), &takes, misere, 1_000_000, Monitor::NONE).unwrap();
    for (stones, solution) in brute_force(&heap) {
        assert_eq!(pattern.value(&stones.into()), solution.value, "{stones}");
        assert_eq!(heap.solutions()[stones as usize], solution, "{stones}");
    }
}

#[test]
fn the_primorial_rule_agrees_with_brute_force() {
    for (bound, misere) in itertools::iproduct!(0..=3, [false, true]) {
        assert_pattern_holds(Takes::FewPrimes(bound), misere, 700);
    }
}

#[test]
fn the_general_solvers_agree_too() {
    assert_solvers_agree(Heap::new(40, &Takes::Listed(vec![2, 3, 7]), true));
}

#[test]
fn a_huge_heap_has_its_winning_move() {
    let solve = |text: &str| {
        let stones = stones::read(text).unwrap().into();
        Solve { stones, takes: Takes::FewPrimes(9), misere: false, budget: 1000 }
            .compute(Monitor::NONE)
            .unwrap()
    };
    assert_eq!(solve("100!").quantity(0).unwrap().to_f64(), -1.0);
    let moves = solve("100! - 1").moves;
    assert_eq!(moves.len(), 1);
    assert_eq!((moves[0].name.as_str(), moves[0].value), ("6469693229", Some(1)));
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn a_period_agrees_with_brute_force(
        takes in prop::collection::btree_set(1..14u32, 1..5),
        misere: bool,
    ) {
        assert_pattern_holds(Takes::Listed(takes.into_iter().collect()), misere, 500);
    }
}
