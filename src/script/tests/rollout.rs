//! `mcts` with an author's strategy to play by.

use super::{assert_explained, tabletop};
use crate::game::Monitor;
use crate::random::Trial;
use crate::tabletop::agent::{Mcts, Seat};
use crate::tabletop::{Halt, Referee};

const GAMES: u64 = 60;

/// By seat, the mean scores of searchers that play by the strategy `own`, or by none.
fn scores(turn: &str, own: &str, rollouts: [Option<usize>; 2]) -> Result<[f64; 2], String> {
    let script = format!(
        "return {{ players = 2,\nturn = function(s) {turn} end,\nstrategies = {{ own = function(options, seen) {own} end }} }}"
    );
    let game = tabletop(&script, vec![("own".to_owned(), Vec::new())]);
    let seats = rollouts.map(|rollout| Seat::of(Mcts { playouts: 100, rollout }));
    let mut referee = Referee::new(&game, &seats, Monitor::NONE).unwrap();
    let mut totals = [0.0; 2];
    for number in 0..GAMES {
        match referee.play(Trial { seed: 0, number }, &mut ()) {
            Ok(record) => totals = [0, 1].map(|seat| totals[seat] + record.scores[seat]),
            Err(Halt::Failed(problem)) => return Err(problem.render(false)),
            Err(halt) => panic!("{halt:?}"),
        }
    }
    Ok(totals.map(|total| total / GAMES as f64))
}

fn score(turn: &str, own: &str) -> f64 {
    scores(turn, own, [Some(0), None]).unwrap()[0]
}

/// The lock opens only to twelve right choices, which the strategy knows, but it does not try the lock.
#[test]
fn a_mistake_of_the_strategy_is_put_right_by_its_own_playouts() {
    let lock = "if choose(1, { 'leave', 'try' }) == 'leave' then return { 0.5, 0 } end
        for _ = 1, 12 do if choose(1, { 1, 2, 3 }) > 1 then return { 0, 0 } end end
        return { 1, 0 }";
    assert_eq!(score(lock, "return options[1]"), 1.0);
    assert_eq!(scores(lock, "return options[1]", [None, None]).unwrap()[0], 0.5);
}

/// Each option has noise of its own, so one of the twenty that are a little worse nearly always leads.
#[test]
fn noise_is_no_reason_to_leave_the_strategy() {
    let noisy = "local options, luck = {}, {}
        for option = 1, 21 do options[option] = option end
        local taken = choose(1, options)
        for option in options do luck[option] = roll(100) end
        return { luck[taken] + (if taken == 1 then 1 else 0), if taken == 1 then 1 else 0 }";
    assert!(scores(noisy, "return 1", [Some(0), None]).unwrap()[1] > 0.9);
}

/// If the strategy's dice were taken for the game's, the trail would give the second choice another die.
#[test]
fn the_dice_of_a_strategy_are_no_part_of_the_game() {
    let echo = "choose(1, { 1, 2 }) local die = roll(3)
        return { if choose(1, { 1, 2, 3 }) == die then 1 else 0, 0 }";
    assert_eq!(score(echo, "return options[roll(#options)]"), 1.0);
}

/// The strategy would also fail in seat 2's own search, if it were left in the simulator that they share.
#[test]
fn a_strategy_that_fails_in_another_seat_leaves_that_seat_to_chance() {
    let roles = "local first = choose(1, { 0, 1 }, { role = 'first' })
        local second = choose(2, { 0, 1 })
        choose(2, { 0, 1 })
        return { first, second }";
    let own = "return if seen.role == 'first' then 0 else 1";
    assert_eq!(scores(roles, own, [Some(0), None]), Ok([1.0, 1.0]));
}

#[test]
fn a_strategy_that_fails_in_its_own_seat_is_reported() {
    let turn = "if choose(1, { 1, 2 }, {}) == 2 then choose(1, { 1, 2 }) end return { 0, 0 }";
    let result = scores(turn, "return seen.best or 1", [Some(0), None]);
    assert_explained(result.map(|scores| scores[0]), "g:3", "imagined");
}

#[test]
fn with_no_guess_that_fits_the_strategy_is_followed() {
    let hashed = "announce(`#{roll(1e9, {}) * 7919 % 1000000007}x`)
        return { choose(1, { 1, 2, 3, 4 }), 0 }";
    let game = format!(
        "return {{ players = 2, turn = function() {hashed} end, strategies = {{ own = function() return 2 end }} }}"
    );
    let game = tabletop(&game, vec![("own".to_owned(), Vec::new())]);
    let seats = [Some(0), None].map(|rollout| Seat::of(Mcts { playouts: 10, rollout }));
    let mut referee = Referee::new(&game, &seats, Monitor::NONE).unwrap();
    let record = referee.play(Trial { seed: 0, number: 0 }, &mut ()).unwrap();
    assert_eq!((record.scores[0], record.blind_moves), (2.0, 0));
}
