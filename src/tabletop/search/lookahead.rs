//! Improves on one choice of a trained network, by short imagined games.
//!
//! The network's favourite options race by sequential halving, as in Gumbel MuZero (Danihelka et al.,
//! 2022). An option's merit is its logit plus its lead in those games, and a lead counts for less the
//! noisier it is. So where the search learns nothing, the network's own choice stands.

use std::cell::RefCell;

use itertools::Itertools;

use super::glimpse::Glimpse;
use super::guide::Uniform;
use super::minds::{Imagination, Minds};
use super::pairing::Pairing;
use super::tree::Tree;
use crate::random::Stream;
use crate::tabletop::belief::{Follower, Particle};
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::learning::{Mind, tune};

const MAX_ENTRANTS: usize = 16;
/// The playouts that each entrant needs for the first round to mean anything.
const PLAYOUTS_TO_ENTER: u64 = 24;
/// The evidence of others' choices is weakened until this share of the particles still counts.
const MIN_EFFECTIVE_SHARE: f64 = 0.3;

/// What a search may spend.
#[derive(Clone, Copy)]
pub enum Effort {
    Playouts(u32),
    Steps(u64),
}

/// An option in the race.
pub struct Entrant {
    pub option: Key,
    /// The network's liking for it.
    pub logit: f64,
    /// By playout, the searcher's standardised payoff.
    payoffs: Vec<f64>,
}

impl Entrant {
    pub fn new(option: Key, logit: f64) -> Self {
        Self { option, logit, payoffs: Vec::new() }
    }
}

pub struct Lookahead<'a, 'm> {
    pub imagination: &'a RefCell<Imagination<'m>>,
    pub seat: usize,
    /// Whether the particles are all the ways in which the game can have gone, and not a sample.
    pub is_complete: bool,
    pub effort: Effort,
}

impl<'m> Lookahead<'_, 'm> {
    /// Puts the best of the `entrants` first, and says whether some other is clearly worse. They come in the
    /// order of their logits.
    pub fn run(
        &self,
        choice: &Event<'_>,
        entrants: &mut Vec<Entrant>,
        mut particles: Vec<Particle<Minds<'m>>>,
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<bool, Halt> {
        let minds = catch_up(&mut particles, simulator)?;
        let imagination = &mut *self.imagination.borrow_mut();
        let (model, pairing) = (imagination.thinker.model, Pairing::new(&particles, stream));
        // The race takes the place of the tree's root.
        let mut tree = Tree::new(minds[0].len());
        tree.expand(choice, &[entrants[0].option], &mut Uniform);
        let clock = |imagination: &Imagination<'_>, simulator: &Simulator<'_>, played: u64| match self.effort {
            Effort::Playouts(_) => played,
            Effort::Steps(_) => {
                imagination.thinker.steps() + simulator.engine.work() * model.costs.event + played * model.costs.snapshot
            }
        };
        let (budget, playouts) = match self.effort {
            Effort::Playouts(playouts) => (playouts.into(), playouts.into()),
            Effort::Steps(steps) => (steps, steps / (4 * minds[0].len() as u64 * model.costs.choice + model.costs.snapshot)),
        };
        entrants.truncate(((playouts / PLAYOUTS_TO_ENTER) as usize).clamp(3, MAX_ENTRANTS));
        let (end, mut played, mut matters) = (clock(imagination, simulator, 0) + budget, 0, false);
        let mut dealt = Vec::new();
        while entrants.len() > 1 {
            let now = clock(imagination, simulator, played);
            let rounds = entrants.len().next_power_of_two().ilog2();
            let deadline = now + end.saturating_sub(now) / u64::from(rounds);
            loop {
                simulator.monitor.check()?;
                let (at, luck) = pairing.deal(dealt.len());
                dealt.push(at);
                for entrant in entrants.iter_mut() {
                    let glimpse = Glimpse::new(imagination, &mut tree, self.seat, &minds[at], luck);
                    entrant.payoffs.push(glimpse.play(entrant.option, &particles[at], simulator)?);
                    played += 1;
                }
                if clock(imagination, simulator, played) >= deadline {
                    break;
                }
            }
            matters |= self.cut(entrants, &dealt, particles.len());
        }
        Ok(matters)
    }

    /// Keeps the better half. Returns whether one of the entrants was clearly worse than the favourite.
    fn cut(&self, entrants: &mut Vec<Entrant>, dealt: &[usize], particles: usize) -> bool {
        let clusters = if self.is_complete { None } else { Some((dealt, particles)) };
        let leads = entrants.iter().map(|entrant| lead(entrant, &entrants[0], clusters)).collect_vec();
        let matters = leads.iter().any(|&(lead, error)| lead.abs() > 0.1 + 2.5 * error);
        let merit = |(entrant, (lead, error)): &(Entrant, (f64, f64))| {
            entrant.logit + lead / (f64::from(tune!("TAU", 0.01)) + f64::from(tune!("CSE", 0.7)) * error)
        };
        // An option that goes on must still beat the network's favourite, so it is ranked hopefully.
        let hope = if entrants.len() > 2 { 1.0 } else { 0.0 };
        let hopeful = |(at, (lead, error)): (usize, (f64, f64))| (lead + if at > 0 { hope * error } else { 0.0 }, error);
        let ranked = entrants.drain(..).zip(leads.into_iter().enumerate().map(hopeful));
        let mut ranked = ranked.sorted_by(|a, b| merit(b).total_cmp(&merit(a))).collect_vec();
        ranked.truncate(ranked.len().div_ceil(2));
        entrants.extend(ranked.into_iter().map(|(entrant, _)| entrant).sorted_by(|a, b| b.logit.total_cmp(&a.logit)));
        matters
    }
}

