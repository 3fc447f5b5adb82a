//! Hints for a percentage that was written where a fraction of 1 belongs.

use super::Node;
use crate::input::Problem;

/// The warning for a `number` that is too large for a metric from 0 to 1.
pub fn percentage_warning((node, number): (&Node, f64)) -> Problem {
    let message = format!(
        "`{} = {number}` looks like a percentage, and is taken as {}%, because this metric runs from 0 to 1",
        node.key,
        scaled(number, 2)
    );
    node.place.problem(message).help(as_fraction(number))
}

/// How to write what was meant as a percentage.
pub fn as_fraction(percent: f64) -> String {
    format!("for {percent} percent, write {}", scaled(percent, -2))
}

/// `number` times a power of ten, with no stray digits.
fn scaled(number: f64, power: i32) -> f64 {
    format!("{number}e{power}").parse().unwrap_or(number)
}
