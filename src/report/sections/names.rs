//! What to call a cell in a sentence.

use crate::analysis::Results;
use crate::experiment::{Experiment, Factor, describe};

/// What tells a cell from the others.
pub fn name_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(describe(&experiment.cells[cell], &experiment.schema.factors), cell)
}

/// The same, among cells of one method.
pub fn setup_of(results: &Results<'_>, cell: usize) -> String {
    let experiment = results.experiment;
    or_number(describe(&experiment.cells[cell], setup_factors(experiment)), cell)
}

/// The factors other than the method. Cells that agree on them all are one setup.
pub fn setup_factors(experiment: &Experiment) -> impl Iterator<Item = &Factor> {
    experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Method)
}

fn or_number(name: String, cell: usize) -> String {
    if name.is_empty() { format!("cell {cell}") } else { name }
}
