//! Simultaneous bounds, which allow for the number of faults that a diagnosis tests for.

use super::estimate::{effective_trials, wilson_at};
use super::moments::Moments;
use super::{Estimate, Interval, Z_95, student};

/// The family-wise error rate: the greatest chance that any of the one-sided bounds is wrong.
const FAMILY_ERROR: f64 = 0.05;
/// Differences that were all 0 cannot show that large ones are rare, so this many large ones are
/// assumed.
const UNSEEN_DIFFERENCES: f64 = 1.0;

/// An estimate with its usual interval, and the wider bounds by which a fault is judged.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Evidence {
    pub estimate: Estimate,
    pub low: f64,
    pub high: f64,
}

impl Evidence {
    /// Allows for the two halves of the sample, whose means are `gap` apart, being unlike. What
    /// sampling cannot explain of the gap is a random effect (DerSimonian and Laird, 1986).
    pub fn across_halves(self, gap: f64) -> Self {
        let (value, Some(interval)) = (self.estimate.value, self.estimate.interval) else {
            return self;
        };
        let unexplained = (gap * gap / 4.0 - interval.se * interval.se).max(0.0).sqrt();
        let reach = |bound: f64| libm::hypot(bound - value, Z_95 * unexplained);
        let se = libm::hypot(interval.se, unexplained);
        let interval =
            Interval { se, low: value - reach(interval.low), high: value + reach(interval.high) };
        let estimate = Estimate { value, interval: Some(interval) };
        Self { estimate, low: value - reach(self.low), high: value + reach(self.high) }
    }

    /// The same, with no bound below 0 or above 1.
    pub fn as_share(mut self) -> Self {
        let usual = self.estimate.interval.iter_mut().flat_map(|all| [&mut all.low, &mut all.high]);
        usual
            .chain([&mut self.low, &mut self.high])
            .for_each(|bound| *bound = bound.clamp(0.0, 1.0));
        self
    }

    pub fn value(self) -> f64 {
        self.estimate.value
    }
}

/// The critical value z: how many standard errors a simultaneous bound lies from its estimate.
#[derive(Clone, Copy, Debug)]
pub struct Strictness(f64);

impl Strictness {
    /// The Bonferroni correction (Dunn, 1961): the least z, from 1.96 up, at which `tests` × P(Z >
    /// z) is within [`FAMILY_ERROR`].
    pub fn for_tests(tests: usize) -> Self {
        let (mut low, mut high) = (Z_95, 10.0);
        for _ in 0..50 {
            let z = low.midpoint(high);
            let is_enough = student::normal_tails(z) / 2.0 * tests as f64 <= FAMILY_ERROR;
            *(if is_enough { &mut high } else { &mut low }) = z;
        }
        Self(high)
    }

    /// Whether a gap is significant. `half_width` is that of its 95% interval.
    pub fn shows(self, gap: f64, half_width: f64) -> bool {
        gap > self.0 / Z_95 * half_width
    }

    /// The mean of values from 0 to 1, with Wilson's bounds.
    pub fn share(self, values: &[f64]) -> Option<Evidence> {
        let moments = Moments::of(values);
        let estimate = Estimate::share(&moments)?;
        let se = estimate.interval?.se;
        let trials = effective_trials(estimate.value, se, moments.count() as f64);
        let Interval { low, high, .. } = wilson_at(self.0, estimate.value, trials, se);
        Some(Evidence { estimate, low, high })
    }

    /// The mean of paired differences, with Student's bounds. `large` is the difference between a
    /// win and a loss.
    pub fn difference(self, differences: &[f64], large: f64) -> Option<Evidence> {
        let moments = Moments::of(differences);
        let estimate = Estimate::mean(&moments)?;
        let count = moments.count();
        let unseen = UNSEEN_DIFFERENCES.sqrt() * large / count as f64;
        let se = libm::hypot(estimate.interval?.se, unseen);
        let half = se * self.0 * student::critical_95(count - 1) / Z_95;
        Some(Evidence { estimate, low: estimate.value - half, high: estimate.value + half })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_tests_need_wider_bounds() {
        let z = |tests| (Strictness::for_tests(tests).0 * 1000.0).round();
        assert_eq!([z(2), z(10), z(50)], [1960.0, 2576.0, 3090.0]);
    }

    #[test]
    fn halves_that_disagree_are_both_within_the_interval() {
        let values = [[0.1, 0.3], [0.7, 0.9]].map(|half| half.repeat(500)).concat();
        let pooled = Strictness::for_tests(2).share(&values).unwrap();
        assert!(
            pooled.high < 0.53 && (pooled.across_halves(0.01).high - pooled.high).abs() < 1e-12
        );
        let (low, high) = pooled.across_halves(0.6).estimate.bounds();
        assert!(low < 0.2 && high > 0.8);
    }

    #[test]
    fn no_difference_seen_is_not_no_difference() {
        let found = Strictness::for_tests(2).difference(&[0.0; 100], 1.0).unwrap();
        assert!((0.019..0.021).contains(&found.high) && found.low == -found.high);
    }
}
