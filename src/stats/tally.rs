//! All that is kept of one metric's trials.

use serde::{Deserialize, Serialize};

use super::estimate::effective_trials;
use super::moments::Moments;
use super::{Estimate, Histogram, Interval};

/// Student's interval holds its level on a skewed metric once about this many trials have left
/// the usual value.
const ENOUGH_EVENTS: u64 = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Tally {
    Rate(Histogram),
    Whole(Histogram),
    Share(Moments),
    Real(Moments, Ties),
    /// A rate or a share, with the number of trials that could have gone either way.
    Undecidable(Box<Tally>, u64),
}

impl Tally {
    /// Tallies zeros and ones, or their differences.
    pub fn rate(values: &[f64]) -> Self {
        Self::Rate(Histogram::of_signs(values))
    }

    pub fn whole(values: &[f64]) -> Self {
        Self::Whole(Histogram::of(values))
    }

    pub fn share(values: &[f64]) -> Self {
        Self::Share(Moments::of(values))
    }

    pub fn real(values: &[f64]) -> Self {
        Self::Real(Moments::of(values), Ties::of(values))
    }

    /// Takes those of `trials` that had no value to be undecided.
    pub fn undecidable(self, trials: u64) -> Self {
        let undecided = trials - self.count();
        Self::Undecidable(Box::new(self), undecided)
    }

    /// Adds a tally of the same metric.
    pub fn merge(&mut self, other: &Self) {
        match (self, other) {
            (Self::Rate(ours), Self::Rate(theirs)) | (Self::Whole(ours), Self::Whole(theirs)) => {
                ours.merge(theirs)
            }
            (Self::Share(ours), Self::Share(theirs)) => ours.merge(theirs),
            (Self::Real(ours, our_ties), Self::Real(theirs, their_ties)) => {
                ours.merge(theirs);
                our_ties.merge(their_ties);
            }
            (Self::Undecidable(ours, undecided), Self::Undecidable(theirs, more)) => {
                ours.merge(theirs);
                *undecided += more;
            }
            _ => unreachable!("a metric has one scale"),
        }
    }

    /// The number of trials in which the metric had a value.
    pub fn count(&self) -> u64 {
        match self {
            Self::Rate(histogram) | Self::Whole(histogram) => histogram.total(),
            Self::Share(moments) | Self::Real(moments, _) => moments.count(),
            Self::Undecidable(decided, _) => decided.count(),
        }
    }

    /// `None` with no trials, or with so many undecided that there are only [bounds](Self::bounds).
    pub fn estimate(&self) -> Option<Estimate> {
        match self {
            Self::Rate(histogram) => Estimate::rate(histogram.count_of(1), histogram.total()),
            Self::Whole(histogram) => {
                Estimate::mean(&Moments::of_counts(histogram.counts().iter().copied()))
            }
            Self::Share(moments) => Estimate::share(moments),
            Self::Real(moments, _) => Estimate::mean(moments),
            Self::Undecidable(decided, undecided) => {
                let (estimate, (low, high)) = (decided.estimate()?, self.bounds()?);
                // Undecided trials are no fair sample, so leaving them out can mislead by their
                // whole share. That may pass only while sampling misleads by more.
                let bias = *undecided as f64 / (decided.count() + undecided) as f64;
                let interval = Some(Interval { low, high, ..estimate.interval? });
                (*undecided == 0 || bias <= estimate.half_width()? / 2.0)
                    .then_some(Estimate { interval, ..estimate })
            }
        }
    }

