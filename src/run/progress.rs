//! How a run reports its progress, and learns that it is cancelled.

use super::examination::cast_units;
use crate::experiment::{Cell, Experiment, Tune};

/// Follows a run, and can cancel it. Its methods are called from any thread. A unit of work is a
/// trial, a computed cell, or as much of a diagnosis as takes about as long as a trial.
///
/// `&()` ignores everything.
pub trait Progress: Sync {
    /// `units` more are done.
    fn advance(&self, _units: u64) {}

    /// `units` were done by an earlier run, and are in the cache.
    fn recall(&self, units: u64) {
        self.skip(units);
    }

    /// `units` need not be done after all, as when they are another shard's or past the precision.
    fn skip(&self, _units: u64) {}

    /// Something that the user should know, such as that the run is waiting.
    fn note(&self, _message: &str) {}

    /// A computed cell has used this `share`, from 0 to 1, of its work or its budget.
    fn computing(&self, _cell: usize, _share: f64) {}

    /// The training of this `player`, counted from 0 among so many `players`, has got to this `share`.
    fn training(&self, _player: usize, _players: usize, _share: f64) {}

    /// A player's training is over.
    fn trained(&self) {}

    /// Whether the run should stop. Its finished work stays in the cache, and no output changes.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

/// The units that a whole run reports to its [`Progress`].
pub fn units(experiment: &Experiment) -> u64 {
    let rounds = experiment.tune.iter().flat_map(Tune::rounds);
    let tuning = rounds.map(|round| round.candidates * round.trials).sum();
    let of_cell = |cell: &Cell| {
        let scheduled =
            cast_units(cell) + cell.units(|all| all.trials) + cell.units(|all| all.examine);
        scheduled + (cell.trials * experiment.seeds.len() as u64).max(1)
    };
    experiment.cells.iter().map(of_cell).fold(tuning, u64::saturating_add)
}
