//! Whether a published figure agrees with ours.

use crate::experiment::{Cell, Claim};
use crate::game::{Metric, Scale};
use crate::reading::Reading;
use crate::run::Outcome;
use crate::stats::Tally;

/// The normal quantile that leaves 0.5% in each tail.
const Z_99: f64 = 2.576;
/// The relative rounding of a computed float, which is no disagreement.
const FLOAT_SLACK: f64 = 1e-12;
/// A test of a rate whose tolerance exceeds this is too weak to count.
const MAX_RATE_TOLERANCE: f64 = 0.1;
/// With fewer expected events than this, a count is too skewed for the normal approximation to
/// reject a claim by a small margin.
const FEW_EVENTS: f64 = 5.0;

pub struct ClaimVerdict<'a> {
    pub claim: &'a Claim,
    pub metric: &'a Metric,
    pub reading: Reading,
    /// How far off the claim may be. Absent where the cell has no estimate with an error.
    pub tolerance: Option<f64>,
    /// The distinct trials behind the reading; `None` if it was computed.
    trials: Option<f64>,
    /// Whether the metric is a rate, or has taken only the values 0 and 1 while the claim lies
    /// between them.
    is_rate: bool,
}

impl<'a> ClaimVerdict<'a> {
    pub(super) fn of(claim: &'a Claim, cell: &'a Cell, outcome: &Outcome) -> Self {
        let index = cell.metric(&claim.metric).expect("a claim names a metric of its cell");
        let tally = outcome.sample().map(|sample| sample.pooled(index));
        Self::new(claim, &cell.metrics()[index], outcome.reading(index), tally.as_ref())
    }

    fn new(claim: &'a Claim, metric: &'a Metric, reading: Reading, tally: Option<&Tally>) -> Self {
        let is_rate = metric.scale == Scale::Rate
            || (tally.is_some_and(Tally::is_rate) && (0.0..=1.0).contains(&claim.value));
        let trials = tally.map(Tally::distinct);
        let mut verdict = Self { claim, metric, reading, tolerance: None, trials, is_rate };
        verdict.tolerance = verdict.variance(tally).map(|variance| verdict.tolerance_for(variance));
        verdict
    }

    /// Whether the claim is within its tolerance, or `None` if there is nothing to test it against.
    pub fn agrees(&self) -> Option<bool> {
        Some(self.distance()? <= self.tolerance? + FLOAT_SLACK * self.claim.value.abs())
    }

    pub fn word(&self) -> Option<&'static str> {
        self.agrees().map(|agrees| if agrees { "agrees" } else { "differs" })
    }

    /// Whether the verdict tells nothing: the claim could hardly have failed, or failed by a few
    /// rare events.
    pub fn is_inconclusive(&self) -> bool {
        match self.agrees().zip(self.tolerance) {
            Some((true, tolerance)) => self.reading.estimate.is_none() || self.is_weak(tolerance),
            Some((false, _)) => self.hangs_on_few_events().unwrap_or(false),
            None => true,
        }
    }

    fn is_share(&self) -> bool {
        self.is_rate || self.metric.is_percent()
    }

    fn is_weak(&self, tolerance: f64) -> bool {
        let (value, is_percent) = (self.claim.value, self.is_share());
        let size = if is_percent { value.min(1.0 - value) } else { value.abs() };
        (size > 0.0 && tolerance > (0.5 + FLOAT_SLACK) * size)
            || (is_percent && tolerance > MAX_RATE_TOLERANCE)
    }

    /// Whether a claim of a rare rate would have agreed, had the variance been taken at our
    /// estimate and not at the claimed value.
    fn hangs_on_few_events(&self) -> Option<bool> {
        let theirs = self.claim.trials.map(|trials| trials as f64);
        let trials = self.trials.into_iter().chain(theirs).reduce(f64::min)?;
        let expected = trials * spread(self.claim.value);
        let tolerance = self.tolerance_for(spread(self.reading.estimate?.value));
        let is_rare = self.is_rate && expected > 0.0 && expected < FEW_EVENTS;
        Some(is_rare && self.distance()? <= tolerance)
    }

    /// The distance from the claim to the estimate, or else to the nearer bound.
    fn distance(&self) -> Option<f64> {
        let estimate = self.reading.estimate.map(|estimate| (estimate.value, estimate.value));
        let (low, high) = estimate.or(self.reading.only_bounds)?;
        Some((self.claim.value - self.claim.value.clamp(low, high)).abs())
    }

    /// The variance of one trial, if the claim is true.
    fn variance(&self, tally: Option<&Tally>) -> Option<f64> {
        let Claim { value, trials, rounded_to, .. } = *self.claim;
        let Some(estimate) = self.reading.estimate else {
            return self.reading.only_bounds.map(|_| spread(value));
        };
        // A rate of exactly 0 or 1 has no variance. A claim of 0 or 1 that was sampled or rounded
        // may only be close to it, so the variance is then taken at our estimate.
        let may_be_near = self.is_share() && (trials.is_some() || rounded_to.is_some());
        let mean = if may_be_near && spread(value) == 0.0 { estimate.value } else { value };
        match tally {
            Some(tally) => tally.variance_at(mean),
            None if self.metric.scale == Scale::Rate => Some(spread(mean)),
            None => Some(0.0),
        }
    }

    fn tolerance_for(&self, variance: f64) -> f64 {
        let of_mean = |trials: Option<f64>| trials.map_or(0.0, |trials| variance / trials);
        // Where we have only bounds, they include our own error already.
        let ours = of_mean(self.reading.estimate.and(self.trials));
        let theirs =
            self.claim.se.map_or(of_mean(self.claim.trials.map(|n| n as f64)), |se| se * se);
        self.claim.rounded_to.unwrap_or(0.0) / 2.0 + Z_99 * (ours + theirs).sqrt()
    }
}

