//! Warnings about settings that change nothing.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::assignment::Assignment;
use super::axis::AxisPoint;
use super::case::Case;
use super::layers::Layers;
use crate::game::Method;
use crate::input::{Problem, list};

/// A warning for each setting, which becomes `None` once the setting has had an effect.
#[derive(Default)]
pub struct UnusedSettings {
    written: IndexMap<(Arc<str>, usize), Option<Problem>>,
    overrides: IndexMap<Arc<str>, Option<Problem>>,
}

impl UnusedSettings {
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

/// The first step of an axis that sets what an earlier one did.
pub fn repeated_point(points: &[AxisPoint]) -> Option<Problem> {
    let mut seen = HashSet::new();
    let repeat = points.iter().find(|point| {
        let values = point.iter().map(|step| (step.parameter, &step.value));
        !seen.insert(values.sorted_by_key(|&(parameter, _)| parameter).collect_vec())
    })?;
    let node = &repeat.first()?.node;
    let problem = node.place.problem(format!("the axis of `{}` has this value twice", node.key));
    Some(problem.help("the two make identical cells; change one, or remove it"))
}
