//! How a run tells of its work.

use crate::experiment::{Cell, Experiment};

/// Hears of work as it is finished, from any thread. A unit is a trial, or a computed cell.
///
/// `&()` hears nothing.
pub trait Progress: Sync {
    /// `units` more are done.
    fn advance(&self, _units: u64) {}

    /// `units` need not be done after all: they are cached, or another shard's, or past the precision.
    fn skip(&self, _units: u64) {}

    /// Something that the user should know, such as that the run is waiting.
    fn note(&self, _message: &str) {}
}

impl Progress for () {}

/// The units that a whole run reports to its [`Progress`].
pub fn units(experiment: &Experiment) -> u64 {
    let tuning =
        experiment.tune.as_ref().map_or(0, |tune| tune.generations * tune.population * tune.trials);
    let of_cell = |cell: &Cell| (cell.trials * experiment.seeds.len() as u64).max(1);
    experiment.cells.iter().map(of_cell).fold(tuning, u64::saturating_add)
}
