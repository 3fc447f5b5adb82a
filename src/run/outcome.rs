//! What running a cell gives.

use super::Sample;
use crate::game::{Answer, Quantity};
use crate::stats::{Estimate, Tally};

pub enum Outcome {
    Sampled(Sample),
    Computed(Answer),
}

/// One metric of one cell.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The trials in which it had a value; `None` if it was computed.
    pub n: Option<u64>,
    pub estimate: Option<Estimate>,
    /// The 95% interval, where undecided trials leave nothing more.
    pub only_bounds: Option<(f64, f64)>,
    /// The value as a fraction in lowest terms, where one is known.
    pub exact: Option<String>,
}

impl Outcome {
    /// The metric at this position, pooled over seeds.
    pub fn reading(&self, metric: usize) -> Reading {
        match self {
            Self::Sampled(sample) => Reading::from(&sample.pooled(metric)),
            Self::Computed(answer) => {
                answer.quantity(metric).map(Reading::from).unwrap_or_default()
            }
        }
    }

    pub fn sample(&self) -> Option<&Sample> {
        match self {
            Self::Sampled(sample) => Some(sample),
            Self::Computed(_) => None,
        }
    }

    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Self::Sampled(_) => None,
            Self::Computed(answer) => Some(answer),
        }
    }

    pub fn status(&self) -> &'static str {
        match self {
            Self::Sampled(sample) if sample.capped => "capped",
            Self::Computed(answer) if !answer.is_solved() => "unsolved",
            _ => "done",
        }
    }
}

impl From<&Tally> for Reading {
    fn from(tally: &Tally) -> Self {
        let estimate = tally.estimate();
        let only_bounds = if estimate.is_none() { tally.bounds() } else { None };
        Self { n: Some(tally.count()), estimate, only_bounds, exact: None }
    }
}

impl From<&Quantity> for Reading {
    fn from(quantity: &Quantity) -> Self {
        let exact = match quantity {
            Quantity::Exact(fraction) => Some(fraction.to_string()),
            Quantity::Float(_) => None,
        };
        Self { estimate: Some(Estimate::certain(quantity.to_f64())), exact, ..Self::default() }
    }
}
