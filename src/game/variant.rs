//! One of the cells that a game makes from a file of several setups.

use super::{Parameter, Value};
use crate::input::Place;

/// Values to lay over a cell's settings, for one of the cells that a file of several makes. The
/// first tells the variants apart, as an axis would.
#[derive(Clone, Debug)]
pub struct Variant {
    /// By path.
    pub(crate) values: Vec<(String, Value)>,
    pub(crate) place: Place,
}

impl Variant {
    /// A variant with its number, and the place that it comes from.
    pub(crate) fn new<T>(parameter: &Parameter<T>, number: i64, place: &Place) -> Self {
        Self {
            values: vec![(parameter.name().to_owned(), Value::Whole(number))],
            place: place.clone(),
        }
    }

    /// Also sets a parameter whose values are text.
    #[must_use]
    pub(crate) fn with_text<T>(mut self, parameter: &Parameter<T>, text: &str) -> Self {
        self.values.push((parameter.name().to_owned(), Value::Text(text.into())));
        self
    }
}
