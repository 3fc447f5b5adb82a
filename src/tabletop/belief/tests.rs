//! Beliefs in tiny games, against Bayes's rule worked by hand.

use std::cell::Cell;

use itertools::Itertools;

use super::{Belief, Follower, Particle, Quota};
use crate::game::Monitor;
use crate::random::Stream;
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::{Action, Audience, Event};
use crate::tabletop::testing::{Numbers, Turn, choice, event, stream, toy};

const HIDDEN: Audience = Audience::NOBODY;
const OPEN: Audience = Audience::EVERYONE;
const QUOTA: Quota = Quota { particles: 10..=200, steps: 20_000 };

/// The score that seat 0 expects from its first option, once it has observed these outcomes. The game
/// is one turn, which ends with that choice of two. `None` if no particle fits.
fn expected(turn: Turn, observed: &[(Action<'_>, usize)], seed: u64) -> Option<f64> {
    let mut simulator = toy(1, turn).simulator(Monitor::NONE).unwrap();
    let mut belief = Belief::new(0, ());
    for &(action, outcome) in observed {
        belief.observe(&event(action, OPEN), outcome);
    }
    choice(2, |choice, _| {
        let particles = belief.update(choice, &QUOTA, &mut simulator, &mut stream(seed)).unwrap();
        let scores = particles.iter().map(|particle| {
            let mut trail = Trail::new(&particle.trail);
            particle.resume(&mut *simulator.engine, &mut trail).unwrap();
            particle.weight * simulator.engine.turn(&mut trail).unwrap().unwrap()[0]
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

/// A real game, in which seat 0 updates its belief at every so many of its choices.
struct Sitting<'a, F: Follower> {
    belief: Belief<F>,
    quota: Quota,
    period: usize,
    simulator: Simulator<'a>,
    stream: Stream,
    choices: usize,
    /// By update, its steps and its particles.
    updates: Vec<(u64, Vec<Particle<F>>)>,
}

impl<F: Follower> Host for Sitting<'_, F> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        self.choices += usize::from(event.chooser().is_some());
        if event.chooser().is_some() && self.choices.is_multiple_of(self.period) {
            let Self { belief, quota, simulator, stream, .. } = self;
            let before = simulator.engine.work();
            let particles = belief.update(event, quota, simulator, stream)?;
            self.updates.push((simulator.engine.work() - before, particles));
        }
        let outcome = event.at_random(&mut self.stream);
        if event.audience.has(0) {
            self.belief.observe(event, outcome);
        }
        Ok(outcome)
    }
}

/// The updates in 120 turns of a solitaire. A toy's step is a turn.
fn updates<F: Follower>(
    turn: Turn,
    follower: F,
    steps: u64,
    period: usize,
) -> Vec<(u64, Vec<Particle<F>>)> {
    let game = crate::tabletop::Tabletop { max_turns: 120, ..toy(1, turn) };
    let mut sitting = Sitting {
        belief: Belief::new(0, follower),
        quota: Quota { particles: 8..=16, steps },
        period,
        simulator: game.simulator(Monitor::NONE).unwrap(),
        stream: stream(0),
        choices: 0,
        updates: Vec::new(),
    };
    let mut engine = game.rulebook.engine().unwrap();
    (0..game.max_turns).for_each(|_| _ = engine.turn(&mut sitting).unwrap());
    sitting.updates
}

/// Each hidden die is shown three turns later. The state is every outcome so far, but for the messages'.
const DELAYED: Turn = |state, dealer| {
    state.push(dealer.roll(50, HIDDEN)?);
    if let Some(at) = state.len().checked_sub(7) {
        dealer.announce(state[at])?;
    }
    state.push(dealer.choose(0, 2)?);
    Ok(None)
};

/// Notes the outcomes that it is shown, and counts those that any of its clones is.
#[derive(Clone)]
struct Scribe<'a>(Vec<usize>, &'a Cell<u64>);

impl Follower for Scribe<'_> {
    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.0.extend((event.len() > 1).then_some(outcome));
        self.1.set(self.1.get() + 1);
    }
}

#[test]
fn a_follower_has_seen_each_event_before_its_snapshot_once() {
    for period in [1, 5] {
        let shown = Cell::new(0);
        let updates = updates(DELAYED, Scribe(Vec::new(), &shown), 2000, period);
        for (number, (_, particles)) in (1..).zip(&updates).skip(1) {
            assert!((8..=16).contains(&particles.len()));
            assert!(particles.iter().map(|one| (&one.follower.0, &one.trail)).all_unique());
            assert!((particles.iter().map(|one| one.weight).sum::<f64>() - 1.0).abs() < 1e-9);
            for Particle { snapshot, turns, follower, .. } in particles {
                assert_eq!(*turns as usize, number * period - 1);
                assert_eq!(snapshot.as_ref().unwrap().downcast_ref(), Some(&follower.0));
            }
        }
        // Three events a turn, from at most twice as far back as the last update's oldest wrong die.
        let particles: usize = updates.iter().map(|(_, particles)| particles.len()).sum();
        assert!(shown.get() as usize <= particles * 3 * 2 * (period + 3), "{}", shown.get());
    }
}

#[test]
fn with_nothing_hidden_an_update_plays_only_the_latest_turns() {
    let open: Turn = |state, dealer| {
        state.extend([dealer.roll(6, OPEN)?, dealer.choose(0, 2)?]);
        Ok(None)
    };
    let updates = updates(open, (), 2000, 1);
    assert!(updates.iter().all(|(steps, particles)| *steps <= 3 && particles.len() == 1));
}

/// Twenty dice take more mending than one update can pay for.
#[test]
fn a_repair_goes_on_where_the_last_update_left_it() {
    let long_deal: Turn = |state, dealer| {
        while state.len() < 20 {
            state.push(dealer.roll(1000, HIDDEN)?);
            dealer.announce(state[state.len() - 1])?;
        }
        dealer.choose(0, 2).map(|_| None)
    };
    let updates = updates(long_deal, (), 8, 1);
    assert!(updates[0].1.is_empty() && updates[20..].iter().all(|(_, found)| found.len() == 1));
}

#[test]
fn a_lost_belief_keeps_to_its_effort_and_backs_off() {
    let scrambled: Turn = |_, dealer| {
        let secret = dealer.roll(1_000_000_000, HIDDEN)?;
        dealer.announce(secret * 7919 % 1_000_000_007)?;
        dealer.choose(0, 2).map(|_| None)
    };
    let steps = updates(scrambled, (), 100, 1).into_iter().map(|(steps, _)| steps).collect_vec();
    assert!(steps.iter().all(|&steps| steps <= 110), "{steps:?}");
    assert!(steps[60..].iter().sum::<u64>() <= 220, "{steps:?}");
}
