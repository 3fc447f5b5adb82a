//! Decides which checkpoint is kept: the newest, unless it is worse beyond noise.

use std::iter::{Sum, zip};

use serde::{Deserialize, Serialize};

use super::arena::Payoffs;
use crate::stats::{Estimate, Interval, Tally};

/// The normal quantiles that leave 5% in one tail, and in both.
const Z_ONE_SIDED: f64 = 1.645;
const Z_TWO_SIDED: f64 = 1.96;

/// A measured difference in payoff between two players.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Gain {
    mean: f64,
    /// The variance of the mean.
    variance: f64,
}

impl Gain {
    /// Of `ours` over `theirs`, on the deals that both played. An `unfinished` game is worth so much.
    pub fn paired(ours: &Payoffs, theirs: &Payoffs, unfinished: f64) -> Self {
        let pairs = zip(ours.by_deal(unfinished), theirs.by_deal(unfinished));
        let differences = Vec::from_iter(pairs.map(|(ours, theirs)| ours - theirs));
        Tally::real(&differences).estimate().map_or_else(Self::default, |estimate| {
            let error = estimate.interval.map_or(0.0, |interval| interval.se);
            Self { mean: estimate.value, variance: error * error }
        })
    }

    fn estimate(self) -> Estimate {
        let half = Z_TWO_SIDED * self.variance.sqrt();
        let interval = Interval::between(self.mean - half, self.mean + half);
        Estimate { value: self.mean, interval: Some(interval) }
    }
}

impl Sum for Gain {
    fn sum<I: Iterator<Item = Self>>(gains: I) -> Self {
        gains.fold(Self::default(), |sum, gain| Self {
            mean: sum.mean + gain.mean,
            variance: sum.variance + gain.variance,
        })
    }
}

/// Follows the challenges that each checkpoint after the first makes to the one that is kept.
#[derive(Default, Serialize, Deserialize)]
pub struct Selection {
    /// The position of the checkpoint that is kept.
    pub kept: usize,
    /// How far that checkpoint seems to be below the best of its forerunners. Without this, a run of
    /// losses that are each within noise could add up to a clear one.
    shortfall: Gain,
    /// For each challenge, the gain if the challenger was kept.
    gains: Vec<Option<Gain>>,
}

impl Selection {
    /// Whether the next checkpoint, which has this `gain` over the kept one, takes its place.
    pub fn challenge(&mut self, gain: Gain) -> bool {
        let standing: Gain = [self.shortfall, gain].into_iter().sum();
        let is_kept = standing.mean + Z_ONE_SIDED * standing.variance.sqrt() >= 0.0;
        self.gains.push(is_kept.then_some(gain));
        if is_kept {
            self.kept = self.gains.len();
            self.shortfall = if standing.mean < 0.0 { standing } else { Gain::default() };
        }
        is_kept
    }

    /// What the kept player has gained in the last so many `challenges`.
    pub fn gain_of_last(&self, challenges: usize) -> Estimate {
        self.gains.iter().rev().take(challenges).flatten().copied().sum::<Gain>().estimate()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After challenges with these gains, each with a standard error of 1.
    fn after(gains: &[f64]) -> Selection {
        let mut selection = Selection::default();
        for &mean in gains {
            selection.challenge(Gain { mean, variance: 1.0 });
        }
        selection
    }

    #[test]
    fn the_newer_checkpoint_is_kept_unless_it_is_clearly_worse() {
        assert_eq!(after(&[5.0, -1.0]).kept, 2);
        assert_eq!(after(&[5.0, -2.0]).kept, 1);
        assert_eq!(after(&[5.0, -2.0, 0.0]).kept, 3);
    }

    #[test]
    fn small_losses_cannot_add_up() {
        assert_eq!(after(&[-1.0; 7]).kept, 2);
    }

    #[test]
    fn only_kept_checkpoints_count_as_gains() {
        let gain = |gains| after(gains).gain_of_last(2);
        assert!(gain(&[0.0, 2.0, 2.0]).bounds().0 > 0.0 && gain(&[9.0, 1.0, 1.0]).bounds().0 < 0.0);
        assert_eq!(gain(&[0.0, 3.0, -9.0]).value, 3.0);
    }
}
