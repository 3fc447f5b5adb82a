//! What is allowed and yet looks like a slip: settings that change nothing, and unlikely values.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::Experiment;
use super::assignment::Assignment;
use super::axis::Point;
use super::case::Case;
use super::document::{Item, Node};
use super::layers::Layers;
use super::read::Fields;
use crate::game::{Method, Metric};
use crate::input::{Problem, list};

/// The complaint about each setting, which becomes `None` once the setting has had an effect.
#[derive(Default)]
pub struct Usage {
    written: IndexMap<(Arc<str>, usize), Option<Problem>>,
    overrides: IndexMap<Arc<str>, Option<Problem>>,
}

impl Usage {
    pub fn note_written<'a>(
        &mut self,
        case: &Case,
        assignments: impl Iterator<Item = &'a Assignment>,
    ) {
        let listing = &case.listing;
        for Assignment { parameter: index, node, .. } in assignments {
            let parameter = &listing.parameters[*index].field;
            let complaint = self
                .written
                .entry((listing.definition.name.clone(), *index))
                .or_insert_with(|| {
                    let heeding = Method::names(&parameter.methods);
                    let problem = node.key_place.problem(format!(
                        "`{}` has no effect on the methods in this file",
                        node.key
                    ));
                    Some(problem.help(format!("it affects only {}", list(&heeding))))
                });
            complaint.take_if(|_| case.methods.iter().any(|&method| parameter.affects(method)));
        }
    }

    pub fn note_overrides(&mut self, overrides: &[Assignment], layers: &Layers<'_>) {
        for assignment in overrides {
            let node = &assignment.node;
            let complaint = self.overrides.entry(node.key.clone()).or_insert_with(|| {
                Some(
                    node.key_place
                        .problem(format!("no cell has `{}`", node.key))
                        .help("it belongs to another `kind`; set that too"),
                )
            });
            complaint.take_if(|_| layers.holds(assignment));
        }
    }

    /// The warnings. An override that no cell took is an error.
    pub fn finish(self) -> Result<Vec<Problem>, Problem> {
        match self.overrides.into_values().flatten().next() {
            Some(problem) => Err(problem),
            None => Ok(self.written.into_values().flatten().collect()),
        }
    }
}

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
    suspects.into_iter().map(percentage).chain(lone_seed(top)).collect()
}

/// The entry of a table whose number is above `most`.
fn above<'a>(table: &'a Node, key: &str, most: f64) -> Option<(&'a Node, f64)> {
    let entry = table.entries().ok()?.iter().find(|entry| entry.is_named(key))?;
    Some((entry, entry.number().ok().filter(|&number| number > most)?))
}

fn percentage((node, number): (&Node, f64)) -> Problem {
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

/// `seeds = 3` looks like a count, but is the one seed 3.
fn lone_seed(top: &Fields<'_>) -> Option<Problem> {
    let node = top.get("seeds").filter(|node| !matches!(node.item, Item::List(_)))?;
    let seed = node.whole().ok()?;
    let problem = node.place.problem(format!("`seeds = {seed}` runs only the one seed {seed}"));
    Some(problem.help(format!(
        "for several, list them, as in `seeds = [1, 2, 3]`; for one, write `seed = {seed}`"
    )))
}

/// The first step of an axis that sets what an earlier one did.
pub fn repeated_point(points: &[Point]) -> Option<Problem> {
    let mut seen = HashSet::new();
    let repeat = points.iter().find(|point| {
        let values = point.iter().map(|step| (step.parameter, &step.value));
        !seen.insert(values.sorted_by_key(|&(parameter, _)| parameter).collect_vec())
    })?;
    let node = &repeat.first()?.node;
    let problem = node.place.problem(format!("the axis of `{}` has this value twice", node.key));
    Some(problem.help("the two make identical cells; change one, or remove it"))
}
