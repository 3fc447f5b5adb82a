//! From the outcomes of cells to findings that involve several: comparisons, claims and ratings.

mod best;
mod claim;
mod comparison;
mod studies;
mod team;

use std::ops::Range;

pub use best::{Contender, Contest};
pub use claim::Verdict;
pub use comparison::{Comparison, Sign, Standings};
use rayon::prelude::*;
pub use studies::Judged;
pub use team::recognise_team;

use crate::error::Error;
use crate::experiment::{Experiment, Names};
use crate::game::{Answer, Diagnosis, Metric, Observed, Role};
use crate::reading::Reading;
use crate::run::{self, Outcome, Runner, Sample};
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
    pub(crate) verdicts: Vec<Verdict<'a>>,
    pub(crate) standings: Vec<Standings>,
    /// One for each set of rules that its game has a verdict on.
    pub(crate) judged: Vec<Judged>,
    /// One for each group of `best`.
    pub(crate) contests: Vec<Contest>,
}

impl<'a> Results<'a> {
    /// Runs every cell on rayon's current pool, and writes nothing. A cell under `[tune]` is
    /// given its winning values first.
    pub fn compute(experiment: &'a mut Experiment) -> Result<Self, Error> {
        run::settle(experiment, None, &()).map_err(Error)?;
        Ok(Self::new(experiment, Runner::new(experiment, None, &()).run().map_err(Error)?))
    }

    pub(crate) fn new(experiment: &'a Experiment, outcomes: Vec<Outcome>) -> Self {
        let comparisons = comparison::compare(&experiment.cells, &outcomes);
        let verdicts = experiment
            .claims
            .iter()
            .map(|claim| Verdict::of(claim, &experiment.cells[claim.cell], &outcomes[claim.cell]))
            .collect();
        let standings = comparison::standings(experiment, &outcomes);
        let results = Self {
            experiment,
            outcomes,
            comparisons,
            verdicts,
            standings,
            judged: Vec::new(),
            contests: Vec::new(),
        };
        Self { judged: studies::judge(&results), contests: results.hold_contests(), ..results }
    }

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

    /// How many distinct trials those are worth, if some had to give the same result.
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
