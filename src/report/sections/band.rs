//! The `band` of an experiment file: the range of one metric that its author is looking for.

use crate::analysis::Results;
use crate::digits::Digits;
use crate::english::count;
use crate::experiment::Experiment;
use crate::game::{Metric, Scale};
use crate::stats::Estimate;

pub fn in_band(results: &Results<'_>, metric: &Metric, estimate: Estimate) -> bool {
    results.experiment.band_of(metric).is_some_and(|band| band.holds(estimate.value))
}

/// The band's metric, and its range in words.
pub fn band_described(experiment: &Experiment) -> Option<(&Metric, String)> {
    let band = experiment.presentation.band.as_ref()?;
    let metric = experiment.schema.metric(&band.metric)?;
    Some((metric, band.describe(metric)))
}

pub fn band_is_reached(results: &Results<'_>, metric: &Metric) -> bool {
    let mut estimates =
        (0..results.cells()).filter_map(|cell| results.estimate(cell, &metric.name));
    estimates.any(|estimate| in_band(results, metric, estimate))
}

/// Such as `13 of 1,000`. Cells that are a random sample also get the share, with its interval.
pub fn band_tally(results: &Results<'_>, metric: &Metric, estimates: &[Estimate]) -> String {
    let inside = estimates.iter().filter(|&&estimate| in_band(results, metric, estimate)).count();
    let counts = format!("{} of {}", count(inside), count(estimates.len()));
    match Estimate::rate(inside as u64, estimates.len() as u64) {
        Some(share) if is_random_sample(results.experiment) => {
            let digits = Digits::new(&Metric::new("share", Scale::Rate, ""), [share]);
            format!("{counts}, or {}", digits.estimate(share))
        }
        _ => counts,
    }
}

/// Whether the setups are a random sample: an axis only numbers random draws, such as deals.
pub fn is_random_sample(experiment: &Experiment) -> bool {
    let cell = &experiment.cells[0];
    let axes = experiment.schema.parameters.iter().filter(|column| column.on_axis);
    let mut parameters = axes.filter_map(|column| cell.listing.parameter(&column.path));
    cell.is_sampled() && parameters.any(|parameter| parameter.field.nominal)
}
