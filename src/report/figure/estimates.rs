//! Charts with a mark for each cell's estimate.

use itertools::Itertools;

use super::plot::{Plot, metric_axis, names_axis};
use crate::canvas::Point;
use crate::experiment::Factor;
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers, Ticks};
use crate::report::page::Digits;
use crate::stats::Estimate;

/// A line with more points than this shows no dots.
const MAX_DOTS: usize = 30;

fn by(factors: &[Factor]) -> String {
    if factors.is_empty() {
        String::new()
    } else {
        format!(" by {}", factors.iter().map(Factor::name).join(" and "))
    }
}

pub fn points(plot: &Plot<'_>) -> (Chart, String) {
    let rows = &plot.figure.roles.x;
    let names = plot.names(rows);
    let panels = plot.panels(|cells| {
        let mut marks = Vec::from_iter(plot.is_difference().then_some(Mark::Post(0.0, Ink::Guide)));
        for (series, cells) in plot.by_series(cells) {
            // Series sit side by side within their row.
            let (ink, shift) = (
                Ink::Series(series),
                0.7 * ((series as f64 + 0.5) / plot.series_count() as f64 - 0.5),
            );
            for number in cells {
                let y = names.get_index_of(&plot.name(number, rows)).unwrap_or(0) as f64 + shift;
                marks
                    .extend(plot.claims(number).map(|value| Mark::Dot((value, y), Ink::Published)));
                let Some(estimate) = plot.estimate(number) else { continue };
                let (low, high) = estimate.bounds();
                marks.extend([
                    Mark::Whisker((low, y), (high, y), ink),
                    Mark::Dot((estimate.value, y), ink),
                ]);
            }
        }
        marks
    });
    let chart = plot.chart(
        plot.value_axis(plot.figure.look.log_x == Some(true)),
        names_axis(names, rows),
        panels,
    );
    (
        chart,
        format!(
            "{}{}.{}",
            plot.subject(),
            by(rows),
            if plot.has_intervals() { " Bars are 95% intervals." } else { "" }
        ),
    )
}

pub fn lines(plot: &Plot<'_>) -> (Chart, String) {
    let factor = &plot.figure.roles.x[0];
    let x_of = |number: usize| factor.number(plot.cell(number));
    let xs = plot
        .figure
        .cells
        .iter()
        .filter_map(|&number| x_of(number))
        .sorted_by(f64::total_cmp)
        .dedup()
        .collect_vec();
    let is_mixed =
        !plot.figure.cells.iter().map(|&number| plot.cell(number).is_sampled()).all_equal();
    let panels = plot.panels(|cells| {
        let mut marks =
            Vec::from_iter(plot.is_difference().then_some(Mark::Level(0.0, Ink::Guide)));
        for (series, cells) in plot.by_series(cells) {
            let ink = Ink::Series(series);
            let (mut sampled, mut computed) = (Vec::new(), Vec::new());
            for number in cells {
                marks.extend(x_of(number).into_iter().flat_map(|x| {
                    plot.claims(number).map(move |y| Mark::Dot((x, y), Ink::Published))
                }));
                match (x_of(number), plot.estimate(number)) {
                    (Some(x), Some(estimate)) if plot.cell(number).is_sampled() => {
                        sampled.push((x, estimate))
                    }
                    (Some(x), Some(estimate)) => computed.push((x, estimate)),
                    // A cell that lacks the parameter is the same all along the axis.
                    (None, Some(estimate)) => marks.extend(curve(
                        &mut [(xs[0], estimate), (xs[xs.len() - 1], estimate)],
                        ink,
                        false,
                    )),
                    (_, None) => {}
                }
            }
            if computed.is_empty() {
                marks.extend(curve(&mut sampled, ink, true));
            } else {
                marks.extend(curve(&mut computed, ink, sampled.is_empty()));
                marks.extend(
                    sampled.iter().flat_map(|&(x, estimate)| upright_point(x, estimate, ink)),
                );
            }
        }
        marks
    });
    let log = plot.figure.look.log_x.unwrap_or_else(|| is_geometric(&xs));
    let numbers = Numbers { whole: xs.iter().all(|x| x.fract() == 0.0), log, ..Numbers::default() };
    let chart = plot.chart(
        Axis { title: factor.name(), ticks: Ticks::Numbers(numbers) },
        plot.value_axis(plot.figure.look.log_y),
        panels,
    );
    let key = match (is_mixed, plot.has_intervals()) {
        (true, _) => " Lines are computed; points are sampled, with 95% intervals.",
        (false, true) => " Bands are 95% intervals.",
        (false, false) => "",
    };
    (chart, format!("{}{}.{key}", plot.subject(), by(&plot.figure.roles.x)))
}

