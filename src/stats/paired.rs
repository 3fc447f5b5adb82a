//! Differences between two cells, paired by trial.

use std::collections::BTreeMap;

use super::{Estimate, Interval, Tally, Z_95, student};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub estimate: Estimate,
    /// Two-sided, against no difference. Absent for the mean of a single pair.
    pub p_value: Option<f64>,
}

impl Difference {
    /// From a tally of trial-by-trial differences.
    pub fn of(differences: &Tally) -> Option<Self> {
        let (all, pairs) = (differences.count() as f64, differences.distinct());
        if let Some([lost, gained]) = differences.signs() {
            let [gained, lost] = [gained, lost].map(|count| count as f64);
            let found = of_rates(gained * (pairs / all), lost * (pairs / all), pairs);
            let estimate = Estimate { value: (gained - lost) / all, ..found.estimate };
            return Some(Self { estimate, ..found });
        }
        let mean = differences.mean()?;
        let estimate = Estimate { value: mean.value, interval: mean.symmetric_interval() };
        Some(Self { estimate, p_value: mean.p_value() })
    }

    /// [`Self::of`], for differences that may all have been 0. These do not show how large an
    /// unseen one would be, so the interval is scaled by `reach`, the range of the metric itself.
    pub fn within_reach(differences: &Tally, reach: impl FnOnce() -> f64) -> Option<Self> {
        let mut found = Self::of(differences)?;
        if let (Some([0, 0]), Some(interval)) = (differences.signs(), &mut found.estimate.interval)
        {
            let reach = reach();
            (interval.low, interval.high) = (reach * interval.low, reach * interval.high);
        }
        Some(found)
    }
}

/// The difference of two paired rates, with the score interval of Tango (1998). The p-value is that
/// of McNemar (1947), z = (gained − lost) / √(gained + lost), which is Tango's score at a
/// difference of 0.
fn of_rates(gained: f64, lost: f64, pairs: f64) -> Difference {
    let value = (gained - lost) / pairs;
    let interval = Interval {
        se: (((gained + lost) / pairs - value * value).max(0.0) / pairs).sqrt(),
        low: -upper_score_bound(lost, gained, pairs),
        high: upper_score_bound(gained, lost, pairs),
    };
    let p_value = if gained == lost {
        1.0
    } else {
        student::normal_tails((gained - lost) / (gained + lost).sqrt())
    };
    Difference { estimate: Estimate { value, interval: Some(interval) }, p_value: Some(p_value) }
}

/// The largest difference that the score test does not reject, by bisection.
fn upper_score_bound(gained: f64, lost: f64, pairs: f64) -> f64 {
    let allows = |difference: f64| {
        // The maximum-likelihood share of lost pairs, given the difference, is a root of a
        // quadratic.
        let b = (2.0 * pairs - gained + lost) * difference - gained - lost;
        let c = -lost * difference * (1.0 - difference);
        let lost_share = ((b * b - 8.0 * pairs * c).max(0.0).sqrt() - b) / (4.0 * pairs);
        let variance = pairs * (2.0 * lost_share + difference * (1.0 - difference));
        pairs * difference - (gained - lost) <= Z_95 * variance.max(0.0).sqrt()
    };
    let (mut allowed, mut rejected) = ((gained - lost) / pairs, 1.0);
    for _ in 0..64 {
        let middle = (allowed + rejected) / 2.0;
        if allows(middle) { allowed = middle } else { rejected = middle }
    }
    allowed
}

/// The step-down adjustment of Holm (1979) for one family of p-values, returned in the order given.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut floor: f64 = 0.0;
    for (rank, &index) in order.iter().enumerate() {
        floor = floor.max((p_values[index] * (order.len() - rank) as f64).min(1.0));
        adjusted[index] = floor;
    }
    adjusted
}

/// Sums are whole numbers of this unit, so that they merge exactly.
const UNIT: f64 = 1.0 / (1u64 << 20) as f64;

/// The sum and the count of values from 0 to 1, in each block of trials. Blocks are the clusters
/// from which ratings estimate the covariance of matches that share their openings.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Blocks(BTreeMap<u8, (u64, u64)>);

