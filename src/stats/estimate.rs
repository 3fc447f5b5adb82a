//! Estimates with their 95% intervals.

use super::moments::{Moments, distinct};
use super::{Z_95, student};

/// The departures that a sample of shares is assumed to have missed. It is just over z² / 2, the
/// least with which the interval never narrows as the mean leaves 0 or 1.
const UNSEEN_EVENTS: f64 = 2.0;

/// A mean or a rate, and how well it is known.
///
/// ```
/// # use playlab::{Experiment, Overrides, Results, catalog};
/// let text = "game = 'memory'\nmethod = 'exact'\nparams = { symbols = 4, length = 2 }";
/// # let mut experiment = Experiment::parse(text, "e.toml".as_ref(), &catalog(), &Overrides::default())?;
/// let estimate = Results::compute(&mut experiment)?.estimate(0, "has_repeat").unwrap();
/// assert_eq!(estimate.value, 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// Absent for the mean of a single value.
    pub interval: Option<Interval>,
}

/// A 95% confidence interval. The interval of a computed value has no width.
///
/// ```
/// # use playlab::{Experiment, Overrides, Results, catalog};
/// let text = "game = 'memory'\ntrials = 1000\nparams = { symbols = 4, length = 2 }";
/// # let mut experiment = Experiment::parse(text, "e.toml".as_ref(), &catalog(), &Overrides::default())?;
/// let estimate = Results::compute(&mut experiment)?.estimate(0, "has_repeat").unwrap();
/// let interval = estimate.interval.unwrap();
/// assert!(interval.low < estimate.value && estimate.value < interval.high);
/// assert!((estimate.value - 0.25).abs() < 4.0 * interval.se);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Interval {
    /// The standard error.
    pub se: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    pub(crate) fn between(low: f64, high: f64) -> Self {
        Self { se: (high - low) / (2.0 * Z_95), low, high }
    }
}

impl Estimate {
    /// A value with no sampling error.
    pub(crate) fn certain(value: f64) -> Self {
        Self { value, interval: Some(Interval { se: 0.0, low: value, high: value }) }
    }

    /// A rate, with Wilson's score interval.
    pub(crate) fn rate(successes: u64, trials: u64) -> Option<Self> {
        Self::repeated_rate(successes, trials, 1.0)
    }

    /// [`Self::rate`] where each distinct trial was played `copies` times.
    pub(super) fn repeated_rate(successes: u64, trials: u64, copies: f64) -> Option<Self> {
        let (p, n) = (successes as f64 / trials as f64, distinct(trials, copies));
        (trials > 0)
            .then(|| Self { value: p, interval: Some(wilson(p, n, (p * (1.0 - p) / n).sqrt())) })
    }

    /// A mean of values from 0 to 1, with Wilson's interval at the [effective sample
    /// size](effective_trials), which stays within 0 and 1.
    pub(super) fn share(moments: &Moments) -> Option<Self> {
        Self::repeated_share(moments, 1.0)
    }

    /// [`Self::share`] where each distinct trial was played `copies` times.
    pub(super) fn repeated_share(moments: &Moments, copies: f64) -> Option<Self> {
        let (p, se) = (moments.mean()?, moments.error_with(copies).unwrap_or(0.0));
        let trials = effective_trials(p, se, distinct(moments.count(), copies));
        Some(Self { value: p, interval: Some(wilson(p, trials, se)) })
    }

    /// A mean, with the interval of Student (1908): mean ± t × standard error.
    pub(super) fn mean(moments: &Moments) -> Option<Self> {
        let value = moments.mean()?;
        let interval = moments.standard_error().map(|se| {
            let half = se * student::critical_95(moments.count() - 1);
            Interval { se, low: value - half, high: value + half }
        });
        Some(Self { value, interval })
    }

    /// The estimate of 1 − p, from that of a share p.
    pub(crate) fn complement(self) -> Self {
        let turned = |Interval { se, low, high }| Interval { se, low: 1.0 - high, high: 1.0 - low };
        Self { value: 1.0 - self.value, interval: self.interval.map(turned) }
    }

    pub(crate) fn half_width(&self) -> Option<f64> {
        self.interval.map(|interval| (interval.high - interval.low) / 2.0)
    }

    /// How far the interval reaches below the value, and above it.
    pub(crate) fn margins(&self) -> Option<[f64; 2]> {
        self.interval.map(|interval| [self.value - interval.low, interval.high - self.value])
    }

