use itertools::iproduct;
use proptest::prelude::*;

use super::*;
use crate::cpu::{Isa, Portable, ones, with_isa};
use crate::random::{Purpose, Trial};

/// Walks out from the square in each direction.
pub fn plain_flips(board: Board, square: usize) -> u64 {
    let mut flips = 0;
    for (dx, dy) in iproduct!(-1..=1, -1..=1).filter(|&step| step != (0, 0)) {
        let places = (1..)
            .map(|distance| (square as i32 % 8 + distance * dx, square as i32 / 8 + distance * dy));
        let ray: Vec<u64> = places
            .take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y))
            .map(|(x, y)| 1 << (8 * y + x))
            .collect();
        let run = ray.iter().take_while(|&bit| board.theirs & bit != 0).count();
        if ray.get(run).is_some_and(|bit| board.mine & bit != 0) {
            flips |= ray[..run].iter().sum::<u64>();
        }
    }
    flips
}

/// The positions of a random game, passes included.
pub fn random_game(number: u64) -> Vec<Board> {
    let mut stream = Trial { seed: 3, number }.stream(Purpose::Chance);
    let next = |board: &Board| match ones(board.moves(Portable)).collect::<Vec<_>>() {
        moves if moves.is_empty() => {
            Some(board.passed()).filter(|board| board.moves(Portable) != 0)
        }
        moves => Some(board.after(Portable, moves[stream.below(moves.len())])),
    };
    std::iter::successors(Some(Board::OPENING), next).collect()
}

fn check(isa: impl Isa, board: Board) {
    for square in ones(board.empty()) {
        let expected = plain_flips(board, square);
        assert_eq!(board.flips(isa, square), expected);
        assert_eq!(board.moves(isa) >> square & 1 == 1, expected != 0);
    }
    assert_eq!(board.moves(isa) & !board.empty(), 0);
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn both_paths_flip_as_the_rules_say(words: [u64; 4]) {
        let filled = words[0] | words[1];
        for theirs in [words[2], words[2] | words[3]] {
            let board = Board { mine: filled & !theirs, theirs: filled & theirs };
            check(Portable, board);
            with_isa!(|isa| check(isa, board));
            let choices = |board: Board| board.moves(Portable).count_ones();
            prop_assert_eq!(choices(board.canonical()), choices(board));
        }
    }
}

#[test]
fn stable_discs_stay_to_the_end() {
    let mut found = 0;
    for game in (0..2000).map(random_game) {
        let end = game[game.len() - 1];
        for (plies_left, board) in game.iter().rev().enumerate() {
            let last = if plies_left % 2 == 0 { end } else { end.passed() };
            assert_eq!(board.their_stable() & !last.theirs, 0);
            assert_eq!(board.my_stable_edges() & !last.mine, 0);
            found += (board.their_stable() | board.my_stable_edges()).count_ones();
        }
    }
    assert!(found > 500_000);
}
