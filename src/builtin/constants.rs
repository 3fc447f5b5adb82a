//! The constants that a user names in a player's formula. Each becomes a parameter.

use indexmap::IndexSet;

use crate::formula::Formula;
use crate::game::{Field, Written};

/// The largest magnitude of a constant.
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
        // Accept every key, so that the user is told of the broken formula and not of an unknown key.
        Err(_) => keys.iter().map(|&key| key.to_owned()).collect(),
    };
    let constants = names.iter().filter(|&name| !is_taken(name) && keys.contains(&**name));
    constants
        .map(|name| {
            Field::number(name, -MAX_CONSTANT..=MAX_CONSTANT, None, "a constant of the formula")
        })
        .collect()
}