impl Blocks {
    pub const COUNT: usize = 1 << u8::BITS;

    /// Assigns `values` to the blocks in turn, starting with block `first` modulo their number.
    pub fn of(values: &[f64], first: u64) -> Self {
        let mut blocks = Self::default();
        for (offset, value) in (0..).zip(values).filter(|(_, value)| !value.is_nan()) {
            blocks.add(first.wrapping_add(offset) as u8, ((value / UNIT).round() as u64, 1));
        }
        blocks
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&block, &totals)| self.add(block, totals));
    }

    /// Each block's contribution to the error of the overall `mean`.
    pub fn residuals(&self, mean: f64) -> Vec<f64> {
        let all: u64 = self.0.values().map(|&(_, count)| count).sum();
        let mut residuals = vec![0.0; Self::COUNT];
        for (&block, &(sum, count)) in &self.0 {
            residuals[usize::from(block)] = (sum as f64 * UNIT - count as f64 * mean) / all as f64;
        }
        residuals
    }

    fn add(&mut self, block: u8, (sum, count): (u64, u64)) {
        let totals = self.0.entry(block).or_default();
        *totals = (totals.0 + sum, totals.1 + count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The score statistic, with the nuisance share found by maximising the likelihood on a grid.
    fn score_by_search(gained: f64, lost: f64, pairs: f64, difference: f64) -> f64 {
        let term =
            |count: f64, share: f64| if count == 0.0 { 0.0 } else { count * libm::log(share) };
        let likelihood = |q: f64| {
            term(gained, q + difference)
                + term(lost, q)
                + term(pairs - gained - lost, 1.0 - 2.0 * q - difference)
        };
        let (from, to) = ((-difference).max(0.0), (1.0 - difference) / 2.0);
        let shares = (1..200_000).map(|step| from + (to - from) * f64::from(step) / 200_000.0);
        let share = shares.max_by(|&a, &b| likelihood(a).total_cmp(&likelihood(b))).unwrap();
        (gained - lost - pairs * difference)
            / (pairs * (2.0 * share + difference * (1.0 - difference))).sqrt()
    }

    #[test]
    fn the_score_interval_ends_where_the_score_test_rejects() {
        for (gained, lost, pairs) in
            [(12.0, 2.0, 50.0), (0.0, 0.0, 30.0), (0.0, 7.0, 40.0), (300.0, 280.0, 5000.0)]
        {
            let (low, high) = of_rates(gained, lost, pairs).estimate.bounds();
            assert!((score_by_search(gained, lost, pairs, low) - Z_95).abs() < 1e-3);
            assert!((score_by_search(gained, lost, pairs, high) + Z_95).abs() < 1e-3);
        }
    }

    #[test]
    fn mcnemars_statistic_of_four_has_its_chi_squared_tail() {
        assert!((of_rates(12.0, 4.0, 100.0).p_value.unwrap() - 0.045_500_26).abs() < 1e-8);
    }

    #[test]
    fn identical_columns_do_not_differ() {
        for tally in [Tally::rate, Tally::whole, Tally::real] {
            let difference = Difference::of(&tally(&[0.0; 10])).unwrap();
            assert_eq!((difference.estimate.value, difference.p_value), (0.0, Some(1.0)));
        }
    }

    #[test]
    fn differences_of_zeros_and_ones_are_those_of_rates() {
        let values = [vec![1.0; 7], vec![-1.0; 2], vec![0.0; 40]].concat();
        assert_eq!(Difference::of(&Tally::real(&values)), Some(of_rates(7.0, 2.0, 49.0)));
    }

    #[test]
    fn two_equal_differences_establish_nothing() {
        let p_value = |pairs| Difference::of(&Tally::real(&vec![2.5; pairs])).unwrap().p_value;
        assert!(p_value(2) > Some(0.05) && p_value(20) < Some(0.001));
    }

    #[test]
    fn holm_steps_down_and_never_reorders() {
        assert_eq!(holm(&[0.5, 0.01, 0.015625, 0.015, 0.625]), [1.0, 0.05, 0.06, 0.06, 1.0]);
    }
}
