//! All that is kept of one metric's trials.

use super::moments::Moments;
use super::{Estimate, Histogram, Interval};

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
        Self::Undecidable(Histogram::of(
            &values
                .iter()
                .map(|&value| if value.is_nan() { OPEN as f64 } else { value })
                .collect::<Vec<_>>(),
        ))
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
            Self::Undecidable(histogram) => {
                let rate = |successes: u64| {
                    Estimate::rate(successes, histogram.total()).map(|rate| rate.bounds())
                };
                let (yes, open) = (histogram.count_of(1), histogram.count_of(OPEN));
                let decided = Estimate::rate(yes, self.count())?;
                Some(Estimate {
                    interval: Some(Interval {
                        low: rate(yes)?.0,
                        high: rate(yes + open)?.1,
                        ..decided.interval?
                    }),
                    ..decided
                })
            }
            Self::Share(moments) => Estimate::share(moments),
            Self::Real(moments) => Estimate::mean(moments),
        }
    }

    /// The distribution of a whole-number metric.
    pub fn distribution(&self) -> Option<&Histogram> {
        match self {
            Self::Whole(histogram) => Some(histogram),
            _ => None,
        }
    }
}
