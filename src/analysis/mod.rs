//! From the outcomes of cells to findings that involve several: comparisons, claims and ratings.

mod claim;
mod comparison;
mod standings;

use rayon::prelude::*;

pub use claim::Verdict;
pub use comparison::{Comparison, Sign};
pub use standings::Standings;

use crate::experiment::Experiment;
use crate::game::Metric;
use crate::run::{self, Outcome, Reading, Runner};
use crate::stats::Estimate;

/// All that a run of an experiment found.
pub struct Results<'a> {
    pub(crate) experiment: &'a Experiment,
    /// One for each cell.
    pub(crate) outcomes: Vec<Outcome>,
    /// In order of cell, then metric.
    pub(crate) comparisons: Vec<Comparison<'a>>,
    /// One for each claim.
    pub(crate) verdicts: Vec<Verdict<'a>>,
    pub(crate) standings: Vec<Standings>,
}

impl<'a> Results<'a> {
    /// Runs every cell on rayon's current pool, and writes nothing. A cell under `[tune]` is
    /// given its winning values first.
    pub fn compute(experiment: &'a mut Experiment) -> anyhow::Result<Self> {
        run::settle(experiment, None, &())?;
        Ok(Self::new(experiment, Runner::new(experiment, None, &()).run()?))
    }

    pub(crate) fn new(experiment: &'a Experiment, outcomes: Vec<Outcome>) -> Self {
        let comparisons = comparison::compare(&experiment.cells, &outcomes);
        let verdicts = experiment
            .claims
            .iter()
            .map(|claim| Verdict::of(claim, &experiment.cells[claim.cell], &outcomes[claim.cell]))
            .collect();
        Self {
            experiment,
            standings: standings::standings(experiment, &outcomes),
            outcomes,
            comparisons,
            verdicts,
        }
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.outcomes.len()
    }

    /// A cell's value of a metric, pooled over seeds, if it has one.
    pub fn estimate(&self, cell: usize, metric: &str) -> Option<Estimate> {
        self.reading(cell, metric)?.estimate
    }

    /// A cell's difference from its baseline, paired by trial.
    pub fn difference(&self, cell: usize, metric: &str) -> Option<Estimate> {
        self.comparison(cell, metric)?.estimate
    }

    pub(crate) fn reading(&self, cell: usize, metric: &str) -> Option<Reading> {
        Some(self.outcomes.get(cell)?.reading(self.experiment.cells[cell].metric(metric)?))
    }

    /// The cells that have an estimate of `metric`, from the highest down.
    pub(crate) fn ranked(&self, metric: &Metric) -> Vec<(usize, Estimate)> {
        let mut ranked: Vec<_> = (0..self.cells())
            .into_par_iter()
            .filter_map(|cell| Some((cell, self.estimate(cell, &metric.name)?)))
            .collect();
        ranked.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        ranked
    }

    pub(crate) fn comparison(&self, cell: usize, metric: &str) -> Option<&Comparison<'a>> {
        self.comparisons_of(cell..cell + 1)
            .iter()
            .find(|comparison| comparison.metric.name == metric)
    }

    pub(crate) fn comparisons_of(&self, cells: std::ops::Range<usize>) -> &[Comparison<'a>] {
        let before =
            |cell: usize| self.comparisons.partition_point(|comparison| comparison.cell < cell);
        &self.comparisons[before(cells.start)..before(cells.end)]
    }
}
