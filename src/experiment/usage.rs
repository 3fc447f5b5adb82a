//! Finds settings that were written but change nothing.

use std::sync::Arc;

use indexmap::IndexMap;

use super::assignment::Assignment;
use super::case::Case;
use super::layers::Layers;
use crate::game::Method;
use crate::input::{Problem, list};

/// The complaint about each setting, which becomes `None` once the setting has had an effect.
#[derive(Default)]
pub struct Usage {
    written: IndexMap<(&'static str, usize), Option<Problem>>,
    overrides: IndexMap<Arc<str>, Option<Problem>>,
}

impl Usage {
    pub fn note_written<'a>(
        &mut self,
        case: &Case,
        assignments: impl Iterator<Item = &'a Assignment>,
    ) {
        let outline = &case.listing.outline;
        for Assignment { parameter: index, node, .. } in assignments {
            let parameter = &outline.parameters[*index];
            let complaint = self.written.entry((outline.name, *index)).or_insert_with(|| {
                let heeding = Method::names(parameter.methods);
                let problem = node
                    .key_place
                    .problem(format!("`{}` has no effect on the methods in this file", node.key));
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
