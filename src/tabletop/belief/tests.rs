//! Beliefs in tiny games, against Bayes's rule worked by hand.

use super::{Belief, Weights};
use crate::game::Monitor;
use crate::tabletop::engine::Trail;
use crate::tabletop::event::{Action, Audience};
use crate::tabletop::testing::{Numbers, Turn, choice, event, stream, toy};

const HIDDEN: Audience = Audience::NOBODY;
const OPEN: Audience = Audience::EVERYONE;

/// The score that seat 0 expects from its first option, once it has observed these outcomes. The game
/// is one turn, which ends with that choice of two. `None` if no particle fits.
fn expected(turn: Turn, observed: &[(Action<'_>, usize)], seed: u64) -> Option<f64> {
    let mut simulator = toy(1, turn).simulator(Monitor::NONE).unwrap();
    let mut belief = Belief::new(0, 1, 200);
    for &(action, outcome) in observed {
        belief.observe(&event(action, OPEN), outcome);
    }
    choice(2, |choice, _| {
        let particles = belief.update(choice, &mut simulator, &mut stream(seed)).unwrap();
        let scores = particles.iter().zip(Weights::of(particles).0).map(|(particle, weight)| {
            let mut trail = Trail::new(&particle.trail);
            particle.resume(&mut *simulator.engine, &mut trail).unwrap();
            weight * simulator.engine.turn(&mut trail).unwrap().unwrap()[0]
        });
        scores.reduce(|sum, score| sum + score)
    })
}

const RED: (Action<'_>, usize) = (Action::Chance { probability: 0.5 }, 1);

#[test]
fn few_ways_are_weighed_exactly() {
    let urns: Turn = |_, dealer| {
        let urn = dealer.roll(2, HIDDEN)?;
        dealer.chance([0.25, 0.75][urn], OPEN)?;
        dealer.choose(0, 2)?;
        Ok(Some(vec![urn as f64]))
    };
    assert!((expected(urns, &[RED], 0).unwrap() - 0.75).abs() < 1e-12);
}

#[test]
fn many_ways_are_sampled_without_bias() {
    let noisy_urns: Turn = |_, dealer| {
        let urn = dealer.roll(2, HIDDEN)?;
        dealer.roll(1_000_000, HIDDEN)?;
        dealer.chance([0.25, 0.75][urn], OPEN)?;
        dealer.choose(0, 2)?;
        Ok(Some(vec![urn as f64]))
    };
    let mean = (0..50).map(|seed| expected(noisy_urns, &[RED], seed).unwrap()).sum::<f64>() / 50.0;
    assert!((mean - 0.75).abs() < 0.015, "{mean}");
}

/// One game in a thousand million fits, so only repair can find it.
#[test]
fn a_particle_is_repaired_until_it_fits() {
    let shown_later: Turn = |_, dealer| {
        let dice = [(); 3].map(|()| dealer.roll(1000, HIDDEN));
        let dice = dice.into_iter().collect::<Result<Vec<_>, _>>()?;
        dice.iter().try_for_each(|&die| dealer.announce(die))?;
        dealer.choose(0, 2)?;
        Ok(Some(vec![dice.iter().sum::<usize>() as f64]))
    };
    let dice = [Numbers(7..8), Numbers(400..401), Numbers(999..1000)];
    let observed = dice.each_ref().map(|values| (Action::Message { values }, 0));
    assert!((expected(shown_later, &observed, 0).unwrap() - 1406.0).abs() < 1e-9);
}

#[test]
fn nothing_fits_an_impossible_observation() {
    let never_red: Turn = |_, dealer| {
        dealer.roll(2, HIDDEN)?;
        dealer.chance(0.0, OPEN)?;
        dealer.choose(0, 2)?;
        Ok(Some(vec![0.0]))
    };
    assert_eq!(expected(never_red, &[RED], 0), None);
}
