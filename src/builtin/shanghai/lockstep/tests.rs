use std::sync::Arc;

use proptest::prelude::*;
use strum::VariantArray;

use super::*;
use crate::builtin::shanghai::layout::{BUILT_IN_NAMES, Cover, Layout, Position};
use crate::builtin::shanghai::playout::{Detail, Playout};
use crate::builtin::shanghai::policy::plain::{PlainFormula, PlainRandom, scored};
use crate::builtin::shanghai::policy::{Feature, PairChooser, Policy, Weighted, Weights};
use crate::builtin::shanghai::seen::Seen;
use crate::builtin::shanghai::tests::{dealt, layouts, playout, stream};
use crate::builtin::shanghai::view::View;
use crate::cpu::Portable;

/// Between them they have every name. Each need of the engine is in one that has no other.
const FORMULAS: [&str; 16] = [
    "sqrt(blocks)*height + 3*noise - if(x > y, root_blocks, centre)",
    "height - length^1.5",
    "noise + 1/height + ln(move - 3)",
    "noise + free*visible - gone^2 + safe",
    "noise*overlap",
    "noise + frees*reveals - beside",
    "noise + frees_free_mate*frees_visible_mate + frees_safe",
    "noise - kind_blocks*kind_height",
    "noise*kind_length",
    "noise*expert",
    "distance/(same_row - height)",
    "noise + pairs_after",
    "noise - pairs_after",
    "noise - harmless",
    "noise + mates_buried",
    "noise + harmless - 2*doomed",
];

fn formula(text: &str) -> Policy {
    Policy::Scoring(Scoring::Formula(scored(text)))
}

fn weighted(weights: Weights) -> Policy {
    Policy::Scoring(Scoring::Weighted(weights))
}

fn plainly<'a>(board: &Board, policy: &'a Policy) -> Box<dyn PairChooser + 'a> {
    match policy {
        Policy::Scoring(Scoring::Weighted(weights)) => Weighted::new(board, weights),
        Policy::Scoring(Scoring::Formula(scored)) => Box::new(PlainFormula::new(scored)),
        _ => Box::new(PlainRandom),
    }
}

/// Plays more games than there are lanes, and checks every `step`th.
#[track_caller]
fn assert_plain_games(playout: &Playout, step: u64) {
    let (mut plain, mut checked) = (plainly(&playout.board, &playout.policy), 0);
    let trials = LANES as u64 + 8;
    playout.play(1, 0..trials, Detail::Moves, &mut |record| {
        if (trials - 1 - record.trial.number).is_multiple_of(step) {
            assert_eq!(*record, playout.play_by_turns(record.trial, &mut *plain));
            checked += 1;
        }
    });
    assert_eq!(checked, trials.div_ceil(step));
}

fn policies(weights: &[f64]) -> impl Iterator<Item = Policy> {
    let all = Weights::new(|feature| weights[feature as usize]);
    let few = Weights::new(|feature| if weights[feature as usize] > 1.4 { 0.5 } else { 0.0 });
    [Policy::Random, weighted(all), weighted(few)].into_iter().chain(FORMULAS.map(formula))
}

fn any_weights() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(-2.0..2.0, Feature::VARIANTS.len())
}

/// Rows that are laid like bricks, in which most tiles touch two at each side and lie on four.
fn bricks(columns: i32, rows: i32) -> Layout {
    let position = |(layer, y, x): (i32, i32, i32)| Position {
        layer,
        y: 2 * y + x % 2 + layer,
        x: 2 * x + layer,
    };
    let positions = itertools::iproduct!(0..2, 0..rows, 0..columns).map(position);
    Layout::fitting(positions, Cover::NextLayer).unwrap()
}

