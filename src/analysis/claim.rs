//! Whether a published figure agrees with ours.

use crate::experiment::{Cell, Claim};
use crate::game::{Metric, Scale};
use crate::run::{Outcome, Reading};

/// The normal quantile that leaves 0.5% in each tail.
const Z_99: f64 = 2.576;
/// The relative rounding of a computed float, which is no disagreement.
const FLOAT_SLACK: f64 = 1e-12;

pub struct Verdict<'a> {
    pub claim: &'a Claim,
    pub metric: &'a Metric,
    pub reading: Reading,
    /// How far off the claim may be. Absent where the cell has no estimate with an error.
    pub tolerance: Option<f64>,
}

impl<'a> Verdict<'a> {
    pub(super) fn of(claim: &'a Claim, cell: &'a Cell, outcome: &Outcome) -> Self {
        let index = cell.metric(&claim.metric).expect("a claim names a metric of its cell");
        let metric = &cell.metrics()[index];
        let reading = outcome.reading(index);
        let error = combined_error(claim, metric.scale, &reading);
        let tolerance = error.map(|error| claim.rounded_to.unwrap_or(0.0) / 2.0 + Z_99 * error);
        Self { claim, metric, reading, tolerance }
    }

    /// `None` where nothing can be said.
    pub fn agrees(&self) -> Option<bool> {
        let off = (self.reading.estimate?.value - self.claim.value).abs();
        Some(off <= self.tolerance? + FLOAT_SLACK * self.claim.value.abs())
    }

    pub fn word(&self) -> Option<&'static str> {
        self.agrees().map(|agrees| if agrees { "agrees" } else { "differs" })
    }
}

/// The standard error of the gap between the claim and the reading.
fn combined_error(claim: &Claim, scale: Scale, reading: &Reading) -> Option<f64> {
    let estimate = reading.estimate?;
    let se = estimate.interval?.se;
    // The variance of one trial, here and at the source.
    let (ours, theirs) = if scale == Scale::Rate {
        // A rate of 0 or 1 shows no spread of its own, and borrows the other side's.
        let spread = |rate: f64, other: f64| {
            if rate == 0.0 || rate == 1.0 { other * (1.0 - other) } else { rate * (1.0 - rate) }
        };
        (spread(estimate.value, claim.value), spread(claim.value, estimate.value))
    } else {
        let variance = se * se * reading.n.unwrap_or(0) as f64;
        (variance, variance)
    };
    let of_mean =
        |variance: f64, trials: Option<u64>| trials.map_or(0.0, |trials| variance / trials as f64);
    let of_claim = claim.se.map_or(of_mean(theirs, claim.trials), |se| se * se);
    Some((of_mean(ours, reading.n) + of_claim).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{Estimate, Tally};

    fn claim(value: f64, trials: Option<u64>) -> Claim {
        Claim {
            source: String::new(),
            cell: 0,
            metric: String::new(),
            value,
            rounded_to: None,
            trials,
            se: None,
        }
    }

    fn rate(successes: u64, trials: u64) -> Reading {
        Reading { n: Some(trials), estimate: Estimate::rate(successes, trials), exact: None }
    }

    #[test]
    fn both_samples_count() {
        let error = combined_error(&claim(0.2, Some(100)), Scale::Rate, &rate(50, 100)).unwrap();
        assert!((error * error - (0.25 + 0.16) / 100.0).abs() < 1e-15);
        let mean = Reading::from(&Tally::whole(&[1.0, 3.0]));
        assert_eq!(combined_error(&claim(9.0, Some(2)), Scale::Whole, &mean), Some(2f64.sqrt()));
    }

    #[test]
    fn no_events_in_a_few_trials_is_not_certainty() {
        assert_eq!(
            combined_error(&claim(0.0, Some(100)), Scale::Rate, &Reading { n: None, ..rate(1, 2) }),
            Some(0.05)
        );
        assert_eq!(combined_error(&claim(0.5, None), Scale::Rate, &rate(0, 4)), Some(0.25));
    }
}
