//! A seat's weighted particles, kept up to date from one of its choices to the next.
//!
//! The first of four methods that yields enough particles is used.
//!
//! 1. Enumeration: while the game can have gone in few ways, all are kept, weighted by Bayes's rule.
//! 2. Importance sampling: games are played from the beginning, and weighted by the likelihood of the
//!    observations.
//! 3. A particle filter: the last choice's particles are played on.
//! 4. Repair: particles are changed until they fit, as a hand of cards needs. This one is biased.

use super::particle::{Particle, Weights};
use super::proposal::{Odometer, Proposal};
use super::repair::Repairer;
use super::rerun::{Observation, Observations, Scenario};
use crate::random::Stream;
use crate::tabletop::engine::{Halt, Simulator};
use crate::tabletop::event::Event;

/// Sampling is given up if fewer than two of this many games fit.
const TRIES_TO_JUDGE: usize = 24;
/// A longer game is too slow to sample from its beginning at every move.
const MAX_EVENTS_AFRESH: usize = 200;
const MAX_PARTICLES: usize = 256;
/// Enumeration may take this many reruns for each particle that sampling would make.
const WAYS_PER_PARTICLE: usize = 6;
/// A snapshot costs about as much as playing through this many events.
const SNAPSHOT_COST: usize = 32;

pub struct Belief {
    observed: Observations,
    beginning: Particle,
    particles: Vec<Particle>,
    playouts: usize,
    /// Whether the particles are all the ways in which the game can have gone.
    is_complete: bool,
    /// False once sampling from the beginning has failed, since more observations only make it harder.
    can_start_afresh: bool,
    repairer: Repairer,
}

