//! Cells set against each other: differences from a baseline, and a tournament's ratings.

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::best::is_rounding;
use crate::experiment::{Cell, Experiment, Factor, describe};
use crate::game::{Metric, Quantity, Role};
use crate::run::Outcome;
use crate::stats::{Difference, Estimate, MatchResult, Rating, Ratings, effective_trials, holm};

/// A difference is established when its adjusted p-value is below this.
const LEVEL: f64 = 0.05;

pub struct Comparison<'a> {
    pub cell: usize,
    pub baseline: usize,
    pub metric: &'a Metric,
    /// The trials in which both had a value; `None` if both were computed.
    pub pairs: Option<u64>,
    pub estimate: Option<Estimate>,
    pub p_value: Option<f64>,
    pub p_holm: Option<f64>,
    /// Whether two computed floats differ by no more than their rounding.
    is_tie: bool,
}

/// What can be said of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sign {
    Higher,
    Lower,
    /// Computed to be equal, or equal in every trial.
    Same,
    Unknown,
}

impl Comparison<'_> {
    pub fn sign(&self) -> Sign {
        let Some(estimate) = self.estimate else { return Sign::Unknown };
        let established = self.pairs.is_none() || self.p_holm.is_some_and(|p| p < LEVEL);
        match estimate.value {
            _ if self.is_tie => Sign::Same,
            0.0 if estimate.interval.is_some_and(|interval| interval.se == 0.0) => Sign::Same,
            _ if !established => Sign::Unknown,
            0.0.. => Sign::Higher,
            _ => Sign::Lower,
        }
    }
}

pub fn compare<'a>(cells: &'a [Cell], outcomes: &[Outcome]) -> Vec<Comparison<'a>> {
    let of_cell = |number: usize| {
        (0..cells[number].metrics().len())
            .filter_map(move |metric| compare_one(cells, outcomes, number, metric))
    };
    let mut comparisons: Vec<Comparison<'a>> =
        (0..cells.len()).into_par_iter().flat_map_iter(of_cell).collect();
    let tested = comparisons.iter_mut().filter(|comparison| comparison.p_value.is_some());
    for family in tested.into_group_map_by(|comparison| &*comparison.metric.name).into_values() {
        let adjusted =
            holm(&family.iter().filter_map(|comparison| comparison.p_value).collect_vec());
        for (comparison, p) in family.into_iter().zip(adjusted) {
            comparison.p_holm = Some(p);
        }
    }
    comparisons
}

fn compare_one<'a>(
    cells: &'a [Cell],
    outcomes: &[Outcome],
    cell: usize,
    index: usize,
) -> Option<Comparison<'a>> {
    let baseline = cells[cell].baseline?;
    let metric = &cells[cell].metrics()[index];
    let other = cells[baseline].metric(&metric.name)?;
    let blank = Comparison {
        cell,
        baseline,
        metric,
        pairs: None,
        estimate: None,
        p_value: None,
        p_holm: None,
        is_tie: false,
    };
    match (&outcomes[cell], &outcomes[baseline]) {
        (Outcome::Sampled(sample), theirs) => {
            let tally = sample.differences(index)?;
            // The trials that both cells decided are no fair sample of the rest.
            let is_bounded = metric.is_undecidable
                && (sample.pooled(index).estimate().is_none()
                    || theirs.reading(other).estimate.is_none());
            let reach = || sample.pooled(index).reach();
            let difference = Difference::within_reach(&tally, reach).filter(|_| !is_bounded);
            Some(Comparison {
                pairs: Some(tally.count()),
                estimate: difference.map(|found| found.estimate),
                p_value: difference.and_then(|found| found.p_value),
                ..blank
            })
        }
        (Outcome::Computed(ours), Outcome::Computed(theirs)) => {
            let both = ours.quantity(index).zip(theirs.quantity(other));
            let estimate = both.map(|(ours, theirs)| Estimate::certain(ours.minus(theirs)));
            let is_tie = matches!(
                both,
                Some((&Quantity::Float(ours), &Quantity::Float(theirs))) if is_rounding(ours - theirs, [ours, theirs])
            );
            Some(Comparison { estimate, is_tie, ..blank })
        }
        (Outcome::Computed(_), Outcome::Sampled(_)) => None,
    }
}

pub struct Standings {
    /// The point of the grid, or nothing if there is no grid.
    pub name: String,
    /// A cell for each pair of players.
    pub cells: Vec<usize>,

    /// By player.
    pub ratings: Vec<Rating>,
    /// The players, from the strongest down.
    pub order: Vec<usize>,
}

pub fn standings(experiment: &Experiment, outcomes: &[Outcome]) -> Vec<Standings> {
    let Some(tournament) = &experiment.tournament else { return Vec::new() };
    let mut groups: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (number, cell) in experiment.cells.iter().enumerate() {
        let axes = experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Case);
        groups.entry(describe(cell, axes)).or_default().push(number);
    }
    let played = |&number: &usize| {
        let cell = &experiment.cells[number];
        let sample = outcomes[number].sample()?;
        let points = sample.pooled(cell.metric_in_role(Role::Points)?.0);
        let (share, se) = (points.estimate()?.value, points.estimate()?.interval?.se);
        // Pairs of games vary less than single ones, and the weight credits that.
        let weight = effective_trials(share, se, points.distinct());
        let residuals = sample.blocks.residuals(share);
        Some(MatchResult { players: tournament.pairs[cell.case], share, weight, residuals })
    };
    let rate = |(name, cells): (String, Vec<usize>)| {
        let matches: Vec<MatchResult> = cells.iter().filter_map(played).collect();
        let Ratings { by_player, order, .. } = Ratings::fit(tournament.players.len(), &matches);
        Standings { name, cells, ratings: by_player, order }
    };
    groups.into_iter().map(rate).collect()
}
