//! What `mcts` can work out, and what it cannot know.

use std::sync::Arc;

use proptest::prelude::*;

use super::{estimate, play, solitaire};
use crate::game::Monitor;
use crate::input::Source;
use crate::random::{Purpose, Stream, Trial};
use crate::script::lease::Lease;
use crate::script::program::Program;
use crate::script::setup::Setup;
use crate::tabletop::agent::{Agent, Choice, Mcts, Player};
use crate::tabletop::{Aim, Engine, Event, Halt, Host, Key, Simulator};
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

fn view_of(script: &str, open: u64, hidden: u64) -> Vec<(Key, Option<Key>)> {
    let program = Arc::new(Program::compile(&Source::new("g", script)).unwrap());
    let setup = Setup {
        program,
        players: 2,
        params: Vec::new(),
        metrics: [].into(),
        strategies: Vec::new(),
        changed_lists: Arc::default(),
    };
    let (mut engine, spare) = (Lease::new(&setup).unwrap(), Box::new(Lease::new(&setup).unwrap()));
    let stream = |number, aside| Trial { seed: 0, number }.stream(Purpose::Aside(aside));
    let mut host = OneView {
        agent: Mcts { playouts: 30, rollout: None }.agent(0, 2),
        simulator: Simulator {
            engine: spare,
            max_turns: 100,
            aim: Aim::Score,
            monitor: Monitor::NONE,
            searches_in_turn: 0,
        },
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
    end }";

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn what_a_seat_cannot_know_never_changes_its_move(open in 0..1000u64, one in 0..1000u64, other in 0..1000u64) {
        let views = view_of(SECRETS, open, one).into_iter().zip(view_of(SECRETS, open, other));
        let alike = Vec::from_iter(views.take_while(|(one, other)| one.0 == other.0));
        prop_assert!(alike.iter().filter(|(one, _)| one.1.is_some()).count() >= 4);
        prop_assert!(alike.iter().all(|(one, other)| one.1 == other.1));
    }
}
