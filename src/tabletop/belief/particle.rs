//! One way in which a game may have gone, as a search is handed it.

use std::rc::Rc;

use super::line::{Line, resume};
use crate::random::Stream;
use crate::tabletop::engine::{Engine, Halt, Host, Snapshot};

/// One way in which the game may have gone, up to one of the seat's choices.
#[derive(Clone)]
pub struct Particle<F = ()> {
    /// The state after `turns` turns, or `None` for the game's beginning.
    pub snapshot: Option<Snapshot>,
    pub turns: u32,
    /// The outcomes of all events from there to the choice.
    pub trail: Vec<u32>,
    /// It has observed every event before the snapshot, and none of the trail.
    pub follower: Rc<F>,
    /// The particle's probability. Those of one choice add up to 1.
    pub weight: f64,
}

impl<F> Particle<F> {
    /// Sets the engine to the snapshot, and returns the turns played so far. `host` must follow the trail.
    pub fn resume(&self, engine: &mut dyn Engine, host: &mut dyn Host) -> Result<u32, Halt> {
        resume(self.snapshot.as_ref(), engine, host).map(|()| self.turns)
    }
}

/// The probabilities of a list of particles.
pub struct Weights(pub(super) Vec<f64>);

impl Weights {
    pub fn of<F>(particles: &[Particle<F>]) -> Self {
        Self(particles.iter().map(|particle| particle.weight).collect())
    }

    pub(super) fn of_lines(lines: &[Line]) -> Self {
        let most = lines.iter().map(|line| line.log_weight).fold(f64::MIN, f64::max);
        let weights = Vec::from_iter(lines.iter().map(|line| libm::exp(line.log_weight - most)));
        let total: f64 = weights.iter().sum();
        Self(weights.into_iter().map(|weight| weight / total).collect())
    }

    /// The particle at this quantile, from 0 to 1.
    pub fn at(&self, mut point: f64) -> usize {
        let is_past = |weight: &f64| {
            point -= weight;
            point < 0.0
        };
        self.0.iter().position(is_past).unwrap_or(self.0.len() - 1)
    }

    /// Systematic resampling: `count` particles in order, each within one of its expected number of copies.
    pub fn systematic(
        self,
        count: usize,
        stream: &mut Stream,
    ) -> impl Iterator<Item = usize> + use<> {
        let offset = stream.unit();
        (0..count).map(move |step| self.at((step as f64 + offset) / count as f64))
    }
}