/// The mean by which `one` leads `other`, and its standard error. Where the particles are a sample,
/// `clusters` has each playout's particle and their number, and playouts of one particle count as one.
fn lead(one: &Entrant, other: &Entrant, clusters: Option<(&[usize], usize)>) -> (f64, f64) {
    let leads = || one.payoffs.iter().zip(&other.payoffs).map(|(ours, theirs)| ours - theirs);
    let count = one.payoffs.len() as f64;
    let mean = leads().sum::<f64>() / count;
    let error = |squares: f64, units: usize| match units {
        0 | 1 => f64::INFINITY,
        units => (squares * units as f64 / (units - 1) as f64).sqrt() / count,
    };
    let plain = error(leads().map(|lead| (lead - mean) * (lead - mean)).sum(), one.payoffs.len());
    let Some((dealt, particles)) = clusters else { return (mean, plain.min(1e9)) };
    let mut residuals = vec![0.0; particles];
    dealt.iter().zip(leads()).for_each(|(&at, lead)| residuals[at] += lead - mean);
    let units = dealt.iter().unique().count();
    let clustered = error(residuals.iter().map(|residual| residual * residual).sum(), units);
    // A few particles can agree by accident.
    (mean, plain.max(clustered).max(mean.abs() / units as f64).min(1e9))
}

/// By particle, the minds at the searcher's choice. Each particle is reweighted by how well the other
/// seats' choices suit what it supposes that they hold.
fn catch_up(particles: &mut [Particle<Minds<'_>>], simulator: &mut Simulator<'_>) -> Result<Vec<Vec<Mind>>, Halt> {
    struct Replay<'a, 'm>(Trail<'a>, Minds<'m>);
    impl Host for Replay<'_, '_> {
        fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
            let outcome = self.0.next(event).ok_or(Halt::Enough)?;
            self.1.observe(event, outcome);
            Ok(outcome)
        }
    }
    let mut followed = Vec::new();
    for particle in &*particles {
        let mut host = Replay(Trail::new(&particle.trail), Minds::clone(&particle.follower));
        let mut play = || {
            particle.resume(&mut *simulator.engine, &mut host)?;
            while simulator.engine.turn(&mut host)?.is_none() {}
            Ok(())
        };
        if let Err(halt @ (Halt::Cancelled | Halt::Failed(_))) = play() {
            return Err(halt);
        }
        followed.push(host.1);
    }
    let most = followed.iter().map(|minds| minds.evidence).fold(f64::MIN, f64::max);
    let tempered = |power: f64| {
        let weights = particles.iter().zip(&followed);
        weights.map(|(particle, minds)| particle.weight * libm::exp(power * (minds.evidence - most))).collect_vec()
    };
    let size = |weights: &[f64]| {
        let total: f64 = weights.iter().sum();
        total * total / weights.iter().map(|weight| weight * weight).sum::<f64>()
    };
    let plain = tempered(0.0);
    let is_enough = |weights: &Vec<f64>| size(weights) >= MIN_EFFECTIVE_SHARE * size(&plain);
    let weights = [1.0, 0.7, 0.5, 0.3, 0.1].into_iter().map(tempered).find(is_enough).unwrap_or(plain);
    let total: f64 = weights.iter().sum();
    particles.iter_mut().zip(weights).for_each(|(particle, weight)| particle.weight = weight / total);
    Ok(followed.into_iter().map(|minds| minds.by_seat).collect())
}
