//! Exploitability, against figures that are known for poker.

use super::{tabletop, trained};
use crate::game::Monitor;
use crate::tabletop::agent::{Agent, Choice, Decision, Learned, Needs, Player};
use crate::tabletop::appraisal::exploitability;
use crate::tabletop::{Event, Halt};

const KUHN: &str = "return { players = 2, turn = function()
    local deck, ranks = { 'J', 'Q', 'K' }, { J = 1, Q = 2, K = 3 }
    local winner, stake = if ranks[draw(deck, 1)] > ranks[draw(deck, 2)] then 1 else 2, 1
    for bettor = 1, 2 do
        if choose(bettor, { 'check', 'bet' }) == 'bet' then
            if choose(3 - bettor, { 'fold', 'call' }) == 'call' then stake = 2 else winner = bettor end
            break
        end
    end
    return if winner == 1 then { stake, -stake } else { -stake, stake }
end }";

/// Gives its odds from the number of options, and the texts of all that it has seen.
#[derive(Clone)]
struct Mixer {
    odds: fn(usize, &str) -> Vec<f64>,
    seen: String,
}

impl Player for Mixer {
    fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(self.clone())
    }

    fn needs(&self) -> Needs {
        Needs { observations: true, ..Needs::default() }
    }
}

impl Agent for Mixer {
    fn choose(&mut self, _: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        Ok(None)
    }

    fn odds(&mut self, choice: &Event<'_>) -> Option<Vec<f64>> {
        Some((self.odds)(choice.len(), self.seen.trim_start()))
    }

    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.seen += &format!(" {}", event.text(outcome));
    }
}

fn evenly(options: usize, _: &str) -> Vec<f64> {
    vec![1.0 / options as f64; options]
}

#[track_caller]
fn assert_exploitability(script: &str, odds: fn(usize, &str) -> Vec<f64>, expected: f64) {
    let game = tabletop(script, Vec::new());
    let player = Mixer { odds, seen: String::new() };
    let found = exploitability(&game, &player, Monitor::NONE).unwrap().unwrap();
    assert!((found - expected).abs() < 1e-6, "{found}");
}

#[test]
fn random_poker_is_as_exploitable_as_openspiel_finds() {
    assert_exploitability(KUHN, evenly, 11.0 / 24.0);
    assert_exploitability(include_str!("../../../games/leduc.luau"), evenly, 2.373611);
}

#[test]
fn an_equilibrium_cannot_be_exploited() {
    let equilibrium = |_, seen: &str| {
        let boldness = match seen {
            "K check" | "K bet" | "K check bet" => 1.0,
            "J check" | "Q bet" | "Q check bet" => 1.0 / 3.0,
            _ => 0.0,
        };
        vec![1.0 - boldness, boldness]
    };
    assert_exploitability(KUHN, equilibrium, 0.0);
}

/// No player whose moves are certain can be exploited for less than 1/6.
#[test]
fn a_trained_player_mixes_its_moves() {
    let game = tabletop(KUHN, Vec::new());
    let found =
        exploitability(&game, &Learned(trained(&game, 0.3)), Monitor::NONE).unwrap().unwrap();
    assert!(found < 0.07, "{found}");
}

#[test]
fn a_responder_cannot_pick_among_cards_that_are_face_down() {
    let script = "return { players = 2, turn = function()
        roll(2, {})
        local cards = { {}, {} }
        return win(if choose(1, cards) == cards[1] then 1 else 2)
    end }";
    assert_exploitability(script, evenly, 0.0);
}

#[test]
fn copies_of_an_option_add_up() {
    let script = "return { players = 2, turn = function()
        return win(choose(1, { 2, 1, 2, 2 }))
    end }";
    assert_exploitability(script, evenly, 0.75 / 2.0);
}