    /// The interval's ends, or the value twice where there is no interval.
    pub(crate) fn bounds(&self) -> (f64, f64) {
        self.interval.map_or((self.value, self.value), |interval| (interval.low, interval.high))
    }
}

/// The effective sample size of `trials` shares with this mean and standard error: the number of
/// Bernoulli trials with the same variance, p (1 − p) / se², as in Korn and Graubard (1998).
///
/// A sample with little variation cannot show that large departures are rare, so the size is capped
/// as if [`UNSEEN_EVENTS`] of them had come. One draw among nothing but wins then widens the
/// interval. The cap is playlab's own.
pub fn effective_trials(mean: f64, se: f64, trials: f64) -> f64 {
    let (n, spread) = (trials, mean * (1.0 - mean));
    let most = n * (1.0 + n * spread / UNSEEN_EVENTS);
    if se > 0.0 { most.min(spread / (se * se)) } else { most }
}

fn wilson(p: f64, n: f64, se: f64) -> Interval {
    wilson_at(Z_95, p, n, se)
}

/// The score interval of Wilson (1927): (p + k/2 ± √(k p (1 − p) + k²/4)) / (1 + k), where k = z² /
/// n.
pub(super) fn wilson_at(z: f64, p: f64, n: f64, se: f64) -> Interval {
    let k = z * z / n;
    let middle = (p + k / 2.0) / (1.0 + k);
    let half = (k * p * (1.0 - p) + k * k / 4.0).sqrt() / (1.0 + k);
    Interval {
        se,
        low: if p == 0.0 { 0.0 } else { middle - half },
        high: if p == 1.0 { 1.0 } else { middle + half },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples of Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
    #[test]
    fn wilson_intervals_match_published_examples() {
        for (successes, trials, expected) in [
            (81, 263, (0.2553, 0.3662)),
            (15, 148, (0.0624, 0.1605)),
            (0, 20, (0.0, 0.1611)),
            (1, 29, (0.0061, 0.1718)),
        ] {
            let (low, high) = Estimate::rate(successes, trials).unwrap().bounds();
            assert!(
                (low - expected.0).abs() < 5e-5 && (high - expected.1).abs() < 5e-5,
                "{low} {high}"
            );
        }
    }

    /// The figures that `docs/statistics.md` gives, summed over the binomial distribution.
    #[test]
    fn wilson_coverage_dips_below_five_expected_events() {
        use statrs::distribution::{Binomial, Discrete};
        let coverage = |events: f64| {
            let (rate, binomial) =
                (events / 10_000.0, Binomial::new(events / 10_000.0, 10_000).unwrap());
            let covers = |&successes: &u64| {
                Estimate::rate(successes, 10_000)
                    .map(|found| found.bounds())
                    .is_some_and(|(low, high)| low <= rate && rate <= high)
            };
            (0..100).filter(covers).map(|successes| binomial.pmf(successes)).sum::<f64>()
        };
        let least = |hundredths: std::ops::Range<u32>| {
            (1000.0
                * hundredths.map(|events| coverage(f64::from(events) / 100.0)).fold(1.0, f64::min))
            .round()
        };
        assert_eq!([least(1..100), least(100..500), least(500..3000)], [844.0, 916.0, 935.0]);
    }

    #[test]
    fn a_draw_in_a_whitewash_widens_the_interval() {
        for trials in [2, 10, 100, 1000] {
            let with_draws = |draws: usize| {
                let points = (0..trials).map(|trial| if trial < draws { 0.25 } else { 0.0 });
                Estimate::share(&Moments::of(&Vec::from_iter(points))).unwrap()
            };
            assert_eq!(with_draws(0).bounds(), Estimate::rate(0, trials as u64).unwrap().bounds());
            assert!(
                (0..trials)
                    .all(|draws| with_draws(draws + 1).bounds().1 > with_draws(draws).bounds().1)
            );
            assert!(trials < 100 || with_draws(1).half_width() > with_draws(0).half_width());
        }
    }

    #[test]
    fn a_small_sample_gets_students_interval() {
        let (low, high) = Estimate::mean(&Moments::of(&[1.0, 2.0, 3.0])).unwrap().bounds();
        assert!((low + 0.484_138).abs() < 1e-6 && (high - 4.484_138).abs() < 1e-6);
        assert_eq!(
            Estimate::mean(&Moments::of(&[5.0])),
            Some(Estimate { value: 5.0, interval: None })
        );
        assert_eq!(Estimate::mean(&Moments::of(&[])), None);
    }
}
