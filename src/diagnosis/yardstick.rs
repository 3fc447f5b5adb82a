//! Estimates from a value for each game, whose bounds allow for the number of faults that are looked
//! for, and for the difference between players that were trained apart.

use itertools::Itertools;

use crate::stats::{Estimate, Evidence, Strictness, Tally};

/// A game's part of a ratio: what it adds above the line, and below.
pub type Fraction = (f64, f64);

/// Its methods take values by game, from the first game on. NaN leaves a game out.
#[derive(Clone)]
pub struct Yardstick {
    pub strictness: Strictness,
    /// By game, the camp that played it.
    pub camps: Vec<usize>,
    /// The difference between a good result and a bad one.
    pub large: f64,
}

impl Yardstick {
    /// The mean of values from 0 to 1.
    pub fn share(&self, values: &[f64]) -> Option<Evidence> {
        Some(self.across_camps(self.strictness.share(values)?, values).as_share())
    }

    /// The mean of any values, with its usual interval.
    pub fn mean(&self, values: &[f64], are_shares: bool) -> Option<Estimate> {
        let found = if are_shares { self.share(values) } else { self.difference(values) };
        Some(found?.estimate)
    }

    /// The mean of paired differences.
    pub fn difference(&self, values: &[f64]) -> Option<Evidence> {
        Some(self.across_camps(self.strictness.difference(values, self.large)?, values))
    }

    /// The mean gain of one list of results over another, in the games that both have.
    pub fn gain(&self, ours: &[f64], theirs: &[f64]) -> Option<Evidence> {
        self.difference(&ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect_vec())
    }

    /// The ratio of two sums, with the error of its linear approximation (the delta method).
    pub fn ratio(&self, fractions: &[Fraction]) -> Option<Evidence> {
        let above: f64 = fractions.iter().map(|fraction| fraction.0).sum();
        let below = Some(fractions.iter().map(|fraction| fraction.1).sum())
            .filter(|&sum: &f64| sum > 0.0)?;
        let (ratio, weight) = (above / below, below / fractions.len() as f64);
        let linear = |&(above, below): &Fraction| ratio + (above - ratio * below) / weight;
        let values = fractions.iter().map(linear).collect_vec();
        Some(self.across_camps(self.strictness.difference(&values, self.large / weight)?, &values))
    }

    fn across_camps(&self, pooled: Evidence, values: &[f64]) -> Evidence {
        let mean = |camp: usize| {
            let own = values.iter().zip(&self.camps).filter(|pair| *pair.1 == camp);
            Some(Tally::real(&own.map(|pair| *pair.0).collect_vec()).estimate()?.value)
        };
        mean(1).and_then(|second| Some(pooled.across_halves(mean(0)? - second))).unwrap_or(pooled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Trial};

    #[test]
    fn a_ratios_interval_holds_the_truth_nineteen_times_in_twenty() {
        let (strictness, camps) = (Strictness::for_tests(2), vec![0; 400]);
        let yardstick = Yardstick { strictness, camps, large: 1.0 };
        let holds = |&number: &u64| {
            let mut stream = Trial { seed: 0, number }.stream(Purpose::Chance);
            let mut fraction = |_| {
                let tries = stream.below(4);
                ((0..tries).filter(|_| stream.unit() < 0.3).count() as f64, tries as f64)
            };
            let found = yardstick.ratio(&(0..400).map(&mut fraction).collect_vec()).unwrap();
            let (low, high) = found.estimate.bounds();
            (low..high).contains(&0.3)
        };
        assert!((925..=975).contains(&(0..1000).filter(holds).count()));
    }
}
