//! The value of one metric in one cell, whether it was sampled or computed.

use crate::game::Quantity;
use crate::stats::{Estimate, Tally};

#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The number of trials in which the metric had a value; `None` if it was computed.
    pub n: Option<u64>,
    pub estimate: Option<Estimate>,
    /// The 95% interval, if so many trials were undecided that there is no estimate.
    pub only_bounds: Option<(f64, f64)>,
    /// The value as a fraction in lowest terms, where one is known.
    pub exact: Option<String>,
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
