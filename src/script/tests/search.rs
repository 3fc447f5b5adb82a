//! What `mcts` can work out, and what it cannot know.

use proptest::prelude::*;

use super::{estimate, play, solitaire, tabletop};
use crate::game::{Monitor, Value};
use crate::random::{Purpose, Stream, Trial};
use crate::script::argument::Argument;
use crate::tabletop::agent::{Agent, Choice, Mcts, Player, Seat, Strategy};
use crate::tabletop::{Event, Halt, Host, Key, Referee, Simulator};
use crate::testing::seeded;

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
    let steps_until = |turn: u32| {
        let last_turn = vec![("last_turn".to_owned(), Argument::Plain(Value::Number(turn.into())))];
        let script = include_str!("../../../benches/speed/long_game.luau");
        let game = tabletop(script, vec![("patient".to_owned(), last_turn)]);
        // So few playouts leave most of the cost to guessing.
        let seats = [Seat::of(Mcts { playouts: 4, rollout: None }), Seat::of(Strategy(0))];
        let mut referee = Referee::new(&game, &seats, Monitor::NONE).unwrap();
        for number in 0..4 {
            let record = referee.play(Trial { seed: 0, number }, &mut ()).unwrap();
            assert_eq!((record.turns, record.blind_moves), (turn, 0));
        }
        referee.work()
    };
    let [early, late] = [20, 200].map(|turn| steps_until(turn + 10) - steps_until(turn - 10));
    assert!(late <= 2 * early, "{early} steps about turn 20, and {late} about turn 200");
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

/// Seat 0 searches. What it sees falls by `open`, and the rest by `hidden`.
struct OneView<'a> {
    agent: Box<dyn Agent + 'a>,
    simulator: Simulator<'a>,
    streams: [Stream; 3],
    /// What seat 0 saw, each with its answer if it was a question.
    view: Vec<(Key, Option<Key>)>,
}

impl Host for OneView<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        let [open, hidden, own] = &mut self.streams;
        if event.aside.is_some() {
            return Ok(event.at_random(own));
        }
        let mut outcome = event.at_random(if event.audience.has(0) { open } else { hidden });
        if event.chooser() == Some(0) {
            let choice =
                Choice { event, denied: None, stream: own, simulator: Some(&mut self.simulator) };
            outcome = self.agent.choose(choice)?.unwrap().option;
            self.view.push((event.question(), Some(event.key(outcome))));
        } else if event.audience.has(0) {
            self.view.push((event.category().then(event.seen_by(0, outcome)), None));
        }
        if event.audience.has(0) {
            self.agent.observe(event, outcome);
        }
        Ok(outcome)
    }
}

fn view_of(rollout: Option<usize>, open: u64, hidden: u64) -> Vec<(Key, Option<Key>)> {
    let game = tabletop(SECRETS, vec![("hunch".to_owned(), Vec::new())]);
    let (player, mut engine) = (Mcts { playouts: 30, rollout }, game.rulebook.engine().unwrap());
    engine.seat(&[player.needs().strategy, None]).unwrap();
    let stream = |number, aside| Trial { seed: 0, number }.stream(Purpose::Aside(aside));
    let mut host = OneView {
        agent: player.agent(0, 2),
        simulator: game.simulator(Monitor::NONE).unwrap(),
        streams: [stream(open, 0), stream(hidden, 1), stream(open, 2)],
        view: Vec::new(),
    };
    engine.set_up(&mut host).unwrap();
    while engine.turn(&mut host).unwrap().is_none() {}
    host.view
}

/// Secret cards, dice and choices decide the score, and the order of the options. Even the number
/// of events is secret.
const SECRETS: &str = "return { players = 2,
    setup = function() local deck = { 1, 2, 3, 4, 5, 6 } return { own = draw(deck, 1), other = draw(deck, 2), score = 0, round = 0 } end,
    turn = function(s)
        local secret = choose_secretly(2, { 0, 1 }) + s.other
        for _ = 1, roll(3, {}) do secret += roll(2, 2) end
        local guess = choose(1, secret % 2 == 0 and { 0, 1, 2 } or { 2, 1, 0 }, s.own)
        s.score += secret % 3 == guess and 1 or 0
        s.round += 1
        announce(s.round < 4 or s.other > 3)
        return s.round == 6 and { s.score, -s.score }
    end,
    strategies = { hunch = function(options, own) return ((own or 0) + roll(2)) % #options end } }";

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn what_a_seat_cannot_know_never_changes_its_move(open in 0..1000u64, one in 0..1000u64, other in 0..1000u64, rollout in proptest::option::of(Just(0))) {
        let views = view_of(rollout, open, one).into_iter().zip(view_of(rollout, open, other));
        let alike = Vec::from_iter(views.take_while(|(one, other)| one.0 == other.0));
        prop_assert!(alike.iter().filter(|(one, _)| one.1.is_some()).count() >= 4);
        prop_assert!(alike.iter().all(|(one, other)| one.1 == other.1));
    }
}
