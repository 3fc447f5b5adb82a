//! One game and method with one full set of parameters.

use std::sync::Arc;

use itertools::Itertools;

use super::measures::Measures;
use crate::game::{
    Answer, Columns, Examiner, Field, Listed, Listing, Method, Metric, Nature, Role, Sampler,
    Scale, Schedule, Trainee, Value, Work,
};
use crate::input::Place;

pub struct Cell {
    /// The number of the cell's case.
    pub case: usize,
    /// Where the cell's case is written, or else where its game is named.
    pub place: Place,
    pub label: Option<Arc<str>>,
    pub listing: Arc<Listing>,
    pub method: Method,
    /// In the order of the game's listing; `None` where a parameter does not apply.
    pub values: Vec<Option<Value>>,
    /// The files that the game read to prepare the cell's work.
    pub inputs: Vec<Arc<str>>,
    pub work: Work,
    /// Trials for each seed, or the most trials under `precision`; 0 for a computed cell.
    pub trials: u64,
    /// Whether `trials` is only the default, which a diagnosis may lower to what it can afford.
    pub has_usual_trials: bool,
    /// What one trial counts for in a run's progress.
    pub units_a_trial: u64,
    pub measures: Arc<Measures>,
    /// The cell that this one is compared with.
    pub baseline: Option<usize>,
    pub nature: Option<Nature>,
}

impl Cell {
    pub fn game(&self) -> &str {
        self.listing.name()
    }

    /// The value of a parameter, by its canonical path.
    pub fn value(&self, path: &str) -> Option<&Value> {
        self.values[self.listing.paths().position(|known| **known == *path)?].as_ref()
    }

    pub fn has_default(&self, path: &str) -> bool {
        self.listing
            .parameter(path)
            .is_some_and(|parameter| self.field(parameter).default.as_ref() == self.value(path))
    }

    /// A parameter's declaration, under the `kind` that its table has in this cell.
    pub fn field<'a>(&self, parameter: &'a Listed) -> &'a Field {
        let kind = || self.values[self.listing.kind_of(parameter)?].clone();
        parameter.in_kind(kind).unwrap_or(&parameter.field)
    }

    /// The cell's game, with the values of the parameters that affect every method.
    pub fn rules(&self) -> (&str, Vec<&Option<Value>>) {
        let parameters = self.listing.parameters.iter().zip(&self.values);
        let rules = parameters.filter(|(parameter, _)| parameter.field.methods.is_empty());
        (self.game(), rules.map(|(_, value)| value).collect())
    }

    pub fn metrics(&self) -> &[Metric] {
        &self.measures.metrics
    }

    /// The metrics that the game itself gives. They come before the user's own.
    pub fn native_metrics(&self) -> &[Metric] {
        &self.metrics()[..self.measures.native()]
    }

    /// The metrics that have estimates, each with its position.
    pub fn measured(&self) -> impl Iterator<Item = (usize, &Metric)> + Clone {
        self.metrics().iter().enumerate().filter(|(_, metric)| !metric.is_identity())
    }

    /// The position of a metric, by its canonical name.
    pub fn metric(&self, name: &str) -> Option<usize> {
        self.measures.position(name)
    }

    /// The first metric that has this role, with its position.
    pub fn metric_in_role(&self, role: Role) -> Option<(usize, &Metric)> {
        self.native_metrics().iter().enumerate().find(|(_, metric)| metric.role == role)
    }

    /// Whether the cell simulates a match of two sides, and so has [`Self::points`].
    pub fn is_match(&self) -> bool {
        self.method == Method::Simulate
            && self.points(&Columns::new(self.metrics().len(), 0)).is_some()
    }

    /// By trial, the first side's share of the points.
    pub fn points(&self, columns: &Columns) -> Option<Vec<f64>> {
        if let Some((points, _)) = self.metric_in_role(Role::Points) {
            return Some(columns.column(points).to_vec());
        }
        let wins = self.native_metrics().iter().positions(|metric| metric.role == Role::Wins);
        let [ours, theirs] = wins.map(|wins| columns.column(wins)).collect_array()?;
        Some(ours.iter().zip(theirs).map(|(ours, theirs)| (1.0 + ours - theirs) / 2.0).collect())
    }

    /// The scale of a metric, by its canonical name.
    pub fn scale(&self, name: &str) -> Option<Scale> {
        Some(self.metrics()[self.metric(name)?].scale)
    }

    /// Adds the user's own metrics to the columns that the game gave.
    pub fn with_derived(&self, mut columns: Columns) -> Columns {
        self.measures.derive(&self.values, &mut columns);
        columns
    }

    /// Adds the user's own metrics to the answer that the game gave.
    pub fn with_derived_means(&self, mut answer: Answer) -> Answer {
        self.measures.derive_means(&self.values, &mut answer);
        answer
    }

    pub fn sampler(&self) -> Option<&dyn Sampler> {
        match &self.work {
            Work::Sample(sampler) => Some(sampler.as_ref()),
            Work::Compute(_) => None,
        }
    }

    pub fn examiner(&self) -> Option<&dyn Examiner> {
        self.sampler()?.extras().examiner()
    }

    /// The players that must be trained before the cell is played. One may be listed twice.
    pub fn trainees(&self) -> Vec<Arc<dyn Trainee>> {
        self.sampler().map_or_else(Vec::new, |sampler| sampler.extras().trainees())
    }

    pub fn trains(&self) -> bool {
        !self.trainees().is_empty()
    }

    /// Whether the number of trials is settled only after a few pilot games.
    pub fn plans_trials(&self) -> bool {
        self.has_usual_trials && self.schedule().is_some()
    }

    /// The work of a diagnosis whose effort is set apart from its trials.
    pub fn schedule(&self) -> Option<Schedule> {
        self.examiner()?.schedule()
    }

    /// What one stage of the schedule counts for in a run's progress.
    pub fn units(&self, stage: fn(Schedule) -> f64) -> u64 {
        self.schedule().map_or(0, |schedule| (stage(schedule) * schedule.units) as u64)
    }

    pub fn is_diagnosed(&self) -> bool {
        self.examiner().is_some()
    }

    pub fn is_reproducible(&self) -> bool {
        self.sampler().is_none_or(|sampler| sampler.extras().is_reproducible())
    }

    pub fn is_sampled(&self) -> bool {
        self.sampler().is_some()
    }
}