impl Belief {
    pub fn new(seat: usize, players: usize, playouts: usize) -> Self {
        let (events, revealed, wholes) = Default::default();
        Self {
            observed: Observations { seat, events, revealed, wholes },
            beginning: Particle::beginning(players),
            particles: Vec::new(),
            playouts,
            is_complete: true,
            can_start_afresh: true,
            repairer: Repairer::default(),
        }
    }

    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        let observation = Observation::of(event, self.observed.seat, Some(outcome));
        self.observed.revealed.extend(observation.outcome);
        self.observed.events.push(observation);
    }

    /// Particles that lead to the seat's `choice`. The list is empty if none was found.
    pub fn update(
        &mut self,
        choice: &Event<'_>,
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<&[Particle], Halt> {
        self.observed.events.push(Observation::of(choice, self.observed.seat, None));
        let mut found = self.find(simulator, stream)?;
        self.observed.events.pop();
        if found.is_empty() {
            return Ok(&[]);
        }
        let uses = self.playouts.div_ceil(found.len());
        for particle in found.iter_mut().filter(|particle| particle.lag() * uses > SNAPSHOT_COST) {
            if simulator.engine.is_full() {
                break;
            }
            particle.catch_up(&mut *simulator.engine)?;
        }
        self.particles = found;
        Ok(&self.particles)
    }

    fn find(
        &mut self,
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Vec<Particle>, Halt> {
        let (observed, beginning) = (&mut self.observed, std::slice::from_ref(&self.beginning));
        let last = if self.particles.is_empty() { beginning } else { &self.particles };
        let few = (self.playouts / 20).clamp(10, 50);
        let many = self.playouts.clamp(2 * TRIES_TO_JUDGE, MAX_PARTICLES);
        if self.is_complete {
            match enumerate(observed, last, WAYS_PER_PARTICLE * many, simulator, stream)? {
                Some(particles) if !particles.is_empty() => return Ok(particles),
                _ => self.is_complete = false,
            }
        }
        // Where nothing was hidden, the last particle is as good as the beginning, and nearer.
        let is_exact = last.iter().all(|particle| particle.hidden.is_empty());
        let is_short = last[0].hidden.len() + observed.events.len() < MAX_EVENTS_AFRESH;
        let afresh = (self.can_start_afresh && is_short && !is_exact).then_some(beginning);
        let mut fitting = Vec::new();
        for parents in afresh.into_iter().chain([last]) {
            let (particles, effective_size) = sample(observed, parents, many, simulator, stream)?;
            if effective_size >= few as f64 / 2.0 {
                return Ok(particles);
            }
            self.can_start_afresh = false;
            if particles.len() >= few {
                fitting = particles;
            }
        }
        // Particles that fit have been weighted by the new observations, which repair would ignore.
        let last = if fitting.is_empty() { last } else { &fitting };
        let parents =
            Weights::of(last).systematic(few, stream).map(|at| &last[at]).collect::<Vec<_>>();
        self.repairer.repair_all(observed, &self.beginning, &parents, simulator, stream)
    }
}

/// Every way in which the parents can be played on. `None` if that takes more than so many `reruns`.
fn enumerate(
    observed: &mut Observations,
    parents: &[Particle],
    reruns: usize,
    simulator: &mut Simulator<'_>,
    stream: &mut Stream,
) -> Result<Option<Vec<Particle>>, Halt> {
    let (mut particles, mut done) = (Vec::new(), 0);
    for parent in parents {
        let mut odometer = Odometer::new();
        loop {
            let plan = Scenario::after(parent, Proposal::Exhaustive(&mut odometer));
            particles.extend(observed.rerun(parent, plan, simulator, stream)?);
            done += 1;
            if done.max(odometer.estimate().saturating_mul(parents.len())) > reruns {
                return Ok(None);
            }
            if !odometer.advance() {
                break;
            }
        }
    }
    Ok(Some(particles))
}

/// Plays the parents on at random, about `tries` times in all. Returns the particles that fit, and
/// their effective sample size.
fn sample(
    observed: &mut Observations,
    parents: &[Particle],
    tries: usize,
    simulator: &mut Simulator<'_>,
    stream: &mut Stream,
) -> Result<(Vec<Particle>, f64), Halt> {
    let (mut particles, mut parent_of) = (Vec::new(), Vec::new());
    let mut visit = Vec::from_iter(0..parents.len());
    stream.shuffle(&mut visit);
    let children = (tries / parents.len()).max(1);
    let (mut tried, mut is_forced) = (0, vec![false; parents.len()]);
    // Child by child, so that the first few tries are of many parents.
    for (child, &at) in itertools::iproduct!(0..children, &visit) {
        if is_forced[at] {
            continue;
        }
        if tried == TRIES_TO_JUDGE && particles.len() < 2 && !is_forced.contains(&true) {
            return Ok((particles, 0.0));
        }
        tried += 1;
        let parent = &parents[at];
        let plan = Scenario::after(parent, Proposal::defensive(stream));
        let found = observed.rerun(parent, plan, simulator, stream)?;
        let supposed = |particle: &Particle| particle.hidden.len() + particle.twins.len();
        let so_far = found.as_ref().map_or_else(|wrong| wrong.hidden.len() + wrong.twins, supposed);
        // With nothing new to suppose, every child would be the same.
        is_forced[at] = child == 0 && so_far == supposed(parent);
        if let Ok(mut particle) = found {
            if !is_forced[at] {
                particle.log_weight -= libm::log(children as f64);
            }
            particles.push(particle);
            parent_of.push(at);
        }
    }
    if particles.first().is_none_or(|particle| particle.hidden.is_empty()) {
        let effective_size = if particles.is_empty() { 0.0 } else { f64::INFINITY };
        return Ok((particles, effective_size));
    }
    // Children of one parent share its hidden outcomes, so they count as one, unless it had none.
    let mut families = vec![0.0; parents.len()];
    for (weight, at) in Weights::of(&particles).0.into_iter().zip(parent_of) {
        if parents[at].hidden.is_empty() { families.push(weight) } else { families[at] += weight }
    }
    Ok((particles, 1.0 / families.iter().map(|weight| weight * weight).sum::<f64>()))
}
