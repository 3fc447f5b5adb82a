//! The numbers that a user's formula reads under names of their own, which become parameters.

use indexmap::IndexSet;

use super::{Field, Written};
use crate::formula::Formula;

/// The largest size of a constant that a user makes up.
const MAX_CONSTANT: f64 = 1e15;

/// A parameter for each name that some formula reads and some key sets.
pub fn formula_constants(
    written: &Written,
    formula_key: &str,
    is_taken: fn(&str) -> bool,
) -> Vec<Field> {
    let keys: IndexSet<&str> = written.iter().map(|(key, _)| &**key).collect();
    let scores =
        written.iter().filter(|(key, _)| key == formula_key).filter_map(|(_, text)| text.as_ref());
    let formulas: Result<Vec<Formula>, _> =
        scores.map(|(text, place)| Formula::parse(text, place)).collect();
    let names: IndexSet<String> = match formulas {
        Ok(formulas) => formulas
            .iter()
            .flat_map(Formula::names)
            .map(|name| name.text.to_ascii_lowercase())
            .collect(),
        // A formula with a mistake in it will say so itself, as long as its constants are let in.
        Err(_) => keys.iter().map(|&key| key.to_owned()).collect(),
    };
    let constants = names.iter().filter(|&name| !is_taken(name) && keys.contains(&**name));
    constants
        .map(|name| {
            Field::number(name, -MAX_CONSTANT..=MAX_CONSTANT, None, "a constant of the formula")
        })
        .collect()
}
