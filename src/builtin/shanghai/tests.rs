use std::sync::Arc;

use proptest::prelude::*;

use super::board::Board;
use super::deal::{Deal, TileKind};
use super::dealer::Dealer;
use super::fair::Expectimax;
use super::layout::{BUILT_IN_NAMES, Cover, Layout, Position};
use super::learned::Network;
use super::playout::{Detail, Playout};
use super::policy::plain::{PlainFormula, scored};
use super::policy::{
    Feature, GamesOf, Learned, Lookahead, PairChooser, Policy, QuickGames, Scoring, Weighted,
    Weights,
};
use super::reference::{self, Plain};
use super::seen::Seen;
use super::tableau::Tableau;
use super::view::View;
use crate::random::{Purpose, Stream, Trial};

pub fn stream(number: u64, purpose: Purpose) -> Stream {
    Trial { seed: 1, number }.stream(purpose)
}

pub fn dealt(board: &Board, number: u64) -> Tableau<'_> {
    Tableau::new(board, Dealer::uniform().deal(board, Trial { seed: 1, number }))
}

pub fn plain(layout: &Layout) -> Plain {
    let spots = |positions: &[Position]| {
        positions.iter().map(|position| (position.x, position.y, position.layer)).collect()
    };
    Plain {
        spots: spots(layout.positions()),
        centre: spots(layout.centre()),
        covers_across_gaps: layout.cover == Cover::AnyLayer,
    }
}

pub fn playout(board: &Arc<Board>, dealer: Dealer, policy: Policy) -> Playout {
    Playout {
        score: None,
        board: board.clone(),
        dealer,
        policy,
        reshuffles: 0,
        under_top: None,
        tracked: Vec::new(),
        tracks_blunder: false,
    }
}

/// The moves of the first `trials` games.
pub fn games(
    board: &Arc<Board>,
    dealer: Dealer,
    policy: Policy,
    trials: u64,
) -> Vec<Vec<[usize; 2]>> {
    let mut games = vec![Vec::new(); trials as usize];
    playout(board, dealer, policy).play(1, 0..trials, Detail::Moves, &mut |record| {
        games[record.trial.number as usize] =
            record.moves.iter().map(|pair| pair.map(usize::from)).collect()
    });
    games
}

fn weighted([centre, overlap, length]: [f64; 3]) -> Policy {
    Policy::Scoring(Scoring::Weighted(Weights::listed(&[
        (Feature::Centre, centre),
        (Feature::Overlap, overlap),
        (Feature::Length, length),
    ])))
}

fn assert_same_games(layout: Layout, weights: [f64; 3], trials: u64) {
    let (plain, board) = (plain(&layout), Arc::new(Board::new(layout)));
    for (policy, weights) in [(Policy::Random, None), (weighted(weights), Some(weights))] {
        let deal = |number| reference::deal(board.tiles(), &mut stream(number, Purpose::Chance));
        let expected: Vec<_> = (0..trials)
            .map(|number| plain.play(&deal(number), weights, &mut stream(number, Purpose::Seat(0))))
            .collect();
        assert_eq!(games(&board, Dealer::uniform(), policy, trials), expected);
    }
}

/// Heaps with half-tile offsets, overhangs and gaps.
pub fn layouts(width: i32, tiles: usize) -> impl Strategy<Value = Layout> {
    let position =
        (0..4, 0..width / 2, 0..width).prop_map(|(layer, y, x)| Position { layer, y, x });
    let cover = prop::sample::select(&[Cover::NextLayer, Cover::AnyLayer][..]);
    (prop::collection::vec(position, 2..tiles), cover)
        .prop_filter_map("no tiles", |(positions, cover)| Layout::fitting(positions, cover))
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn the_engine_plays_the_games_of_the_reference(layout in layouts(16, 300), weights in [-1.0..2.0, -1.0..2.0, -1.0..2.0]) {
        assert_same_games(layout, weights, 6);
    }
}

#[test]
fn the_engine_plays_the_games_of_the_reference_on_every_built_in_layout() {
    for name in BUILT_IN_NAMES {
        assert_same_games(Layout::named(name), [0.6, 0.4, 0.2], 5);
        assert_same_games(Layout::named(name), [1e6, -1e6, 1e6], 1);
    }
}

