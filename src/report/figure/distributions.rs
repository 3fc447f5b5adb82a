//! Charts of how values are spread, within a cell or among cells.

use itertools::{Itertools, chain};

use super::estimates::curve;
use super::plot::Plot;
use crate::game::Scale;
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers};
use crate::stats::Estimate;

const MAX_BINS: f64 = 80.0;
const SPREAD_BINS: f64 = 50.0;

/// Bins of one width, the first starting at `start`.
struct Bins {
    start: f64,
    width: f64,
}

impl Bins {
    /// Bins that hold whole numbers at their middles.
    fn of_wholes(low: f64, high: f64) -> Self {
        Self { start: low - 0.5, width: ((high - low + 1.0) / MAX_BINS).ceil() }
    }

    /// Bins whose edges are round numbers.
    fn round(low: f64, high: f64) -> Self {
        let least = if high > low {
            (high / SPREAD_BINS - low / SPREAD_BINS).max(1e-12 * high.abs())
        } else {
            0.01 * high.abs().max(1.0)
        };
        let decade = libm::exp10(libm::log10(least).floor());
        let mut widths = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade);
        let width = widths.find(|&width| width >= least).unwrap_or(10.0 * decade);
        Self { start: (low / width).floor() * width, width }
    }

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
        let total: f64 = heights.iter().sum();
        let edge = |bin: usize| self.start + self.width * bin as f64;
        let tops = (first..heights.len()).flat_map(|bin| {
            [(edge(bin), heights[bin] / total), (edge(bin + 1), heights[bin] / total)]
        });
        let outline =
            chain!([(edge(first), 0.0)], tops, [(edge(heights.len()), 0.0)]).collect_vec();
        let datum = |bin: usize| {
            let value = heights[bin] / total;
            let (at, bar) = (
                (edge(bin).midpoint(edge(bin + 1)), value),
                ((edge(bin), 0.0), (edge(bin + 1), value)),
            );
            Mark::datum_of_bar(at, Estimate { value, interval: None }, ink, bar)
        };
        chain(
            (first..heights.len()).map(datum),
            [Mark::Band(outline.clone(), ink), Mark::Line(outline, ink)],
        )
        .collect()
    }
}

fn share_axis(of: &str) -> Axis {
    let numbers = Numbers { percent: true, from_zero: true, ..Numbers::default() };
    Axis::of_numbers(format!("share of {of}"), numbers)
}

pub fn histogram(plot: &Plot<'_>) -> (Chart, String) {
    let name = &*plot.metric.name;
    let counts = |&number: &usize| {
        let histogram = plot.results.distribution(number, name).unwrap_or_default();
        histogram.counts().iter().map(|&(value, count)| (value as f64, count)).collect_vec()
    };
    let values = plot.figure.cells.iter().flat_map(counts).map(|(value, _)| value);
    let (low, high) = values.minmax().into_option().unwrap_or_default();
    let bins = Bins::of_wholes(low, high);
    let steps = |cells: &[usize], ink: Ink| bins.steps(cells.iter().flat_map(counts), ink);
    let panels = plot.panels(|cells| plot.each_series(cells, steps));
    let chart = plot.chart(
        Axis::of_numbers(plot.names.metric(plot.metric), Numbers::WHOLE),
        share_axis("trials"),
        panels,
    );
    let width =
        if bins.width > 1.0 { format!(", in bins of {}", bins.width) } else { String::new() };
    (chart, format!("{}, from trial to trial{width}.", plot.subject()))
}

pub fn spread(plot: &Plot<'_>) -> (Chart, String) {
    let value = |&number: &usize| Some(plot.estimate(number)?.value);
    let values = plot.figure.cells.iter().filter_map(value);
    let (low, high) = values.minmax().into_option().unwrap_or_default();
    let bins = Bins::round(low, high);
    let steps = |cells: &[usize], ink: Ink| {
        bins.steps(cells.iter().filter_map(value).map(|value| (value, 1)), ink)
    };
    let panels = plot.panels(|cells| {
        let claims = cells.iter().flat_map(|&number| plot.claims(number));
        let posts = claims.map(|value| Mark::Post(value, Ink::Published));

        chain!(plot.each_series(cells, steps), posts, plot.guides(Mark::Post)).collect()
    });
    let chart = plot.chart(plot.value_axis(false), share_axis("setups"), panels);
    (chart, format!("{}, from setup to setup.{}", plot.subject(), plot.band_key()))
}

pub fn breakdown(plot: &Plot<'_>) -> (Chart, String) {
    let by = plot.against();
    let mut breakdowns = plot.results.experiment.breakdowns.iter();
    let index = breakdowns
        .position(|breakdown| breakdown.metric == plot.metric.name && breakdown.by == by.name);
    let groups = |&number: &usize| Some(plot.results.outcomes[number].sample()?.groups(index?));
    let line = |cells: &[usize], ink: Ink| {
        let groups = cells.iter().filter_map(groups).flatten();
        let points = groups.filter_map(|(value, tally)| Some((value? as f64, tally.estimate()?)));
        curve(points.collect(), ink, true)
    };
    let panels = plot
        .panels(|cells| chain(plot.guides(Mark::Level), plot.each_series(cells, line)).collect());
    let title = plot.names.metric(by);
    let x = match by.scale {
        Scale::Rate => Axis::of_names(&title, ["no", "yes"].map(String::from)),
        _ => Axis::of_numbers(&title, Numbers::WHOLE),
    };
    let chart = plot.chart(x, plot.metric_axis(plot.metric, false), panels);
    (chart, format!("{}, by {title}. Bands are 95% intervals.", plot.subject()))
}
