//! One of the cells that a file of positions makes.

use super::{Declaration, Parameter, Value};
use crate::input::Place;

/// Values to lay over a cell's settings. The first tells the variants apart, as an axis would.
#[derive(Clone, Debug)]
pub struct Variant {
    pub(crate) values: Vec<(Declaration, Value)>,
    pub(crate) place: Place,
}

impl Variant {
    /// A variant with its number, and the place that it comes from.
    pub fn new<T>(parameter: &Parameter<T>, number: i64, place: &Place) -> Self {
        Self { values: vec![(parameter.declare(), Value::Whole(number))], place: place.clone() }
    }

    /// Also sets a parameter whose values are text.
    #[must_use]
    pub fn with_text<T>(mut self, parameter: &Parameter<T>, text: &str) -> Self {
        self.values.push((parameter.declare(), Value::Text(text.into())));
        self
    }
}