    /// The 95% interval. Undecided trials count as 0 at its low end, and as 1 at its high.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        let Self::Undecidable(decided, undecided) = self else {
            return self.estimate()?.interval.map(|interval| (interval.low, interval.high));
        };
        let taken_as = |value: i64| {
            let mut all = match **decided {
                Self::Rate(_) => Self::Rate(Histogram::repeating(value, *undecided)),
                _ => Self::Share(Moments::of_counts([(value, *undecided)])),
            };
            all.merge(decided);
            all.bounds()
        };
        Some((taken_as(0)?.0, taken_as(1)?.1))
    }

    /// The usual value of a mean that too few trials have left to trust its interval, and how many
    /// have.
    pub fn rare_events(&self) -> Option<(f64, u64)> {
        let (usual, times) = match self {
            Self::Whole(histogram) => {
                histogram.mode().map(|(value, times)| (value as f64, times))?
            }
            Self::Real(_, ties) => ties.commonest(),
            _ => return None,
        };
        let events = self.count() - times;
        (events < ENOUGH_EVENTS.min(self.count() / 4)).then_some((usual, events))
    }

    /// The variance that one trial would have if `mean` were the true mean.
    pub fn variance_at(&self, mean: f64) -> Option<f64> {
        let spread = |share: f64| (share * (1.0 - share)).max(0.0);
        let estimate = self.estimate()?;
        let (seen, se, n) = (estimate.value, estimate.interval?.se, self.count() as f64);
        // Rare events vary in proportion to how often they come.
        let growth = match self.rare_events() {
            Some((usual, 1..)) if seen != usual => ((mean - usual) / (seen - usual)).abs().max(1.0),
            _ => 1.0,
        };
        Some(match self {
            Self::Rate(_) => spread(mean),
            Self::Share(_) => spread(mean) * n / effective_trials(seen, se, self.count()),
            // Whole numbers cannot have a mean between two of them without varying this much.
            Self::Whole(_) => (growth * n * se * se).max(spread(mean - mean.floor())),
            Self::Real(..) => growth * n * se * se,
            Self::Undecidable(decided, _) => decided.variance_at(mean)?,
        })
    }

    /// The distribution of a whole-number metric.
    pub fn into_distribution(self) -> Option<Histogram> {
        match self {
            Self::Whole(histogram) => Some(histogram),
            _ => None,
        }
    }
}

/// The least value, zero and the greatest, each with how often it came. A metric of rare events
/// rests at one of the three.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ties([(f64, u64); 3]);

impl Ties {
    fn of(values: &[f64]) -> Self {
        let (least, greatest) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| {
            (if value < low { value } else { low }, if value > high { value } else { high })
        });
        let counted = |tie: f64| (tie, values.iter().filter(|&&value| value == tie).count() as u64);
        Self([least, 0.0, greatest].map(counted))
    }

    fn merge(&mut self, other: &Self) {
        for ((ours, &theirs), outwards) in self.0.iter_mut().zip(&other.0).zip([-1.0, 0.0, 1.0]) {
            if ours.0 == theirs.0 {
                ours.1 += theirs.1;
            } else if outwards * theirs.0 > outwards * ours.0 {
                *ours = theirs;
            }
        }
    }

    fn commonest(&self) -> (f64, u64) {
        self.0.into_iter().max_by_key(|&(_, times)| times).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deals(yes: usize, no: usize, undecided: usize) -> Tally {
        let values = [vec![1.0; yes], vec![0.0; no], vec![f64::NAN; undecided]].concat();
        Tally::rate(&values).undecidable(values.len() as u64)
    }

    #[test]
    fn many_undecided_trials_leave_only_bounds() {
        let wilson = |yes| Estimate::rate(yes, 1000).unwrap().bounds();
        assert_eq!(deals(400, 300, 300).estimate(), None);
        assert_eq!(deals(400, 300, 300).bounds(), Some((wilson(400).0, wilson(700).1)));
        assert_eq!(deals(0, 0, 1000).bounds(), Some((0.0, 1.0)));
        assert_eq!(deals(333, 666, 1).estimate().unwrap().value, 1.0 / 3.0);
        assert_eq!(deals(400, 600, 0).estimate(), Estimate::rate(400, 1000));
    }

    #[test]
    fn rare_events_are_found_however_the_trials_are_cut() {
        for (usual, rare) in [(0.0, [-1.0, 2.0]), (5.0, [6.0, 9.0]), (5.0, [1.0, 2.0])] {
            for tally in [Tally::whole, Tally::real] {
                let mut merged = tally(&[usual; 60]);
                for part in [&rare[..], &[usual; 40], &[f64::NAN]] {
                    merged.merge(&tally(part));
                }
                assert_eq!(merged.rare_events(), Some((usual, 2)));
                merged.merge(&tally(&[rare[0]; 48]));
                assert_eq!(merged.rare_events(), None);
            }
        }
    }

    #[test]
    fn no_events_is_not_no_variance() {
        assert_eq!(Tally::whole(&[0.0; 100]).variance_at(0.25), Some(0.1875));
        assert_eq!(Tally::share(&[0.0; 100]).variance_at(0.25), Some(0.1875));
    }
}
