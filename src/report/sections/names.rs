//! What to call a cell in a sentence.

use itertools::Itertools;

use crate::analysis::Results;
use crate::experiment::{Experiment, Factor, describe};
use crate::report::digits::counted;

/// The characters that a list of names may take in a sentence.
const MAX_LIST_LENGTH: usize = 120;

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

/// The cells' setups by name, or else their count if the names would be long.
pub fn setups_or_count(results: &Results<'_>, cells: &[usize]) -> String {
    let names = cells.iter().take(MAX_LIST_LENGTH).map(|&cell| setup_of(results, cell)).join("; ");
    if cells.len() == 1 || names.chars().count() <= MAX_LIST_LENGTH {
        names
    } else {
        counted(cells.len() as u64, "cell")
    }
}

/// The factors other than the method. Cells that agree on them all are one setup.
pub fn setup_factors(experiment: &Experiment) -> impl Iterator<Item = &Factor> {
    experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Method)
}

fn or_number(name: String, cell: usize) -> String {
    if name.is_empty() { format!("cell {cell}") } else { name }
}
