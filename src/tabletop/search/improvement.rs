//! Improves on one choice of an author's strategy, by playouts that the strategy plays (Tesauro and
//! Galperin 1996).
//!
//! A good strategy's choice is seldom far from the best, so the option that did best in a few noisy
//! playouts is usually worse. The other options therefore race by sequential halving (Karnin, Koren and
//! Somekh 2013), and the winner must then pass a test against the strategy's own.

use super::pairing::{PLAYOUTS_TO_JUDGE, Pairing, Visits};
use super::payoff::Payoffs;
use crate::random::{Purpose, Stream, Trial};
use crate::tabletop::belief::Particle;
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::{Audience, Event};
use crate::tabletop::key::Key;

/// A bound on the chance of leaving the strategy when no option is better. The bound is loose: the true
/// chance is about a fifth of it.
const RISK: f64 = 0.25;

pub struct Improvement<'a> {
    pub playouts: u32,
    pub seat: usize,
    pub players: usize,
    /// The strategy's number in the rulebook.
    pub strategy: usize,
    /// The other seats in which the strategy has failed, as it may in a role that it was not written
    /// for. They play at random.
    pub unsuited: &'a mut Audience,
}

impl Improvement<'_> {
    /// The distinct `options`, of which the first is the strategy's, in order of preference. `None` if
    /// imagined games do not end.
    pub fn run<F>(
        &mut self,
        options: &[Key],
        particles: &[Particle<F>],
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Option<Vec<Visits>>, Halt> {
        // Other seats' players share the simulator, so the strategy sits in it only for this search.
        simulator.engine.seat(&vec![Some(self.strategy); self.players])?;
        let ranked = loop {
            let unsuited = *self.unsuited;
            match self.race(options, particles, simulator, stream) {
                Err(_) if *self.unsuited != unsuited => {}
                ranked => break ranked,
            }
        };
        simulator.engine.seat(&vec![None; self.players])?;
        ranked
    }

    fn race<F>(
        &mut self,
        options: &[Key],
        particles: &[Particle<F>],
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Option<Vec<Visits>>, Halt> {
        let (pairing, mut payoffs) = (Pairing::new(particles, stream), Payoffs::new(simulator.aim));
        let mut ranked = Vec::from_iter(options.iter().copied().map(Visits::new));
        // The first round needs a playout for each rival, and must leave some for the rest.
        let entrants = (options.len() - 1).min(self.playouts as usize / 4).max(1);
        let (mut rivals, mut played, mut has_ended) = (entrants, 0, false);
        for rounds_left in (1..=1 + entrants.next_power_of_two().ilog2()).rev() {
            let each = self.playouts.saturating_sub(played) / rounds_left / (1 + rivals as u32);
            for _ in 0..each.max(1) {
                for visits in &mut ranked[..=rivals] {
                    let (particle, luck) = pairing.deal(visits.count());
                    let scores = self.play(visits.option, &particles[particle], luck, simulator)?;
                    (played, has_ended) = (played + 1, has_ended || scores.is_some());
                    if !has_ended && played == PLAYOUTS_TO_JUDGE {
                        return Ok(None);
                    }
                    let payoff = scores.map(|scores| payoffs.of(&scores)[self.seat]);
                    visits.payoffs.push(payoff.unwrap_or(f64::NAN));
                }
            }
            let (advised, others) = ranked.split_at_mut(1);
            let lead = |visits: &Visits| visits.leads(&advised[0]).sum::<f64>();
            others[..rivals].sort_by(|a, b| lead(b).total_cmp(&lead(a)));
            rivals = rivals.div_ceil(2);
        }
        // A lead of z standard errors has a chance of at most exp(−z²/2) (Efron 1969), for each entrant.
        let errors = (2.0 * libm::log(entrants as f64 / RISK)).sqrt();
        if ranked[1].leads_by(errors, &ranked[0]) {
            ranked.swap(0, 1);
        }
        Ok(Some(ranked))
    }

    /// The scores of one imagined game, if it ends.
    fn play<F>(
        &mut self,
        option: Key,
        particle: &Particle<F>,
        luck: Trial,
        Simulator { engine, max_turns, monitor, .. }: &mut Simulator<'_>,
    ) -> Result<Option<Vec<f64>>, Halt> {
        monitor.check()?;
        let mut host = Advised {
            trail: Trail::new(&particle.trail),
            first: Some(option),
            unsuited: *self.unsuited,
            thinking: None,
            chance: luck.stream(Purpose::Chance),
            choices: luck.stream(Purpose::Seat(0)),
        };
        let mut play = || {
            for _ in particle.resume(&mut **engine, &mut host)?..*max_turns {
                if let Some(scores) = engine.turn(&mut host)? {
                    return Ok(Some(scores.to_vec()));
                }
            }
            Ok(None)
        };
        let scores = play();
        if let (Err(Halt::Failed(_)), Some(seat)) = (&scores, host.thinking)
            && seat != self.seat
        {
            *self.unsuited = self.unsuited.with(seat);
        }
        scores
    }
}

/// One imagined game: along a particle's trail, through the option on trial, and then by the strategy.
struct Advised<'a> {
    trail: Trail<'a>,
    /// The option on trial, until it is taken.
    first: Option<Key>,
    unsuited: Audience,
    /// The seat for which the strategy is running.
    thinking: Option<usize>,
    chance: Stream,
    choices: Stream,
}

impl Host for Advised<'_> {
    fn wants_advice(&mut self, seat: usize) -> bool {
        self.thinking = (self.first.is_none() && !self.unsuited.has(seat)).then_some(seat);
        self.thinking.is_some()
    }

    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if event.aside.is_some() {
            return Ok(event.at_random(&mut self.choices));
        }
        self.thinking = None;
        if let Some(outcome) = self.trail.next(event) {
            return Ok(outcome);
        }
        if event.chooser().is_none() {
            return Ok(event.at_random(&mut self.chance));
        }
        let wanted = match self.first.take() {
            Some(option) => event.pick(option, &event.keys(), &mut self.choices),
            None => event.advice(),
        };
        Ok(wanted.unwrap_or_else(|| event.at_random(&mut self.choices)))
    }
}
