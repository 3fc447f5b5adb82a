use std::ops::Range;
use std::sync::Arc;

use proptest::prelude::*;

use super::batch::MIN_TRIALS;
use super::formula::Formula;
use super::random::Random;
use super::tabled::{Rounded, Tabled};
use super::tables::Chooser;
use super::*;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::Deal;
use crate::builtin::shanghai::dealer::Dealer;
use crate::builtin::shanghai::layout::{BUILT_IN_NAMES, Cover, Layout, Position};
use crate::builtin::shanghai::policy::{Feature, Weights, scored};
use crate::builtin::shanghai::policy::{Policy, Scoring};
use crate::builtin::shanghai::tests::{layouts, playout, stream};
use crate::cpu::{Portable, with_isa};
use crate::random::Purpose;

const TRIALS: Range<u64> = 5..5 + MIN_TRIALS;

fn formula(text: &str) -> Policy {
    Policy::Scoring(Scoring::Formula(scored(text)))
}

fn weights([centre, overlap, length, height]: [f64; 4]) -> Weights {
    use Feature::{Centre, Height, Length, Overlap};
    Weights::listed(&[(Centre, centre), (Overlap, overlap), (Length, length), (Height, height)])
}

fn outcomes(board: &Board, dealer: &Dealer, play: impl FnOnce(Batch<'_>)) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let finish = &mut |outcome| outcomes.push(outcome);
    play(Batch { board, dealer, seed: 1, trials: TRIALS, finish });
    outcomes.sort_by_key(|outcome| outcome.trial);
    outcomes
}

#[track_caller]
fn assert_same_games(board: &Arc<Board>, dealer: Dealer, policy: Policy) {
    let (playout, mut expected) = (playout(board, dealer, policy), Vec::new());
    playout.play(1, TRIALS, |record, _| {
        expected.push(Outcome {
            trial: record.trial.number,
            pairs: record.moves.len() as u32,
            opening_pairs: record.opening_pairs,
            undefined_scores: record.undefined_scores,
        });
    });
    expected.sort_by_key(|outcome| outcome.trial);
    let play = |batch: Batch<'_>| assert!(batch.play(&playout.policy));
    assert_eq!(outcomes(board, &playout.dealer, play), expected);
}

const FORMULAS: [&str; 8] = [
    "noise + 0.3*centre + 0.2*overlap*length + min(length, 0.5)/10",
    "sqrt(blocks)*height + 3*noise - if(x > y, root_blocks, 1/length)",
    "noise*(1 + centre) - overlap*length",
    "height - length",
    "noise + 1/height + ln(move - 3)",
    "noise + free*visible - gone^2 + safe*beside + frees*reveals",
    "noise + frees_free_mate*frees_visible_mate + frees_safe - kind_blocks*kind_height/kind_length",
    "noise*expert",
];

fn assert_same_games_by_every_policy(layout: Layout, of_place: [f64; 4]) {
    let board = Arc::new(Board::new(layout));
    let weighted = Policy::Scoring(Scoring::Weighted(weights(of_place)));
    for policy in [Policy::Random, weighted].into_iter().chain(FORMULAS.map(formula)) {
        assert_same_games(&board, Dealer::uniform(), policy);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn the_games_are_those_played_by_turns(layout in layouts(16, 250), of_place in prop::array::uniform4(-1.0..2.0)) {
        assert_same_games_by_every_policy(layout, of_place);
    }

    #[test]
    fn so_are_those_of_a_given_deal(layout in layouts(16, 250), last in 0..64_u8) {
        let board = Arc::new(Board::new(layout));
        let mut deal = Deal::new(board.tiles());
        deal.shuffle(&mut stream(0, Purpose::Chance));
        let kinds = deal.by_slot().into_iter().map(|kind| (kind + last) % board.kinds() as u8);
        assert_same_games(&board, Dealer::of(kinds.collect()), Policy::Random);
    }
}

fn rows(count: i32, length: i32) -> Layout {
    let position = |slot| Position { layer: 0, y: slot / length * 2, x: slot % length * 2 };
    Layout::fitting((0..count * length).map(position), Cover::NextLayer).unwrap()
}

#[test]
fn so_are_those_of_the_built_in_layouts_and_of_the_extreme_ones() {
    let extremes = [rows(1, 2), rows(252, 1), rows(250, 1), rows(7, 36)];
    for layout in BUILT_IN_NAMES.map(Layout::named).into_iter().chain(extremes) {
        if Board::new(layout.clone()).kinds() < KINDS {
            assert_same_games_by_every_policy(layout, [900.0, -900.0, 900.0, 0.1]);
        }
    }
}

#[test]
fn every_instruction_set_plays_the_same_games() {
    fn assert_same<C: Chooser>(board: &Board, chooser: impl Fn() -> C) {
        let dealer = &Dealer::uniform();
        assert_eq!(
            outcomes(board, dealer, |batch| with_isa!(|isa| batch.run(isa, chooser()))),
            outcomes(board, dealer, |batch| batch.run(Portable, chooser())),
        );
    }
    let board = &Board::new(Layout::named("turtle"));
    assert_same(board, || Random);
    assert_same(board, || Tabled::of_weights(&weights([0.3; 4]), board).unwrap());
    assert_same(board, || Formula::new(&scored(FORMULAS[2]), board).unwrap());
}

#[test]
fn a_close_call_is_left_to_the_formula() {
    let (board, dealer) = (&Board::new(Layout::named("turtle")), &Dealer::uniform());
    let played = |rounded: Rounded| outcomes(board, dealer, |batch| batch.run(Portable, rounded));
    let rounded = |text| Rounded::new(&scored(text), board).unwrap();
    // This table is wrong by less than 1 in a tile, which a lead of 4 allows for.
    let mut rough = rounded("noise + length^2 + overlap*overlap");
    rough.exact = rounded("noise + length^2 + overlap*overlap/9").exact;
    rough.safe_lead = 4 << 48;
    assert_eq!(played(rough), played(rounded("noise + length^2 + overlap*overlap/9")));
}

#[test]
fn no_table_is_made_where_it_could_differ() {
    let board = Board::new(Layout::named("turtle"));
    let refused = [
        "height^2",
        "noise*height",
        "noise + noise*length",
        "height^2 - noise",
        "noise + 1/height",
        "noise + frees^2",
        "move + height^2",
        "noise + 1e15*length - 1e15*length",
        "min(noise + height, 2)",
    ];
    for text in refused {
        assert!(Rounded::new(&scored(text), &board).is_none(), "{text}");
    }
    assert!(Tabled::of_weights(&weights([1e6, 0.0, 0.0, 0.0]), &board).is_none());
    assert!(Tabled::of_weights(&Weights::expert(), &board).is_none());
}

#[test]
fn what_does_not_fit_is_left_unplayed() {
    for (layout, policy) in [
        (rows(127, 2), Policy::Random),
        (rows(1, 200), formula("noise*x")),
        (rows(8, 8), formula("noise*distance")),
    ] {
        let play = |batch: Batch<'_>| assert!(!batch.play(&policy));
        assert_eq!(outcomes(&Board::new(layout), &Dealer::uniform(), play), []);
    }
}
