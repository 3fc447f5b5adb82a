//! Charts with a mark for each cell's estimate.

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::plot::{Plot, explained, metric_axis, names_axis};
use crate::canvas::Point;
use crate::experiment::Factor;
use crate::game::digits::Digits;
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers, Shades};
use crate::stats::Estimate;

/// The share of a row of points over which its series sit side by side.
const ROW_SHARE: f64 = 0.7;

pub fn points(plot: &Plot<'_>) -> (Chart, String) {
    let rows = &plot.figure.roles.x;
    let names = plot.names(rows);
    let panels = plot.panels(|cells| {
        let mut marks = Vec::from_iter(plot.is_difference().then_some(Mark::Post(0.0, Ink::Guide)));
        marks.extend(plot.band_ends().into_iter().map(|x| Mark::Post(x, Ink::Guide)));
        for (series, cells) in plot.by_series(cells) {
            let ink = Ink::Series(series);
            let shift = ROW_SHARE * ((series as f64 + 0.5) / plot.series_count() as f64 - 0.5);
            for number in cells {
                let y = names.get_index_of(&plot.name(number, rows)).unwrap_or(0) as f64 + shift;
                marks.extend(plot.claims(number).map(|x| Mark::Dot((x, y), Ink::Published)));
                if let Some(found) = plot.estimate(number) {
                    marks.extend([level_whisker(found, y, ink), Mark::Dot((found.value, y), ink)]);
                }
            }
        }
        marks
    });
    let x = plot.value_axis(plot.figure.look.log_x == Some(true));
    let key = if plot.has_intervals() { " Bars are 95% intervals." } else { "" };
    (plot.chart(x, names_axis(names, rows), panels), caption(plot, rows) + key + &plot.band_key())
}

pub fn lines(plot: &Plot<'_>) -> (Chart, String) {
    let figure = plot.figure;
    let factor = &figure.roles.x[0];
    let xs = figure.cells.iter().filter_map(|&number| factor.number(plot.cell(number)));
    let xs = xs.sorted_by(f64::total_cmp).dedup().collect_vec();
    let panels = plot.panels(|cells| {
        let zero = plot.is_difference().then_some(Mark::Level(0.0, Ink::Guide));
        let series = plot.each_series(cells, |cells, ink| line(plot, factor, &xs, cells, ink));
        let band = plot.band_ends().into_iter().map(|y| Mark::Level(y, Ink::Guide));
        chain!(zero, band, series).collect()
    });
    let log = figure.look.log_x.unwrap_or_else(|| is_geometric(&xs));
    let whole = xs.iter().all(|x| x.fract() == 0.0);
    let x = Axis::of_numbers(factor.name(), Numbers { whole, log, ..Numbers::default() });
    let is_mixed = !figure.cells.iter().map(|&number| plot.cell(number).is_sampled()).all_equal();
    let key = match (is_mixed, plot.has_intervals()) {
        (true, _) => " Lines are computed; points are sampled, with 95% intervals.",
        (false, true) => " Bands are 95% intervals.",
        (false, false) => "",
    };
    let chart = plot.chart(x, plot.value_axis(figure.look.log_y), panels);
    (chart, caption(plot, &figure.roles.x) + key + &plot.band_key())
}

/// One series, on an axis with the values `xs`. Where some cells are computed, they make the line
/// and the sampled ones are points beside it.
fn line(plot: &Plot<'_>, factor: &Factor, xs: &[f64], cells: &[usize], ink: Ink) -> Vec<Mark> {
    let (mut marks, mut sampled, mut computed) = (Vec::new(), Vec::new(), Vec::new());
    for &number in cells {
        let cell = plot.cell(number);
        let estimate = plot.estimate(number);
        if let Some(x) = factor.number(cell) {
            marks.extend(plot.claims(number).map(|y| Mark::Dot((x, y), Ink::Published)));
            let points = if cell.is_sampled() { &mut sampled } else { &mut computed };
            points.extend(estimate.map(|estimate| (x, estimate)));
        } else if let Some(estimate) = estimate {
            // A cell that lacks the parameter is the same all along the axis.
            marks.extend(curve(vec![(xs[0], estimate), (xs[xs.len() - 1], estimate)], ink, false));
        }
    }
    if computed.is_empty() {
        marks.extend(curve(sampled, ink, true));
    } else {
        marks.extend(curve(computed, ink, sampled.is_empty()));
        marks.extend(sampled.iter().flat_map(|&(x, estimate)| upright_point(x, estimate, ink)));
    }
    marks
}

/// Whether values that span a wide range are more evenly spaced on a logarithmic axis.
fn is_geometric(xs: &[f64]) -> bool {
    let (first, middle, last) = (xs[0], xs[xs.len() / 2], xs[xs.len() - 1]);
    first > 0.0 && last / first >= 16.0 && (middle - first) / (last - first) < 0.3
}

