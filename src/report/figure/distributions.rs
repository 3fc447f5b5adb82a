//! Charts of how values are spread, within a cell or among cells.

use itertools::Itertools;

use super::estimates::curve;
use super::plot::{Plot, metric_axis};
use crate::game::Scale;
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers, Ticks};

const MAX_BINS: f64 = 80.0;
const SPREAD_BINS: f64 = 50.0;

/// Bins of one width, the first starting at `start`.
struct Bins {
    start: f64,
    width: f64,
}

impl Bins {
    /// The outline of a histogram whose heights add up to 1.
    fn steps(&self, counts: impl Iterator<Item = (f64, u64)>, ink: Ink) -> Vec<Mark> {
        let mut heights: Vec<f64> = Vec::new();
        for (value, count) in counts {
            // The slack keeps a value that is on an edge from falling below it by rounding.
            let bin = ((value - self.start) / self.width + 1e-9) as usize;
            heights.resize(heights.len().max(bin + 1), 0.0);
            heights[bin] += count as f64;
        }
        let Some(first) = heights.iter().position(|&height| height > 0.0) else {
            return Vec::new();
        };
        let (total, edge) =
            (heights.iter().sum::<f64>(), |bin: usize| self.start + self.width * bin as f64);
        let tops = (first..heights.len()).flat_map(|bin| {
            [(edge(bin), heights[bin] / total), (edge(bin + 1), heights[bin] / total)]
        });
        let outline = [(edge(first), 0.0)]
            .into_iter()
            .chain(tops)
            .chain([(edge(heights.len()), 0.0)])
            .collect_vec();
        vec![Mark::Band(outline.clone(), ink), Mark::Line(outline, ink)]
    }
}

fn share_axis(of: &str) -> Axis {
    Axis {
        title: format!("share of {of}"),
        ticks: Ticks::Numbers(Numbers { percent: true, from_zero: true, ..Numbers::default() }),
    }
}

pub fn histogram(plot: &Plot<'_>) -> (Chart, String) {
    let counts = |number: usize| {
        let tally = plot.results.outcomes[number]
            .sample()
            .zip(plot.cell(number).metric(&plot.metric.name))
            .map(|(sample, metric)| sample.pooled(metric));
        let counts = tally
            .as_ref()
            .and_then(|tally| tally.distribution())
            .map_or(&[][..], |histogram| histogram.counts());
        counts.iter().map(|&(value, count)| (value as f64, count)).collect_vec()
    };
    let values =
        plot.figure.cells.iter().flat_map(|&number| counts(number)).map(|(value, _)| value);
    let (low, high) = values.minmax().into_option().unwrap_or_default();
    let bins = Bins { start: low - 0.5, width: ((high - low + 1.0) / MAX_BINS).ceil() };
    let series = |(series, cells): (usize, Vec<usize>)| {
        bins.steps(cells.into_iter().flat_map(counts), Ink::Series(series))
    };
    let panels = plot.panels(|cells| plot.by_series(cells).into_iter().flat_map(series).collect());
    let x = Axis {
        title: plot.metric.name.to_string(),
        ticks: Ticks::Numbers(Numbers { whole: true, ..Numbers::default() }),
    };
    let width =
        if bins.width > 1.0 { format!(", in bins of {}", bins.width) } else { String::new() };
    (
        plot.chart(x, share_axis("trials"), panels),
        format!("The distribution of {} over the trials{width}.", plot.metric.name),
    )
}

pub fn spread(plot: &Plot<'_>) -> (Chart, String) {
    let values = |cells: &[usize]| {
        cells.iter().filter_map(|&number| Some(plot.estimate(number)?.value)).collect_vec()
    };
    let (low, high) =
        values(&plot.figure.cells).into_iter().minmax().into_option().unwrap_or_default();
    let least = if high > low {
        (high / SPREAD_BINS - low / SPREAD_BINS).max(1e-12 * high.abs())
    } else {
        0.01 * high.abs().max(1.0)
    };
    let decade = libm::exp10(libm::log10(least).floor());
    let width = [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|&width| width >= least)
        .unwrap_or(10.0 * decade);
    let bins = Bins { start: (low / width).floor() * width, width };
    let panels = plot.panels(|cells| {
        let series = |(series, cells): (usize, Vec<usize>)| {
            bins.steps(values(&cells).into_iter().map(|value| (value, 1)), Ink::Series(series))
        };
        let claims = cells
            .iter()
            .flat_map(|&number| plot.claims(number))
            .map(|value| Mark::Post(value, Ink::Published));
        plot.by_series(cells).into_iter().flat_map(series).chain(claims).collect()
    });
    (
        plot.chart(plot.value_axis(false), share_axis("cells"), panels),
        format!("{}: how the cells' estimates are spread.", plot.subject()),
    )
}

pub fn breakdown(plot: &Plot<'_>) -> (Chart, String) {
    let experiment = plot.results.experiment;
    let by = plot
        .figure
        .against
        .as_deref()
        .and_then(|name| experiment.schema.metric(name))
        .unwrap_or(plot.metric);
    let index = experiment
        .breakdowns
        .iter()
        .position(|breakdown| breakdown.metric == plot.metric.name && breakdown.by == by.name);
    let series = |(series, cells): (usize, Vec<usize>)| {
        let groups = cells
            .into_iter()
            .filter_map(|number| Some(plot.results.outcomes[number].sample()?.groups(index?)))
            .flatten();
        curve(
            &mut groups
                .filter_map(|(value, tally)| Some((value? as f64, tally.estimate()?)))
                .collect_vec(),
            Ink::Series(series),
            true,
        )
    };
    let panels = plot.panels(|cells| plot.by_series(cells).into_iter().flat_map(series).collect());
    let ticks = match by.scale {
        Scale::Rate => Ticks::Names(vec!["false".to_owned(), "true".to_owned()]),
        _ => Ticks::Numbers(Numbers { whole: true, ..Numbers::default() }),
    };
    let chart = plot.chart(
        Axis { title: by.name.to_string(), ticks },
        metric_axis(plot.metric, false),
        panels,
    );
    (chart, format!("{} for each value of {}. Bands are 95% intervals.", plot.metric.name, by.name))
}