/// Whether values that span a wide range are more evenly spaced on a logarithmic axis.
fn is_geometric(xs: &[f64]) -> bool {
    let (first, middle, last) = (xs[0], xs[xs.len() / 2], xs[xs.len() - 1]);
    first > 0.0 && last / first >= 16.0 && (middle - first) / (last - first) < 0.3
}

/// A line through the estimates, in the band of their intervals.
pub fn curve(points: &mut [(f64, Estimate)], ink: Ink, dotted: bool) -> Vec<Mark> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let [(x, estimate)] = *points {
        return upright_point(x, estimate, ink).into();
    }
    let middle: Vec<Point> = points.iter().map(|&(x, estimate)| (x, estimate.value)).collect();
    let lows = points.iter().map(|(x, estimate)| (*x, estimate.bounds().0));
    let highs = points.iter().rev().map(|(x, estimate)| (*x, estimate.bounds().1));
    let band = points
        .iter()
        .any(|(_, estimate)| estimate.half_width() > Some(0.0))
        .then(|| Mark::Band(lows.chain(highs).collect(), ink));
    let dots = middle
        .iter()
        .filter(|_| dotted && middle.len() <= MAX_DOTS)
        .map(|&point| Mark::Dot(point, ink));
    dots.chain(band).chain((!middle.is_empty()).then(|| Mark::Line(middle.clone(), ink))).collect()
}

pub fn upright_point(x: f64, estimate: Estimate, ink: Ink) -> [Mark; 2] {
    let (low, high) = estimate.bounds();
    [Mark::Whisker((x, low), (x, high), ink), Mark::Dot((x, estimate.value), ink)]
}

pub fn heatmap(plot: &Plot<'_>) -> (Chart, String) {
    let roles = &plot.figure.roles;
    let (mut columns, mut rows) = (plot.names(&roles.x), plot.names(&roles.y));
    for (names, direction) in [(&mut columns, 1.0), (&mut rows, -1.0)] {
        if names.iter().all(|name| name.parse::<f64>().is_ok()) {
            let place = |name: &String| direction * name.parse::<f64>().unwrap_or(0.0);
            names.sort_by(|a, b| place(a).total_cmp(&place(b)));
        }
    }
    let digits = Digits::new(
        plot.metric,
        plot.figure.cells.iter().filter_map(|&number| plot.estimate(number)),
    )
    .brief();
    let tile = |&number: &usize| {
        let place = (
            columns.get_index_of(&plot.name(number, &roles.x))? as f64,
            rows.get_index_of(&plot.name(number, &roles.y))? as f64,
        );
        let value = plot.estimate(number)?.value;
        Some(Mark::Tile(place, value, digits.bare(value)))
    };
    let panels = plot.panels(|cells| cells.iter().filter_map(tile).collect());
    let mut chart = plot.chart(names_axis(columns, &roles.x), names_axis(rows, &roles.y), panels);
    if let Axis { title, ticks: Ticks::Numbers(numbers) } = plot.value_axis(false) {
        chart.shades = Some((title, numbers));
    }
    (chart, format!("{}{}.", plot.subject(), by(&[&roles.x[..], &roles.y].concat())))
}

pub fn scatter(plot: &Plot<'_>) -> (Chart, String) {
    let against = plot
        .figure
        .against
        .as_deref()
        .and_then(|name| plot.results.experiment.schema.metric(name))
        .unwrap_or(plot.metric);
    let panels = plot.panels(|cells| {
        let marks = plot.by_series(cells).into_iter().flat_map(|(series, cells)| {
            let pairs = cells.into_iter().filter_map(|number| {
                plot.results.estimate(number, &against.name).zip(plot.estimate(number))
            });
            pairs.flat_map(move |(x, y)| {
                let (ink, (low, high)) = (Ink::Series(series), x.bounds());
                upright_point(x.value, y, ink).into_iter().chain([Mark::Whisker(
                    (low, y.value),
                    (high, y.value),
                    ink,
                )])
            })
        });
        marks.collect()
    });
    let look = &plot.figure.look;
    let chart = plot.chart(
        metric_axis(against, look.log_x == Some(true)),
        plot.value_axis(look.log_y),
        panels,
    );
    (chart, format!("{} against {}, a point for each cell.", plot.subject(), against.name))
}