pub fn heatmap(plot: &Plot<'_>) -> (Chart, String) {
    let roles = &plot.figure.roles;
    let columns = sorted_if_numbers(plot.names(&roles.x), 1.0);
    // Names run down the page, and numbers should rise up it.
    let rows = sorted_if_numbers(plot.names(&roles.y), -1.0);
    let estimates = plot.figure.cells.iter().filter_map(|&number| plot.estimate(number));
    let digits = Digits::new(plot.metric, estimates).brief();
    let tile = |&number: &usize| {
        let column = columns.get_index_of(&plot.name(number, &roles.x))?;
        let row = rows.get_index_of(&plot.name(number, &roles.y))?;
        let value = plot.estimate(number)?.value;
        let place = (column as f64, row as f64);
        let outline =
            plot.band().filter(|band| band.holds(value)).map(|_| Mark::Outline(place, value));
        Some(chain!([Mark::Tile(place, value, digits.bare(value))], outline))
    };
    let panels = plot.panels(|cells| cells.iter().filter_map(tile).flatten().collect());
    let mut chart = plot.chart(names_axis(columns, &roles.x), names_axis(rows, &roles.y), panels);
    chart.shades = Some(Shades { title: plot.value_title(), numbers: plot.value_numbers(false) });
    let key = plot.band().map(|band| format!(" Outlines mark {}.", band.describe(plot.metric)));
    (chart, caption(plot, &[&roles.x[..], &roles.y].concat()) + &key.unwrap_or_default())
}

/// Ascending if `sign` is positive, and otherwise descending.
fn sorted_if_numbers(mut names: IndexSet<String>, sign: f64) -> IndexSet<String> {
    if names.iter().all(|name| name.parse::<f64>().is_ok()) {
        let place = |name: &String| sign * name.parse::<f64>().unwrap_or(0.0);
        names.sort_by(|a, b| place(a).total_cmp(&place(b)));
    }
    names
}

pub fn scatter(plot: &Plot<'_>) -> (Chart, String) {
    let against = plot.against();
    let crosses = |cells: &[usize], ink: Ink| {
        let mut marks = Vec::new();
        for &number in cells {
            let x = plot.results.estimate(number, &against.name);
            let Some((x, y)) = x.zip(plot.estimate(number)) else { continue };
            marks.extend(upright_point(x.value, y, ink));
            marks.push(level_whisker(x, y.value, ink));
        }
        marks
    };
    let panels = plot.panels(|cells| plot.each_series(cells, crosses));
    let look = &plot.figure.look;
    let x = metric_axis(against, look.log_x == Some(true));
    let caption =
        format!("{} against {}, a point for each cell.", plot.subject(), explained(against));
    (plot.chart(x, plot.value_axis(look.log_y), panels), caption)
}

/// Such as `METRIC (what it means), by one factor and another.`
fn caption(plot: &Plot<'_>, factors: &[Factor]) -> String {
    match factors {
        [] => format!("{}.", plot.subject()),
        _ => format!("{}, by {}.", plot.subject(), factors.iter().map(Factor::name).join(" and ")),
    }
}

/// A line with more points than this shows no dots.
const MAX_DOTS: usize = 30;

/// A line through the estimates, in the band of their intervals.
pub fn curve(mut points: Vec<(f64, Estimate)>, ink: Ink, dotted: bool) -> Vec<Mark> {
    match points[..] {
        [] => return Vec::new(),
        [(x, estimate)] => return upright_point(x, estimate, ink).into(),
        _ => points.sort_by(|a, b| a.0.total_cmp(&b.0)),
    }
    let middle: Vec<Point> = points.iter().map(|&(x, estimate)| (x, estimate.value)).collect();
    let mut marks = Vec::new();
    if dotted && middle.len() <= MAX_DOTS {
        marks.extend(middle.iter().map(|&point| Mark::Dot(point, ink)));
    }
    if points.iter().any(|(_, estimate)| estimate.half_width() > Some(0.0)) {
        let lows = points.iter().map(|(x, estimate)| (*x, estimate.bounds().0));
        let highs = points.iter().rev().map(|(x, estimate)| (*x, estimate.bounds().1));
        marks.push(Mark::Band(lows.chain(highs).collect(), ink));
    }
    marks.push(Mark::Line(middle, ink));
    marks
}

pub fn upright_point(x: f64, estimate: Estimate, ink: Ink) -> [Mark; 2] {
    let (low, high) = estimate.bounds();
    [Mark::Whisker((x, low), (x, high), ink), Mark::Dot((x, estimate.value), ink)]
}

pub fn level_whisker(estimate: Estimate, y: f64, ink: Ink) -> Mark {
    let (low, high) = estimate.bounds();
    Mark::Whisker((low, y), (high, y), ink)
}