fn rows(count: i32, length: i32) -> Layout {
    let position = |slot| Position { layer: 0, y: slot / length * 2, x: slot % length * 2 };
    Layout::fitting((0..count * length).map(position), Cover::NextLayer).unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn the_games_are_those_of_a_plain_player(layout in layouts(16, 250), weights in any_weights(), reshuffles in 0..3_usize) {
        let board = Arc::new(Board::new(layout));
        for policy in policies(&weights) {
            assert_plain_games(&Playout { reshuffles, ..playout(&board, Dealer::uniform(), policy) }, 13);
        }
    }

    #[test]
    fn so_are_those_of_a_given_deal(layout in layouts(16, 250), last in 0..64_u8) {
        let board = Arc::new(Board::new(layout));
        let kinds = Dealer::uniform().deal(&board, Trial { seed: 0, number: 0 }).by_slot();
        let kinds = kinds.into_iter().map(|kind| (kind + last) % board.kinds() as u8);
        assert_plain_games(&playout(&board, Dealer::of(kinds.collect()), Policy::Random), 3);
    }

    #[test]
    fn so_are_those_that_go_on_from_a_position(layout in layouts(16, 250), weights in any_weights(), opening in 0..12) {
        let (board, trial) = (&Board::new(layout), Trial { seed: 1, number: 0 });
        let mut start = dealt(board, 0);
        let play = |tableau: &mut Tableau<'_>, player: &mut dyn PairChooser, moves| {
            let mut luck = stream(0, Purpose::Seat(0));
            for _ in 0..moves {
                if View::of(tableau).pair_count() > 0 {
                    tableau.take(player.choose(View::of(tableau), &mut luck));
                }
            }
        };
        play(&mut start, &mut PlainRandom, opening);
        for policy in policies(&weights) {
            let (mut games, mut end) = (Lockstep::new(board, scoring(&policy)), start.clone());
            games.resume(5, &start, trial.key(Purpose::Seat(0)));
            assert!(games.play().eq([5]));
            play(&mut end, &mut *plainly(board, &policy), board.tiles() as i32);
            assert!(board.slots().all(|slot| games.tables.blockers(5, slot).is_gone() == end.blockers(slot).is_gone()));
            assert_eq!(games.outcome(5).pairs, View::of(&end).pairs_taken());
        }
    }
}

fn scoring(policy: &Policy) -> Option<&Scoring> {
    if let Policy::Scoring(scoring) = policy { Some(scoring) } else { None }
}

#[test]
fn so_are_those_of_the_built_in_layouts_and_of_the_extreme_ones() {
    let extremes =
        [rows(1, 2), rows(128, 2), rows(1, 512), rows(14, 36), bricks(6, 4), bricks(16, 16)];
    let largest: Vec<f64> = (0..19).map(|index| if index % 2 == 0 { 1e4 } else { -1e4 }).collect();
    for layout in BUILT_IN_NAMES.map(Layout::named).into_iter().chain(extremes) {
        let board = Arc::new(Board::new(layout));
        for policy in policies(&largest) {
            let step = if board.tiles() > 144 { 40 } else { 7 };
            assert_plain_games(
                &Playout { reshuffles: 1, ..playout(&board, Dealer::uniform(), policy) },
                step,
            );
        }
    }
}

#[test]
fn so_are_those_that_ask_the_network() {
    let board = Arc::new(Board::new(Layout::named("bridge")));
    assert_plain_games(&playout(&board, Dealer::uniform(), formula("noise/99 + learned")), 5);
}

#[test]
fn every_instruction_set_plays_the_same_games() {
    for board in &[Layout::named("turtle"), bricks(6, 4)].map(Board::new) {
        for policy in policies(&[1.5; 19]) {
            let moves = |play: fn(&mut Lockstep<'_>) -> LaneSet| {
                let (mut games, mut moves) = (Lockstep::new(board, scoring(&policy)), Vec::new());
                for lane in 0..LANES {
                    games.deal(lane, &Dealer::uniform(), Trial { seed: 1, number: lane as u64 });
                }
                while !games.is_idle() {
                    let stopped = play(&mut games);
                    games.busy &= !stopped;
                    moves.extend(lanes(stopped).flat_map(|lane| games.moves(lane)));
                }
                moves
            };
            assert_eq!(
                moves(|games| with_isa!(|isa| games.play_with(isa))),
                moves(|games| games.play_with(Portable))
            );
        }
    }
}
