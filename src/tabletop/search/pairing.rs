//! Common random numbers: every option's nth playout has the same particle and the same luck, so that
//! two options can be compared pair by pair.

use crate::random::{Stream, Trial};
use crate::tabletop::belief::{Particle, Weights};
use crate::tabletop::key::Key;

/// The golden ratio's multiples spread evenly over the unit interval, however many are taken.
const GOLDEN: f64 = 0.618_033_988_749_895;
/// An option is clearly worse than another if it trails by this many standard errors.
const CLEAR: f64 = 2.5;
/// A search gives up if none of this many first playouts gives scores.
pub const PLAYOUTS_TO_JUDGE: u32 = 4;

pub struct Pairing {
    weights: Weights,
    offset: f64,
    seed: u64,
}

impl Pairing {
    pub fn new<F>(particles: &[Particle<F>], stream: &mut Stream) -> Self {
        Self { weights: Weights::of(particles), offset: stream.unit(), seed: stream.word() }
    }

    /// The index of the particle, and the luck, for any option's playout of this `number`.
    pub fn deal(&self, number: usize) -> (usize, Trial) {
        let particle = self.weights.at((self.offset + GOLDEN * number as f64).fract());
        (particle, Trial { seed: self.seed, number: number as u64 })
    }
}

/// The playouts that began with one option.
pub struct Visits {
    pub option: Key,
    /// The searcher's payoff in each. NaN where there is none.
    pub(super) payoffs: Vec<f64>,
}

impl Visits {
    pub(super) fn new(option: Key) -> Self {
        Self { option, payoffs: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.payoffs.len()
    }

    pub fn total(&self) -> f64 {
        self.payoffs.iter().filter(|payoff| !payoff.is_nan()).sum()
    }

    /// By pair of playouts that both have payoffs, how much better this option did.
    pub(super) fn leads(&self, other: &Self) -> impl Iterator<Item = f64> {
        let pairs = self.payoffs.iter().zip(&other.payoffs);
        pairs.map(|(ours, theirs)| ours - theirs).filter(|lead| !lead.is_nan())
    }

    /// A paired test: whether this option leads by so many standard errors.
    pub(super) fn leads_by(&self, errors: f64, other: &Self) -> bool {
        let sum: f64 = self.leads(other).sum();
        let squares: f64 = self.leads(other).map(|lead| lead * lead).sum();
        let size: f64 = self.payoffs.iter().map(|payoff| payoff.abs().max(0.0)).sum();
        sum > errors * squares.sqrt() && sum > 1e-9 * size
    }

    pub fn is_clearly_better_than(&self, other: &Self) -> bool {
        self.leads_by(CLEAR, other)
    }
}
