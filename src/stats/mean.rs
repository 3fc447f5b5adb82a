//! The interval of a mean: Student's, corrected where the sample has hardly varied.

use super::{Estimate, Interval, Z_95, student};

/// What a sample of numbers shows of their mean.
pub struct Mean {
    pub value: f64,
    /// Absent with fewer than two distinct trials.
    pub se: Option<f64>,
    /// The number of distinct trials.
    pub trials: f64,
    pub least: f64,
    pub greatest: f64,
    /// The value that all or nearly all trials had, if there is one.
    pub usual: Option<f64>,
}

impl Mean {
    /// A sample with no negative value gets no negative bound.
    pub fn estimate(&self) -> Estimate {
        let floor = if self.least >= 0.0 { 0.0 } else { f64::NEG_INFINITY };
        let interval = self.skewed_interval().or_else(|| self.symmetric_interval());
        let floored = |interval: Interval| Interval { low: interval.low.max(floor), ..interval };
        Estimate { value: self.value, interval: interval.map(floored) }
    }

    pub fn symmetric_interval(&self) -> Option<Interval> {
        let half = self.cautious_error()? * student::critical_95(self.degrees());
        Some(Interval { se: self.se?, low: self.value - half, high: self.value + half })
    }

    /// The two-sided t-test of a mean of 0.
    pub fn p_value(&self) -> Option<f64> {
        match self.value {
            0.0 => Some(1.0),
            value => Some(student::tails(value / self.cautious_error()?, self.degrees())),
        }
    }

    /// The size of a departure from the `usual` value: the largest seen. Where none was seen, it
    /// is taken to be a change of sign, as from a loss to a win, or 1 from a value of 0.
    pub fn departure(&self, usual: f64) -> f64 {
        let sizes = [f64::max(self.greatest - usual, usual - self.least), 2.0 * usual.abs()];
        sizes.into_iter().find(|&size| size > 0.0).unwrap_or(1.0)
    }

    /// The interval for rare departures that all go one way. Their variance grows in proportion to
    /// their mean, as a Poisson count's does, so the ends solve (seen − mean)² = z² se² mean /
    /// seen. This is the score interval of a Poisson mean (Rao's score test, inverted), scaled to
    /// the sample's variance.
    fn skewed_interval(&self) -> Option<Interval> {
        let usual = self.usual.filter(|usual| [self.least, self.greatest].contains(usual))?;
        let (se, seen) = (self.se.filter(|&se| se > 0.0)?, self.value - usual);
        let shift = Some(Z_95 * Z_95 / 2.0 * se * (se / seen)).filter(|shift| shift.is_finite())?;
        let half = libm::hypot(Z_95 * se, shift);
        Some(Interval { se, low: self.value + shift - half, high: self.value + shift + half })
    }

    /// The standard error, inflated by as many unseen departures as the interval of Wilson (1927)
    /// allows a rate with no events: a share of z² / (n + z²). The correction is playlab's own.
    fn cautious_error(&self) -> Option<f64> {
        let se = self.se?;
        let unseen = |usual: f64| self.departure(usual) * Z_95 / (self.trials + Z_95 * Z_95);
        Some(self.usual.map_or(se, |usual| libm::hypot(se, unseen(usual))))
    }

    fn degrees(&self) -> u64 {
        (self.trials.round() as u64 - 1).max(1)
    }
}
