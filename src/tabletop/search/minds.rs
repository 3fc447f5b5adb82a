//! Every seat's mind in one imagined game.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;

use crate::tabletop::belief::{Follower, Particle};
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::Event;
use crate::tabletop::learning::{Mind, Pass, Thinker, softmax};

/// The share of other players' choices that are put down to chance, since they need not play as the
/// network does.
const STRANGENESS: f32 = 0.15;
/// The weight that the evidence of others' choices keeps at each of the searcher's own. Old choices say
/// little about what is hidden now, and would only leave fewer particles that count.
const EVIDENCE_KEPT: f64 = 0.5;
/// That evidence is weakened until this share of the particles still counts.
const MIN_EFFECTIVE_SHARE: f64 = 0.3;

/// The network at work for all the imagined games of one agent.
pub struct Imagination<'a> {
    pub thinker: Thinker<'a>,
    pub pass: Pass,
    pub odds: Vec<f32>,
}

#[derive(Clone)]
pub struct Minds<'a> {
    imagination: Rc<RefCell<Imagination<'a>>>,
    searcher: usize,
    pub by_seat: Vec<Mind>,
    /// The logarithm of how much likelier the network makes the other seats' choices than chance does.
    pub evidence: f64,
}

impl<'a> Minds<'a> {
    pub fn new(
        imagination: &Rc<RefCell<Imagination<'a>>>,
        searcher: usize,
        players: usize,
    ) -> Self {
        let by_seat = (0..players).map(Mind::new).collect();
        Self { imagination: Rc::clone(imagination), searcher, by_seat, evidence: 0.0 }
    }
}

impl Follower for Minds<'_> {
    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        let Imagination { thinker, pass, odds } = &mut *self.imagination.borrow_mut();
        match event.chooser().filter(|_| event.len() > 1) {
            Some(seat) if seat == self.searcher => self.evidence *= EVIDENCE_KEPT,
            // A searcher who has seen everything has nothing to infer.
            Some(seat)
                if !(event.informed.has(self.searcher) && event.audience.has(self.searcher)) =>
            {
                thinker.think(&mut self.by_seat[seat], event, pass);
                softmax(&mut pass.logits, odds);
                let percept = thinker.percept();
                let ratio = odds[percept.distinct(outcome)] * event.len() as f32
                    / percept.copies(outcome) as f32;
                self.evidence += f64::from(libm::logf(STRANGENESS + (1.0 - STRANGENESS) * ratio));
            }
            _ => {}
        }
        thinker.observe(&mut self.by_seat, event, outcome);
    }
}

/// By particle, the minds at the searcher's choice. Each particle is reweighted by how well the other
/// seats' choices suit what it supposes that they hold.
pub fn catch_up(
    particles: &mut [Particle<Minds<'_>>],
    simulator: &mut Simulator<'_>,
) -> Result<Vec<Vec<Mind>>, Halt> {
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
        weights
            .map(|(particle, minds)| particle.weight * libm::exp(power * (minds.evidence - most)))
            .collect_vec()
    };
    let size = |weights: &[f64]| {
        let total: f64 = weights.iter().sum();
        total * total / weights.iter().map(|weight| weight * weight).sum::<f64>()
    };
    let plain = tempered(0.0);
    let is_enough = |weights: &Vec<f64>| size(weights) >= MIN_EFFECTIVE_SHARE * size(&plain);
    let weights =
        [1.0, 0.7, 0.5, 0.3, 0.1].into_iter().map(tempered).find(is_enough).unwrap_or(plain);
    let total: f64 = weights.iter().sum();
    particles
        .iter_mut()
        .zip(weights)
        .for_each(|(particle, weight)| particle.weight = weight / total);
    Ok(followed.into_iter().map(|minds| minds.by_seat).collect())
}
