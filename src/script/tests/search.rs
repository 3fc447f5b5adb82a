//! What `mcts` can work out.

use super::{estimate, play, solitaire, tabletop, trained};
use crate::game::{Monitor, Value};
use crate::random::Trial;
use crate::script::argument::Argument;
use crate::tabletop::Referee;
use crate::tabletop::agent::{Master, Mcts, Seat, Strategy};

/// Each needs a different kind of deduction, which the scale of the scores must not affect.
#[test]
fn the_search_deduces() {
    for (body, least) in [
        // The second of two urns is three times as likely to have given this: 3/4.
        ("local urn = roll(2, {}) local red = chance(urn == 1 and 0.25 or 0.75) return { choose(1, { 1, 2 }) == urn and 1 or 0 }", 0.68),
        // Too rare to sample: five cards of forty, dealt unseen and then shown.
        ("local deck, hand = {}, {} for card = 1, 40 do deck[card] = { n = card } end
          for place = 1, 5 do hand[place] = draw(deck, {}) end
          tell(1, hand) local last = hand[5].n
          return { choose(1, { last, last % 40 + 1 }) == last and 1 or 0 }", 1.0),
        // No one clue says which of three digits is wrong, and two may have to change at once.
("local a, b, c = roll(9, {}), roll(9, {}), roll(9, {}) announce(`s{a + b + c}`) announce(`p{a * b * c}`)
          return { choose(1, { 0, a * b * c }) > 0 and 1 or 0 }", 1.0),
        // Only words tell of the secret.
        ("local secret = roll(5000, {}) announce(`it is {secret}`)
          return { choose(1, { 'odd', 'even' }) == (secret % 2 == 1 and 'odd' or 'even') and 1 or 0 }", 1.0),
    ] {
        for scale in [1e-9, 1e9] {
            let scaled = format!("return {{ {scale:e} * (function() {body} end)()[1] }}");
            let score = play(&solitaire(&scaled), "trials = 300\nparams.everyone = 'mcts'", b"").unwrap();
            assert!(score / scale >= least - 1e-9, "{body}: {score}");
        }
    }
}

/// The cause has a chance of 1 in 200, and the clue makes it four times as likely as not. A coin gets
/// 0.5 and the best is 0.8. `noise` hides too much for every way to be listed.
#[test]
fn a_rare_hidden_cause_is_weighed() {
    let noise = "for _ = 1, 5 do roll(100, {}) end";
    for (cause, before) in
        [("chance(0.005, {})", ""), ("roll(200, {}) == 1", ""), ("chance(0.005, {})", noise)]
    {
        let body = format!(
            "{before} local trap = {cause} if not chance(if trap then 0.99 else 0.00125) then return {{ 0 }} end
            return {{ if choose(1, {{ true, false }}) == trap then 1 else -1 }}"
        );
        let score =
            play(&solitaire(&body), "trials = 40_000\nparams.everyone = 'mcts'", b"").unwrap();
        let clues = 0.005 * 0.99 + 0.995 * 0.00125;
        assert!((score / clues + 1.0) / 2.0 > 0.7, "{body}: {score}");
    }
}

#[test]
fn a_move_with_no_playout_that_ends_is_blind() {
    for playouts in [1, 50] {
        let settings = format!(
            "trials = 2\nparams = {{ max_turns = 9, everyone = {{ kind = 'mcts', playouts = {playouts} }} }}"
        );
        assert_eq!(
            estimate(&solitaire("choose(1, { 1, 2 })"), &settings, b"", "blind_moves")
                .unwrap()
                .value,
            9.0
        );
    }
}

/// It does not see which twin the other player marks, but is shown enough to work that out.
#[test]
fn a_guess_at_a_twin_is_put_right() {
    let script = "return { players = 2, setup = function() roll(9999, {}) return { row = { {}, {}, {} }, round = 0, score = 0 } end,
        turn = function(s)
            local marked = table.find(s.row, choose(2, s.row))
            announce(marked)
            s.score += if choose(1, { 1, 2, 3 }) == marked then 1 else 0
            s.round += 1
            return s.round == 5 and { s.score, 0 }
        end }";
    assert!(play(script, "trials = 20\nparams.seat_1 = 'mcts'", b"").unwrap() > 4.8);
}

#[test]
fn a_choice_costs_no_more_late_in_a_game_than_early() {
    let script = include_str!("../../../benches/speed/long_game.luau");
    let steps_until = |player: &Seat, turn: u32| {
        let last_turn = vec![("last_turn".to_owned(), Argument::Plain(Value::Number(turn.into())))];
        let game = tabletop(script, vec![("patient".to_owned(), last_turn)]);
        let seats = [player.clone(), Seat::of(Strategy(0))];
        let mut referee = Referee::new(&game, &seats, Monitor::NONE).unwrap();
        for number in 0..4 {
            let record = referee.play(Trial { seed: 0, number }, &mut ()).unwrap();
            assert_eq!((record.turns, record.blind_moves), (turn, 0));
        }
        referee.work()
    };
    // So few playouts leave most of the cost to guessing.
    let master = Master { model: trained(&tabletop(script, Vec::new()), 0.002), playouts: Some(8) };
    for player in [Seat::of(Mcts { playouts: 4, rollout: None }), Seat::of(master)] {
        let cost = |turn: u32| steps_until(&player, turn + 10) - steps_until(&player, turn - 10);
        let [early, late] = [20, 200].map(cost);
        assert!(late <= 2 * early, "{early} steps about turn 20, and {late} about turn 200");
    }
}

/// The first card is shown only after 150 others have been drawn and shown.
#[test]
fn a_card_that_was_held_all_game_is_put_right() {
    let script =
        "return { players = 1, setup = function() return { turn = 0, held = roll(5000, {}) } end,
        turn = function(s)
            s.turn += 1
            announce(roll(30, {}))
            if s.turn < 150 then choose(1, { 1, 2 }) return nil end
            announce(s.held)
            return { if choose(1, { 0, 1, 2, 3 }) == s.held % 4 then 1 else 0 }
        end }";
    let settings = "trials = 3\nparams.everyone = { kind = 'mcts', playouts = 4 }";
    assert_eq!(play(script, settings, b""), Ok(1.0));
}
