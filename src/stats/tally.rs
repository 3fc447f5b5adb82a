//! All that is kept of one metric's trials.

use super::moments::Moments;
use super::{Estimate, Histogram, Interval};

/// What an undecided trial is counted as, beside 0 and 1.
const OPEN: i64 = 2;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Tally {
    Rate(Histogram),
    /// A rate in which the trials that could have gone either way count as [`OPEN`].
    Undecidable(Histogram),
    Whole(Histogram),
    Share(Moments),
    Real(Moments),
}

impl Tally {
    /// Tallies zeros and ones, or their differences.
    pub fn rate(values: &[f64]) -> Self {
        Self::Rate(Histogram::of_signs(values))
    }

    /// Tallies zeros and ones, and NaN for the undecided.
    pub fn undecidable(values: &[f64]) -> Self {
        let marked = |&value: &f64| if value.is_nan() { OPEN as f64 } else { value };
        Self::Undecidable(Histogram::of(&values.iter().map(marked).collect::<Vec<_>>()))
    }

    pub fn whole(values: &[f64]) -> Self {
        Self::Whole(Histogram::of(values))
    }

    pub fn share(values: &[f64]) -> Self {
        Self::Share(Moments::of(values))
    }

    pub fn real(values: &[f64]) -> Self {
        Self::Real(Moments::of(values))
    }

    /// Adds a tally of the same metric.
    pub fn merge(&mut self, other: &Self) {
        match (self, other) {
            (Self::Rate(ours), Self::Rate(theirs))
            | (Self::Undecidable(ours), Self::Undecidable(theirs))
            | (Self::Whole(ours), Self::Whole(theirs)) => ours.merge(theirs),
            (Self::Share(ours), Self::Share(theirs)) | (Self::Real(ours), Self::Real(theirs)) => {
                ours.merge(theirs)
            }
            _ => unreachable!("a metric has one scale"),
        }
    }

    /// The number of trials in which the metric had a value.
    pub fn count(&self) -> u64 {
        match self {
            Self::Rate(histogram) | Self::Whole(histogram) => histogram.total(),
            Self::Undecidable(histogram) => histogram.total() - histogram.count_of(OPEN),
            Self::Share(moments) | Self::Real(moments) => moments.count(),
        }
    }

    pub fn estimate(&self) -> Option<Estimate> {
        match self {
            Self::Rate(histogram) => Estimate::rate(histogram.count_of(1), histogram.total()),
            Self::Whole(histogram) => {
                Estimate::mean(&Moments::of_counts(histogram.counts().iter().copied()))
            }
            Self::Undecidable(histogram) => undecidable_rate(histogram),
            Self::Share(moments) => Estimate::share(moments),
            Self::Real(moments) => Estimate::mean(moments),
        }
    }

    /// The distribution of a whole-number metric.
    pub fn into_distribution(self) -> Option<Histogram> {
        match self {
            Self::Whole(histogram) => Some(histogram),
            _ => None,
        }
    }
}

/// The rate among the decided trials. Its interval counts the others as 0 at the low end, and as
/// 1 at the high.
fn undecidable_rate(histogram: &Histogram) -> Option<Estimate> {
    let (yes, open, all) = (histogram.count_of(1), histogram.count_of(OPEN), histogram.total());
    let decided = Estimate::rate(yes, all - open)?;
    let (low, _) = Estimate::rate(yes, all)?.bounds();
    let (_, high) = Estimate::rate(yes + open, all)?.bounds();
    Some(Estimate { interval: Some(Interval { low, high, ..decided.interval? }), ..decided })
}