/// The variance of a Bernoulli trial, p(1 − p).
fn spread(rate: f64) -> f64 {
    (rate * (1.0 - rate)).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tolerance, whether the claim agrees, and whether that is inconclusive.
    fn judge(value: f64, trials: Option<u64>, tally: &Tally) -> (f64, bool, bool) {
        let (source, name) = (String::new(), String::new());
        let claim =
            Claim { source, cell: 0, metric: name, value, rounded_to: None, trials, se: None };
        let scale = if matches!(tally, Tally::Whole(_)) { Scale::Whole } else { Scale::Rate };
        let metric = Metric::new("m", scale, "");
        let verdict = ClaimVerdict::new(&claim, &metric, tally.into(), Some(tally));
        (verdict.tolerance.unwrap(), verdict.agrees().unwrap(), verdict.is_inconclusive())
    }

    fn rate(successes: usize, trials: usize) -> Tally {
        Tally::rate(&Vec::from_iter((0..trials).map(|trial| f64::from(trial < successes))))
    }

    #[test]
    fn both_samples_count_with_the_variance_at_the_claimed_value() {
        let (tolerance, ..) = judge(0.2, Some(400), &rate(50, 100));
        assert!((tolerance - Z_99 * (0.16 / 100.0 + 0.16 / 400.0f64).sqrt()).abs() < 1e-15);
        assert_eq!(judge(9.0, Some(2), &Tally::whole(&[1.0, 3.0])).0, Z_99 * 2f64.sqrt());
    }

    #[test]
    fn one_event_refutes_never_but_not_none_seen() {
        assert_eq!(judge(0.0, None, &rate(1, 1000)), (0.0, false, false));
        assert!(judge(0.0, Some(100), &rate(1, 1000)).1);
    }

    #[test]
    fn a_test_that_could_hardly_fail_is_inconclusive() {
        for (value, trials, tally, expected) in [
            (0.042, Some(100), rate(580, 10_000), (true, true)),
            (0.052, Some(5000), rate(580, 10_000), (true, false)),
            (0.5, None, rate(50, 100), (true, true)),
            (0.9, None, rate(50, 100), (false, false)),
            (0.0001, None, rate(1, 1000), (false, true)),
            (0.0001, None, rate(20, 1000), (false, false)),
            (0.5, None, rate(400, 700).undecidable(1000), (true, true)),
            (0.1, None, rate(400, 700).undecidable(1000), (false, false)),
        ] {
            let (_, agrees, is_inconclusive) = judge(value, trials, &tally);
            assert_eq!((agrees, is_inconclusive), expected, "{value}");
        }
    }
}
