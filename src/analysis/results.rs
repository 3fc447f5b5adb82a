//! The results of a run, and the ways to look them up.

use std::ops::Range;

use rayon::prelude::*;

use super::claim::ClaimVerdict;
use super::comparison::Comparison;
use super::standings::Standings;
use crate::experiment::{Experiment, Names};
use crate::game::{Answer, Diagnosis, Findings, Metric, Observed, Role};
use crate::reading::Reading;
use crate::run::{Outcome, Sample};
use crate::stats::{Decision, Estimate, Histogram};

/// All that a run of an experiment found.
///
/// ```
/// use playlab::{Experiment, Overrides, Results, catalog};
///
/// let text = "game = 'memory'\nmethod = 'exact'\nparams.length = 2\ngrid.symbols = [2, 4]";
/// let mut experiment = Experiment::parse(text, "e.toml".as_ref(), &catalog(), &Overrides::default())?;
/// let results = Results::compute(&mut experiment)?;
/// assert_eq!([0, 1].map(|cell| results.estimate(cell, "has_repeat").unwrap().value), [0.5, 0.25]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Results<'a> {
    pub(crate) experiment: &'a Experiment,
    /// One for each cell.
    pub(crate) outcomes: Vec<Outcome>,
    /// In order of cell, then metric.
    pub(crate) comparisons: Vec<Comparison<'a>>,
    /// One for each claim.
    pub(crate) verdicts: Vec<ClaimVerdict<'a>>,
    pub(crate) standings: Vec<Standings>,
    /// One for each set of rules that the game has findings on.
    pub(crate) judged: Vec<Judged>,
    /// One for each group of `best`.
    pub(crate) contests: Vec<Contest>,
}

/// The best cell of one group of `best`.
pub struct Contest {
    pub winner: usize,
    pub estimate: Estimate,
    /// The other cells that may be as good, the nearest first.
    pub rivals: Vec<usize>,
}

/// A game's findings on one set of rules, with the cells that they rest on.
pub struct Judged {
    /// The first cell of each method.
    pub cells: Vec<usize>,
    pub findings: Findings,
    /// The cell that the faults are listed under: the diagnosis, if there is one.
    pub main_cell: usize,
}

impl<'a> Results<'a> {
    /// The number of cells.
    pub(crate) fn cells(&self) -> usize {
        self.outcomes.len()
    }

    /// A cell's value of a metric, pooled over seeds, if it has one.
    pub fn estimate(&self, cell: usize, metric: &str) -> Option<Estimate> {
        self.reading(cell, metric)?.estimate
    }

    /// A cell's difference from its baseline, paired by trial.
    pub(crate) fn difference(&self, cell: usize, metric: &str) -> Option<Estimate> {
        self.comparison(cell, metric)?.estimate
    }

    pub(crate) fn reading(&self, cell: usize, metric: &str) -> Option<Reading> {
        Some(self.outcomes.get(cell)?.reading(self.experiment.cells[cell].metric(metric)?))
    }

    pub(crate) fn names(&self) -> &'a Names {
        &self.experiment.presentation.names
    }

    /// The cells under `sprt`, each with its last log-likelihood ratio and what that decides.
    pub(crate) fn tested(&self) -> impl Iterator<Item = (usize, f64, Decision)> {
        self.samples().filter_map(|(cell, sample)| {
            let &(_, llr) = sample.ratios.last()?;
            Some((cell, llr, self.experiment.sprt?.decide(llr)))
        })
    }

    /// The metrics worth reporting, the headline first. There is at least one.
    pub(crate) fn shown(&self) -> Vec<&'a Metric> {
        let mut shown = self.experiment.shown();
        let occurs = |metric: &Metric| {
            (0..self.cells())
                .filter_map(|cell| self.estimate(cell, &metric.name))
                .any(|found| found.value != 0.0)
        };
        let (first, is_asked_for) = (shown[0], self.experiment.presentation.show.is_some());
        shown.retain(|&metric| {
            is_asked_for || metric == first || !metric.is_incidental || occurs(metric)
        });
        shown
    }

    /// A sampled cell's trials, with all seeds.
    pub(crate) fn trials(&self, cell: usize) -> Option<u64> {
        Some(self.outcomes[cell].sample()?.trials * self.experiment.seeds.len() as u64)
    }

    /// The effective number of a cell's trials, if repeated deals make it less than the number
    /// played.
    pub(crate) fn distinct_trials(&self, cell: usize) -> Option<u64> {
        let (trials, copies) = (self.trials(cell)?, self.outcomes[cell].sample()?.copies.pooled);
        Some((trials as f64 / copies).round() as u64).filter(|&distinct| distinct < trials)
    }

    pub(crate) fn games(&self, cell: usize) -> Option<u64> {
        Some(self.trials(cell)? * self.experiment.cells[cell].sampler()?.extras().games_per_trial())
    }

    /// The sampled cells, each with its number.
    pub(crate) fn samples(&self) -> impl Iterator<Item = (usize, &Sample)> {
        self.outcomes
            .iter()
            .enumerate()
            .filter_map(|(cell, outcome)| Some((cell, outcome.sample()?)))
    }

    /// How often a whole-number metric took each value, pooled over seeds.
    pub(crate) fn distribution(&self, cell: usize, metric: &str) -> Option<Histogram> {
        let sample = self.outcomes[cell].sample()?;
        sample.pooled(self.experiment.cells[cell].metric(metric)?).into_distribution()
    }

    pub(crate) fn diagnosis(&self, cell: usize) -> Option<&Diagnosis> {
        self.outcomes[cell].sample()?.diagnosis.as_deref()
    }

    /// Each depth of search in a diagnosis, with its points against the depth before.
    pub(crate) fn search_ladder(&self, cell: usize) -> impl Iterator<Item = (u32, Estimate)> {
        self.experiment.cells[cell].metrics().iter().filter_map(move |metric| match metric.role {
            Role::SearchDepth(depth) => Some((depth, self.estimate(cell, &metric.name)?)),
            _ => None,
        })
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

    pub(crate) fn comparisons_of(&self, cells: Range<usize>) -> &[Comparison<'a>] {
        let before =
            |cell: usize| self.comparisons.partition_point(|comparison| comparison.cell < cell);
        &self.comparisons[before(cells.start)..before(cells.end)]
    }
}

impl Observed for Results<'_> {
    fn metrics(&self, cell: usize) -> &[Metric] {
        self.experiment.cells[cell].metrics()
    }

    fn estimate(&self, cell: usize, metric: &str) -> Option<Estimate> {
        self.estimate(cell, metric)
    }

    fn distribution(&self, cell: usize, metric: &str) -> Option<Histogram> {
        self.distribution(cell, metric)
    }

    fn answer(&self, cell: usize) -> Option<&Answer> {
        self.outcomes[cell].answer()
    }

    fn diagnosis(&self, cell: usize) -> Option<&Diagnosis> {
        self.diagnosis(cell)
    }
}
