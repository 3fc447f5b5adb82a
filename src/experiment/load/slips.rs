//! Warnings about values that are allowed, but were probably not meant.

use crate::experiment::document::{Fields, Node, Toml, percentage_warning};
use crate::experiment::model::Experiment;
use crate::game::Metric;
use crate::input::Problem;

/// No interval of a rate, or of a difference of rates, is wider at the first test of `precision`.
const WIDEST_HALF_WIDTH: f64 = 0.2;
/// No rate has a larger standard error.
const LARGEST_ERROR: f64 = 0.5;

/// The warnings about a file that has been read without an error.
pub fn slips(top: &Fields<'_>, experiment: &Experiment) -> Vec<Problem> {
    let is_percent = |name: &str| experiment.schema.metric(name).is_some_and(Metric::is_percent);
    let mut suspects = Vec::new();
    if experiment.presentation.band.as_ref().is_some_and(|band| is_percent(&band.metric)) {
        suspects.extend(top.get("band").and_then(|band| above(band, "to", 1.0)));
    }
    if experiment.precision.as_ref().is_some_and(|precision| is_percent(&precision.metric)) {
        suspects.extend(
            top.get("precision").and_then(|node| above(node, "half_width", WIDEST_HALF_WIDTH)),
        );
    }
    for (node, claim) in top.list("claims").iter().zip(&experiment.claims) {
        if is_percent(&claim.metric) {
            // A figure that is rounded to more than twice its size would have been printed as 0.
            let coarsest = if claim.value > 0.0 { (2.0 * claim.value).min(0.5) } else { 0.5 };
            let limits = [("value", 1.0), ("se", LARGEST_ERROR), ("rounded_to", coarsest)];
            suspects.extend(limits.into_iter().filter_map(|(key, most)| above(node, key, most)));
        }
    }
    suspects.into_iter().map(percentage_warning).chain(lone_seed(top)).collect()
}

/// The entry `key` of a table, if its number is above `most`.
fn above<'a>(table: &'a Node, key: &str, most: f64) -> Option<(&'a Node, f64)> {
    let entry = table.entries().ok()?.iter().find(|entry| entry.is_named(key))?;
    Some((entry, entry.number().ok().filter(|&number| number > most)?))
}

/// `seeds = 3` looks like a count, but is the one seed 3.
fn lone_seed(top: &Fields<'_>) -> Option<Problem> {
    let node = top.get("seeds").filter(|node| !matches!(node.toml, Toml::List(_)))?;
    let seed = node.whole().ok()?;
    let problem = node.place.problem(format!("`seeds = {seed}` runs only the one seed {seed}"));
    Some(problem.help(format!(
        "for several, list them, as in `seeds = [1, 2, 3]`; for one, write `seed = {seed}`"
    )))
}