/// Plays some moves, and then asks for the next on the tableau as it is and with its hidden tiles shuffled.
fn assert_no_peeking(board: &Board, player: &mut dyn PairChooser, number: u64) {
    let mut tableau = dealt(board, number);
    let mut moves = Vec::new();
    while View::of(&tableau).pair_count() > 0 {
        let seed = number + moves.len() as u64;
        let is_hidden =
            |&slot: &u16| !tableau.blockers(slot).is_visible() && !tableau.blockers(slot).is_gone();
        let hidden = Vec::from_iter(board.slots().filter(is_hidden).map(usize::from));
        let mut kinds = tableau.deal().by_slot();
        let mut shuffled = Vec::from_iter(hidden.iter().map(|&slot| kinds[slot]));
        stream(seed, Purpose::Aside(5)).shuffle(&mut shuffled);
        hidden.iter().zip(shuffled).for_each(|(&slot, kind)| kinds[slot] = kind);
        let mut deal = Deal::new(board.tiles());
        deal.place(&kinds);
        let mut other = Tableau::new(board, deal);
        assert!(moves.iter().all(|&pair| other.try_take(pair)));

        let [ours, theirs] = [&tableau, &other]
            .map(|tableau| player.choose(View::of(tableau), &mut stream(seed, Purpose::Seat(0))));
        assert!(ours == theirs && tableau.try_take(ours));
        moves.push(ours);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn moving_hidden_tiles_never_changes_a_move(layout in layouts(14, 200), weights in prop::collection::vec(-2.0..2.0, 19), number in 0..1000u64) {
        let board = Board::new(layout);
        let weights = Weights::new(|feature| weights[feature as usize]);
        assert_no_peeking(&board, &mut *Weighted::new(&board, &weights), number);
        assert_no_peeking(&board, &mut Lookahead::new(QuickGames::new(&board, &weights), 3), number);
        assert_no_peeking(&board, &mut Lookahead::new(GamesOf::new(&board, &Scoring::Weighted(weights)), 1), number);
        let terms = "noise + expert/999 + (move + x + y + distance)/9 + same_row + pairs_after - mates_buried + harmless - doomed + learned";
        assert_no_peeking(&board, &mut PlainFormula::new(&scored(terms)), number);
        for worlds in [0, 2] {
            assert_no_peeking(&board, &mut Learned::new(&board, &Network::preset(), worlds), number);
        }
    }

    #[test]
    fn nor_does_it_change_a_perfect_move(layout in layouts(8, 15), number in 0..1000u64) {
        assert_no_peeking(&Board::new(layout), &mut Expectimax::default(), number);
    }
}

#[test]
fn the_turtle_has_its_known_shape() {
    let board = Board::new(Layout::named("turtle"));
    assert_eq!((board.tiles(), board.open.len()), (144, 35));
    assert_eq!(plain(&board.layout).centre, [(0, 7, 0), (26, 7, 0), (28, 7, 0), (13, 7, 4)]);
}

#[test]
fn renaming_the_kinds_changes_no_clear_rate() {
    let board = Arc::new(Board::new(Layout::named("turtle")));
    let clears = |games: Vec<Vec<_>>| games.iter().filter(|moves| moves.len() == 72).count() as f64;
    for number in 0..10 {
        let (mut deal, mut names) = (Deal::new(144), Vec::from_iter(0..36));
        deal.shuffle(&mut stream(number, Purpose::Chance));
        stream(number, Purpose::Seat(9)).shuffle(&mut names);
        let renamed: Vec<TileKind> =
            deal.by_slot().iter().map(|&kind| names[usize::from(kind)]).collect();
        let play = |policy: fn() -> Policy, trials| {
            [deal.by_slot(), renamed.clone()]
                .map(|kinds| games(&board, Dealer::of(kinds), policy(), trials))
        };

        let [before, after] = play(|| weighted([0.3; 3]), 200);
        assert_eq!(before, after);
        // Random play numbers its choices by kind, so its games change and only its rate stays.
        let [before, after] = play(|| Policy::Random, 20_000).map(clears);
        assert!((before - after).abs() <= 4.0 * (before + after).sqrt(), "{before} and {after}");
    }
}
