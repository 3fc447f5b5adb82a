//! The players that an experiment must train.

use std::sync::Arc;

use indexmap::IndexMap;

use super::grid::Cell;
use super::model::Experiment;
use crate::english::{count, counted};
use crate::game::Trainee;

/// A player to train, with the positions of the cells that seat it.
pub struct Enrolment {
    pub trainee: Arc<dyn Trainee>,
    pub cells: Vec<usize>,
}

/// Each player that these cells need, in the order of its first cell.
pub fn enrolments(cells: &[Cell]) -> Vec<Enrolment> {
    let mut found = IndexMap::new();
    for (number, cell) in cells.iter().enumerate() {
        for trainee in cell.trainees() {
            let address = Arc::as_ptr(&trainee).addr();
            let Enrolment { cells, .. } =
                found.entry(address).or_insert(Enrolment { trainee, cells: Vec::new() });
            if cells.last() != Some(&number) {
                cells.push(number);
            }
        }
    }
    found.into_values().collect()
}

impl Experiment {
    pub(crate) fn trains(&self) -> bool {
        self.cells.iter().any(Cell::trains)
    }

    /// Whether it names a player that is trained, or has a diagnosis that may train its own.
    pub(crate) fn may_train(&self) -> bool {
        self.trains() || self.cells.iter().any(|cell| cell.schedule().is_some())
    }

    /// How many trainings a run needs, and why, such as `1 training`. `None` if it needs none.
    pub(crate) fn training_needs(&self) -> Option<String> {
        let trainings = Some(enrolments(&self.cells).len()).filter(|&trainings| trainings > 0)?;
        let mut needs = counted(trainings as u64, "training");
        if trainings > 1 {
            needs += ", one for each set of rules and way of training";
        }
        if let Some(tune) = self.tune.as_ref().filter(|_| self.tuning_retrains()) {
            // Each round of halving plays some of the last round's candidates again.
            let rounds = if tune.halving.is_empty() { tune.generations } else { 1 };
            let candidates = count(rounds * tune.population);
            let short = if self.tunes_cards() { ", short ones," } else { "" };
            needs += &format!(", and up to {candidates} more{short} for the candidates of tuning");
        }
        Some(needs)
    }

    /// Whether the candidates of `[tune]` differ in their rules or in their players' training.
    pub(crate) fn tuning_retrains(&self) -> bool {
        let Some(tune) = self.tune.as_ref().filter(|tune| self.cells[tune.cell].trains()) else {
            return false;
        };
        let usual = self.cells[tune.cell].trainees();
        [0.0, 0.5, 1.0].into_iter().any(|share| {
            let point = vec![share; tune.ranges.len()];
            let candidate = self.altered_cell(tune.cell, tune.values_at(&point), &tune.place);
            let mut trainees = candidate.iter().flat_map(Cell::trainees);
            trainees.any(|trainee| !usual.iter().any(|known| Arc::ptr_eq(known, &trainee)))
        })
    }
}
