//! The quick games by which `playlab check` finds the faults that show only in play.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use crate::experiment::{Cell, Experiment, Tune};
use crate::game::{Stop, Work};
use crate::run::explain;

/// Every cell is rehearsed if there are at most this many. Otherwise an even spread of them is.
const MAX_SPREAD: usize = 200;
/// The places at which each range of a search is tried, as shares of the way along it.
const SHARES: [f64; 5] = [0.5, 0.25, 0.75, 0.0, 1.0];

pub fn rehearse(experiment: &Experiment) -> anyhow::Result<()> {
    let failure = chosen(&experiment.cells).into_par_iter().find_map_first(|number| {
        let stop = play(experiment, &experiment.cells[number]).err()?;
        Some(explain(experiment, number, stop))
    });
    failure.map_or(Ok(()), Err)?;
    experiment.tune.iter().try_for_each(|tune| rehearse_search(experiment, tune))
}

fn play(experiment: &Experiment, cell: &Cell) -> Result<(), Stop> {
    match &cell.work {
        Work::Sample(sampler) => sampler.rehearse(experiment.seeds[0]),
        Work::Compute(computation) => computation.rehearse(experiment.seeds[0]),
    }
}

/// The numbers of an even spread of the cells, and of each cell that is the first of its case and
/// method to give a parameter some value.
fn chosen(cells: &[Cell]) -> Vec<usize> {
    let (step, mut seen) = (cells.len().div_ceil(MAX_SPREAD), HashSet::new());
    let is_chosen = |&number: &usize| {
        let Cell { case, method, values, .. } = &cells[number];
        let before = seen.len();
        seen.extend(values.iter().enumerate().map(|value| (case, method.name(), value)));
        number % step == 0 || seen.len() > before
    };
    (0..cells.len()).filter(is_chosen).collect()
}

/// Rehearses `[tune]`, whose search skips values that the game refuses. The search would fail if
/// the game refuses every value, or accepts some and then fails in play.
fn rehearse_search(experiment: &Experiment, tune: &Tune) -> anyhow::Result<()> {
    let ranges = tune.ranges.len();
    let along_one = (0..ranges).cartesian_product(SHARES).map(|(moved, share)| {
        Vec::from_iter((0..ranges).map(|range| if range == moved { share } else { SHARES[0] }))
    });
    let points = along_one.chain(SHARES.map(|share| vec![share; ranges]));
    let (mut refusal, mut is_any_taken) = (None, false);
    for point in points.unique_by(|point| Vec::from_iter(tune.values_at(point))) {
        let context = format!("`tune` would try {}", tune.describe(&point));
        match experiment.altered_cell(tune.cell, tune.values_at(&point), &tune.place) {
            Ok(cell) => match play(experiment, &cell) {
                Err(Stop::Failed(problem) | Stop::FailedIn(_, problem)) => {
                    return Err(problem.help(context).into());
                }
                _ => is_any_taken = true,
            },
            Err(problem) => refusal = refusal.or(Some(problem.help(context))),
        }
    }
    match refusal.filter(|_| !is_any_taken) {
        Some(problem) => Err(problem.help("give it `ranges` that the game takes").into()),
        None => Ok(()),
    }
}
