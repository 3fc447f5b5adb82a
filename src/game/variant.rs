//! One of the cells that a game makes from a file of several setups.

use super::{Parameter, Value};
use crate::input::Place;

/// Values that override a cell's settings, to make one of several cells from it. The first value
/// tells the variants apart, as an axis of a grid would.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Each with its parameter's path.
    pub(crate) values: Vec<(String, Value)>,
    pub(crate) place: Place,
}

impl Variant {
    /// A variant that sets `parameter` to `number`. `place` is where the file describes it.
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
