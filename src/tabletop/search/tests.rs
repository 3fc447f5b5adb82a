//! The search on tiny games whose best options are known.

use itertools::Itertools;

use super::guide::{Evaluation, Prior, Rollout};
use super::{Search, Secrets, ToTheEnd, Uniform};
use crate::game::Monitor;
use crate::random::Stream;
use crate::tabletop::belief::Particle;
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::{Audience, Event};
use crate::tabletop::key::Key;
use crate::tabletop::testing::{Turn, choice, stream, toy};

/// By option, the visits at the first event of a game for two, which is seat 0's choice of three.
fn visits(turn: Turn, mut search: Search<'_>) -> Option<Vec<usize>> {
    let mut simulator = toy(2, turn).simulator(Monitor::NONE).unwrap();
    choice(3, |choice, keys| {
        let follower = Secrets::none(2).into();
        let start =
            [Particle { snapshot: None, turns: 0, trail: Vec::new(), follower, weight: 1.0 }];
        let found = search.run(choice, keys, &start, &mut simulator, &mut stream(1)).unwrap()?;
        let count = |key: &Key| found.iter().find(|visits| visits.option == *key).unwrap().count();
        Some(keys.iter().map(count).collect())
    })
}

fn unguided(turn: Turn, playouts: u32) -> Option<Vec<usize>> {
    visits(
        turn,
        Search { playouts, prior: &mut Uniform, evaluation: &mut ToTheEnd, rollout: &mut Uniform },
    )
}

fn favourite(visits: Option<Vec<usize>>) -> usize {
    visits.unwrap().into_iter().position_max().unwrap()
}

#[test]
fn every_playout_is_a_visit_and_the_best_bet_gets_most() {
    let bets: Turn = |_, dealer| {
        let odds = [0.3, 0.7, 0.5][dealer.choose(0, 3)?];
        Ok(Some(vec![dealer.chance(odds, Audience::EVERYONE)?.into(), 0.0]))
    };
    let found = unguided(bets, 1000);
    assert_eq!(found.iter().flatten().sum::<usize>(), 1000);
    assert_eq!(favourite(found), 1);
}

/// Option 0 wins against three replies of four, and loses to the fourth. Option 2 draws.
#[test]
fn the_opponent_plays_for_its_own_score() {
    let trap: Turn = |_, dealer| {
        let score = match (dealer.choose(0, 3)?, dealer.choose(1, 4)?) {
            (0, 0..3) => 1.0,
            (2, _) => 0.5,
            _ => 0.0,
        };
        Ok(Some(vec![score, 1.0 - score]))
    };
    assert_eq!(favourite(unguided(trap, 2000)), 2);
}

/// Option 0 leads to a guess at a hidden coin, which is worth a half to a player who cannot peek.
#[test]
fn no_imagined_player_acts_on_a_secret() {
    let guess: Turn = |_, dealer| {
        let score = match dealer.choose(0, 3)? {
            0 => f64::from(dealer.roll(2, Audience::NOBODY)? == dealer.choose(0, 2)?),
            1 => 0.7,
            _ => 0.0,
        };
        Ok(Some(vec![score, 0.0]))
    };
    assert_eq!(favourite(unguided(guess, 2000)), 1);
}

#[test]
fn a_prior_steers_the_search_among_equal_options() {
    struct LikesTheLast;
    impl Prior for LikesTheLast {
        fn weigh(&mut self, _: &Event<'_>, _: &[Key], weights: &mut [f64]) {
            weights[2] = 4.0;
        }
    }
    let level: Turn = |_, dealer| dealer.choose(0, 3).map(|_| Some(vec![1.0, 1.0]));
    assert_eq!(unguided(level, 90).unwrap(), [30, 30, 30]);
    let prior = &mut LikesTheLast;
    let search = Search { playouts: 90, prior, evaluation: &mut ToTheEnd, rollout: &mut Uniform };
    assert!(visits(level, search).unwrap()[2] > 70);
}

/// The game never ends, and its state is the first option taken.
#[test]
fn an_evaluation_stands_in_for_an_ending() {
    struct LikesOne;
    impl Evaluation for LikesOne {
        fn evaluate(&mut self, engine: &mut dyn Engine) -> Result<Option<&[f64]>, Halt> {
            let is_one = engine.save()?.downcast_ref::<Vec<usize>>().unwrap()[0] == 1;
            Ok(Some(if is_one { &[1.0, 0.0] } else { &[0.0, 1.0] }))
        }
    }
    let endless: Turn = |state, dealer| {
        state.push(dealer.choose(0, 3)?);
        Ok(None)
    };
    assert_eq!(unguided(endless, 100), None);
    let evaluation = &mut LikesOne;
    let search = Search { playouts: 100, prior: &mut Uniform, evaluation, rollout: &mut Uniform };
    assert_eq!(favourite(visits(endless, search)), 1);
}

/// Option 0 pays only if twenty further choices are all right, which random rollouts never find.
#[test]
fn a_rollout_policy_finds_what_random_play_cannot() {
    struct TakesTheFirst;
    impl Rollout for TakesTheFirst {
        fn choose(&mut self, _: &Event<'_>, _: &mut Stream) -> usize {
            0
        }
    }
    let lock: Turn = |_, dealer| {
        let first = dealer.choose(0, 3)?;
        let wrong = (0..20).map(|_| dealer.choose(0, 2)).sum::<Result<usize, _>>()?;
        Ok(Some(vec![[f64::from(wrong == 0), 0.2, 0.0][first], 0.0]))
    };
    assert_eq!(favourite(unguided(lock, 100)), 1);
    let rollout = &mut TakesTheFirst;
    let search = Search { playouts: 100, prior: &mut Uniform, evaluation: &mut ToTheEnd, rollout };
    assert_eq!(favourite(visits(lock, search)), 0);
}
