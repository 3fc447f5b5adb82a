//! No player's move depends on what its seat cannot know.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;

use super::{tabletop, trained};
use crate::game::Monitor;
use crate::random::{Purpose, Stream, Trial};
use crate::tabletop::agent::{Agent, Choice, Learned, Master, Mcts, Player};
use crate::tabletop::learning::Model;
use crate::tabletop::{Event, Halt, Host, Key, Simulator};
use crate::testing::seeded;

/// Seat 0 thinks. What it sees falls by `open`, and the rest by `hidden`.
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
                Choice { event, denied: &[], stream: own, simulator: Some(&mut self.simulator) };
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

fn view_of(player: &dyn Player, open: u64, hidden: u64) -> Vec<(Key, Option<Key>)> {
    let game = tabletop(SECRETS, vec![("hunch".to_owned(), Vec::new())]);
    let mut engine = game.rulebook.engine().unwrap();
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

static MODEL: LazyLock<Arc<Model>> =
    LazyLock::new(|| trained(&tabletop(SECRETS, Vec::new()), 0.02));

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_a_seat_cannot_know_never_changes_its_move(open in 0..1000u64, one in 0..1000u64, other in 0..1000u64, kind in 0..4) {
        let player: Box<dyn Player> = match kind {
            0 => Box::new(Mcts { playouts: 30, rollout: None }),
            1 => Box::new(Mcts { playouts: 30, rollout: Some(0) }),
            2 => Box::new(Learned(MODEL.clone())),
            _ => Box::new(Master { model: MODEL.clone(), playouts: Some(30) }),
        };
        let views = view_of(&*player, open, one).into_iter().zip(view_of(&*player, open, other));
        let alike = Vec::from_iter(views.take_while(|(one, other)| one.0 == other.0));
        prop_assert!(alike.iter().filter(|(one, _)| one.1.is_some()).count() >= 4);
        prop_assert!(alike.iter().all(|(one, other)| one.1 == other.1));
    }
}
