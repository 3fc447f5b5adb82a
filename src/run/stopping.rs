//! Which cells have run enough trials.

use std::collections::HashSet;

use super::Sample;
use crate::experiment::{Aim, Cell, Experiment};
use crate::game::Scale;
use crate::stats::{Decision, Difference, Sprt};

/// Closes the samples of the running cells that stop after `played` trials, and names those cells.
pub fn stop_cells(
    experiment: &Experiment,
    samples: &mut [&mut Sample],
    running: &[bool],
    played: u64,
    at_checkpoint: bool,
) -> Vec<usize> {
    let cells = &experiment.cells;
    let numbers = || (0..cells.len()).filter(|&number| running[number]);
    let mut stopped = Vec::new();
    // Baselines that some cell goes on needing.
    let mut needed = HashSet::new();
    // Baselines of cells that stop short of the precision.
    let mut wanting = HashSet::new();
    let aims_at_difference =
        experiment.precision.as_ref().is_some_and(|precision| precision.of == Aim::Difference);
    // When `precision` aims at differences, a baseline has no interval of its own to narrow, and
    // runs for as long as other cells need it.
    let follows_others = |number: usize| aims_at_difference && cells[number].baseline.is_none();
    for number in numbers().filter(|&number| !follows_others(number)) {
        let cell = &cells[number];
        let looks = at_checkpoint || played == cell.trials;
        let sprt = experiment.sprt.filter(|_| looks && cell.is_match());
        let decided = sprt.map(|sprt| is_decided(&sprt, samples[number], played));
        let precise = decided.or_else(|| is_precise(experiment, cell, samples[number]));
        let partner = cell.baseline.filter(|_| aims_at_difference);
        let at_cap = played == cell.trials
            || partner
                .is_some_and(|baseline| precise.is_some() && played == cells[baseline].trials);
        if at_cap || (at_checkpoint && precise == Some(true)) {
            samples[number].capped = precise == Some(false);
            wanting.extend(partner.filter(|_| precise == Some(false)));
            stopped.push(number);
        } else {
            needed.extend(partner);
        }
    }
    for number in numbers().filter(|&number| follows_others(number)) {
        let at_cap = played == cells[number].trials;
        if at_cap || !needed.contains(&number) {
            samples[number].capped = at_cap && wanting.contains(&number);
            stopped.push(number);
        }
    }
    stopped.iter().for_each(|&number| samples[number].trials = played);
    stopped
}

fn is_decided(sprt: &Sprt, sample: &mut Sample, played: u64) -> bool {
    let llr = sprt.llr(&sample.outcomes) / sample.copies.pooled;
    sample.ratios.push((played, llr));
    sprt.decide(llr) != Decision::Undecided
}

/// Whether the cell's interval is narrow enough, or `None` if `precision` does not apply to the
/// cell.
fn is_precise(experiment: &Experiment, cell: &Cell, sample: &Sample) -> Option<bool> {
    let precision = experiment.precision.as_ref()?;
    let metric = cell.metric(&precision.metric)?;
    let tally = match precision.of {
        Aim::Estimate => sample.pooled(metric),
        Aim::Difference => sample.differences(metric)?,
    };
    let estimate = match precision.of {
        Aim::Estimate => tally.estimate(),
        Aim::Difference => Difference::of(&tally).map(|difference| difference.estimate),
    };
    // A mean that has hardly varied yet has a falsely narrow interval. A rate's interval allows for
    // that, and a real metric counts as a rate once it has been both 0 and 1.
    let has_varied = estimate.and_then(|found| found.interval).is_some_and(|found| found.se > 0.0);
    let is_telling = match cell.metrics()[metric].scale {
        Scale::Rate => true,
        Scale::Real if tally.signs().is_some() => has_varied,
        _ => has_varied && tally.rare_events().is_none(),
    };
    let bounds = estimate.map(|estimate| estimate.bounds()).or_else(|| tally.bounds());
    let is_narrow =
        |(low, high): (f64, f64)| high > low && (high - low) / 2.0 <= precision.half_width;
    Some(is_telling && bounds.is_some_and(is_narrow))
}
