//! Charts with a mark for each cell's estimate.

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::plot::Plot;
use crate::canvas::Point;
use crate::canvas::letter::typeset;
use crate::digits::Digits;
use crate::experiment::{Factor, Sharing};
use crate::report::chart::{Axis, Chart, Ink, Mark, Numbers, Shades, Subject};
use crate::stats::Estimate;

/// The share of a row of points, or a group of bars, over which its series sit side by side.
const SHARE: f64 = 0.8;

/// Each of `cells` with its series, and its place along an axis that has these `names`.
fn side_by_side(
    plot: &Plot<'_>,
    cells: &[usize],
    names: &IndexSet<String>,
) -> Vec<(usize, usize, f64)> {
    let drawn = plot.drawn_series();
    let place = |series: usize, number: usize| {
        let slot = drawn.partition_point(|&other| other < series);
        let shift = SHARE * ((slot as f64 + 0.5) / drawn.len() as f64 - 0.5);
        (
            number,
            series,
            names.get_index_of(&plot.name(number, &plot.figure.roles.x)).unwrap_or(0) as f64
                + shift,
        )
    };
    plot.by_series(cells)
        .into_iter()
        .flat_map(|(series, cells)| cells.into_iter().map(move |number| place(series, number)))
        .collect()
}

fn published(at: Point, value: f64) -> [Mark; 2] {
    [
        Mark::Dot(at, Ink::Published),
        Mark::datum(at, Estimate { value, interval: None }, Ink::Published),
    ]
}

pub fn points(plot: &Plot<'_>) -> (Chart, String) {
    let rows = &plot.figure.roles.x;
    let names = plot.levels(rows);
    let panels = plot.panels(|cells| {
        let mut marks = plot.guides(Mark::Post);
        for (number, series, y) in side_by_side(plot, cells, &names) {
            let claims = plot.claims(number).flat_map(|x| published((x, y), x));
            let point = plot
                .estimate(number)
                .map(|found| level_point(found, y, Ink::Series(plot.colour(series))));
            marks.extend(plot.of_setup(number, chain(claims, point.into_iter().flatten())));
        }
        marks
    });
    let x = plot.value_axis(plot.figure.look.log_x == Some(true));
    let key = if plot.has_intervals() { " Bars are 95% intervals." } else { "" };
    (
        plot.chart(x, plot.names_axis(names, rows), panels),
        caption(plot, rows) + key + &plot.band_key(),
    )
}

pub fn bars(plot: &Plot<'_>) -> (Chart, String) {
    let groups = &plot.figure.roles.x;
    let (names, half) = (plot.levels(groups), SHARE / plot.drawn_series().len() as f64 / 2.0);
    let panels = plot.panels(|cells| {
        let mut marks = plot.guides(Mark::Level);
        for (number, series, x) in side_by_side(plot, cells, &names) {
            marks.extend(
                plot.of_setup(number, plot.claims(number).flat_map(|y| published((x, y), y))),
            );
            let Some(found) = plot.estimate(number) else { continue };
            let (ink, (low, high)) = (Ink::Fill(plot.colour(series)), found.bounds());
            let bar = ((x - half, 0.0), (x + half, found.value));
            marks.extend([
                Mark::Bar(bar.0, bar.1, ink),
                Mark::Whisker((x, low), (x, high), ink),
                Mark::datum_of_bar((x, found.value), found, ink, bar).of(&plot.setup(number)),
            ]);
        }
        marks
    });
    let y = Axis::of_numbers(
        plot.value_title(),
        Numbers { from_zero: true, ..plot.value_numbers(false) },
    );
    let key = if plot.has_intervals() { " Whiskers are 95% intervals." } else { "" };
    (
        plot.chart(plot.names_axis(names, groups), y, panels),
        caption(plot, groups) + key + &plot.band_key(),
    )
}

pub fn lines(plot: &Plot<'_>) -> (Chart, String) {
    let figure = plot.figure;
    let factor = &figure.roles.x[0];
    let xs = figure.cells.iter().filter_map(|&number| factor.number(plot.cell(number)));
    let xs = xs.sorted_by(f64::total_cmp).dedup().collect_vec();
    let panels = plot.panels(|cells| {
        let series = plot.each_series(cells, |cells, ink| line(plot, factor, &xs, cells, ink));
        chain(plot.guides(Mark::Level), series).collect()
    });
    let log = figure.look.log_x.unwrap_or_else(|| is_geometric(&xs));
    let whole = xs.iter().all(|x| x.fract() == 0.0);
    let x =
        Axis::of_numbers(plot.names.factor(factor), Numbers { whole, log, ..Numbers::default() });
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
            marks.extend(
                plot.of_setup(number, plot.claims(number).flat_map(|y| published((x, y), y))),
            );
            let points = if cell.is_sampled() { &mut sampled } else { &mut computed };
            points.extend(estimate.map(|estimate| (x, estimate, number)));
        } else if let Some(estimate) = estimate {
            // A cell that lacks the parameter is the same all along the axis.
            let level = curve(vec![(xs[0], estimate), (xs[xs.len() - 1], estimate)], ink, false);
            marks.extend(plot.of_setup(number, level));
        }
    }
    // A baseline that lies on the line is at 0, and the line must not jump over it.
    let is_on_line = |&baseline: &usize| {
        let roles = &plot.figure.roles;
        [&roles.series, &roles.facet, &roles.row]
            .iter()
            .all(|role| plot.name(baseline, role) == plot.name(cells[0], role))
    };
    let baselines = cells
        .iter()
        .filter_map(|&number| plot.cell(number).baseline)
        .filter(|_| plot.is_difference());
    let places = baselines
        .unique()
        .filter(is_on_line)
        .filter_map(|baseline| Some((factor.number(plot.cell(baseline))?, baseline)));
    let points = if computed.is_empty() { &mut sampled } else { &mut computed };
    let zeros = places.filter(|&(x, _)| points.iter().all(|point| point.0 != x)).collect_vec();
    points.extend(zeros.into_iter().map(|(x, baseline)| (x, Estimate::certain(0.0), baseline)));
    if computed.is_empty() {
        marks.extend(curve_of_setups(plot, &sampled, ink, true));
    } else {
        marks.extend(curve_of_setups(plot, &computed, ink, sampled.is_empty()));
        marks.extend(
            sampled.iter().flat_map(|&(x, estimate, cell)| {
                plot.of_setup(cell, upright_point(x, estimate, ink))
            }),
        );
    }
    marks
}

/// Each point has its cell.
fn curve_of_setups(
    plot: &Plot<'_>,
    points: &[(f64, Estimate, usize)],
    ink: Ink,
    dotted: bool,
) -> Vec<Mark> {
    let mut marks =
        curve(points.iter().map(|&(x, estimate, _)| (x, estimate)).collect(), ink, dotted);
    marks.retain(|mark| !matches!(mark, Mark::Datum(_)));
    let data = points.iter().sorted_by(|a, b| a.0.total_cmp(&b.0));
    marks.extend(data.map(|&(x, estimate, cell)| {
        Mark::datum((x, estimate.value), estimate, ink).of(&plot.setup(cell))
    }));
    marks
}

/// Whether values that span a wide range are more evenly spaced on a logarithmic axis.
fn is_geometric(xs: &[f64]) -> bool {
    let (first, middle, last) = (xs[0], xs[xs.len() / 2], xs[xs.len() - 1]);
    first > 0.0 && last / first >= 16.0 && (middle - first) / (last - first) < 0.3
}

pub fn heatmap(plot: &Plot<'_>) -> (Chart, String) {
    let roles = &plot.figure.roles;
    let sorted =
        |names, sign| if plot.figure.is_ordered { names } else { sorted_if_numbers(names, sign) };
    let columns = sorted(plot.levels(&roles.x), 1.0);
    // Names run down the page, and numbers should rise up it.
    let rows = sorted(plot.levels(&roles.y), -1.0);
    let estimates = plot.figure.cells.iter().filter_map(|&number| plot.estimate(number));
    let digits = Digits::new(plot.metric, estimates).brief();
    let tile = |&number: &usize| {
        let column = columns.get_index_of(&plot.name(number, &roles.x))?;
        let row = rows.get_index_of(&plot.name(number, &roles.y))?;
        let estimate @ Estimate { value, .. } = plot.estimate(number)?;
        let place = (column as f64, row as f64);
        let outline = plot.band().filter(|band| band.holds(value)).map(|_| Mark::Outline(place));
        Some(chain!(
            [
                Mark::Tile(place, value, digits.bare(value)),
                Mark::datum(place, estimate, Ink::Series(0)).of(&plot.setup(number))
            ],
            outline
        ))
    };
    let panels = plot.panels(|cells| cells.iter().filter_map(tile).flatten().collect());
    let mut chart =
        plot.chart(plot.names_axis(columns, &roles.x), plot.names_axis(rows, &roles.y), panels);
    let look = &plot.figure.look;
    chart.shades = Some(Shades {
        title: typeset(&look.legend_title.clone().unwrap_or_else(|| plot.value_title())),
        numbers: plot.value_numbers(false),
        are_separate: look.colour_scale == Sharing::Separate,
    });
    let key = plot.band().map(|band| format!(" Outlines mark {}.", band.describe(plot.metric)));
    (chart, caption(plot, &[&roles.x[..], &roles.y].concat()) + &key.unwrap_or_default())
}

/// Ascending if `sign` is positive, and otherwise descending.
fn sorted_if_numbers(mut names: IndexSet<String>, sign: f64) -> IndexSet<String> {
    let number = |name: &String| name.replace('−', "-").parse::<f64>();
    if names.iter().all(|name| number(name).is_ok()) {
        let place = |name: &String| sign * number(name).unwrap_or(0.0);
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
            let setup = Subject { gives_place: false, ..plot.setup(number) };
            marks.extend(upright_point(x.value, y, ink).map(|mark| mark.of(&setup)));
            marks.push(level_whisker(x, y.value, ink));
        }
        marks
    };
    let panels = plot.panels(|cells| {
        chain(plot.guides(Mark::Level), plot.each_series(cells, crosses)).collect()
    });
    let look = &plot.figure.look;
    let x = plot.metric_axis(against, look.log_x == Some(true));
    let caption = format!("{} against {}.", plot.subject(), plot.names.metric(against));
    (plot.chart(x, plot.value_axis(look.log_y), panels), caption)
}

/// Such as `Games won, by one parameter and another.` Cases have their names on the chart.
fn caption(plot: &Plot<'_>, factors: &[Factor]) -> String {
    let parameters = factors.iter().filter(|factor| matches!(factor, Factor::Parameters(_)));
    match parameters.map(|factor| plot.names.factor(factor)).join(" and ").as_str() {
        "" => format!("{}.", plot.subject()),
        names => format!("{}, by {names}.", plot.subject()),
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
    let mut marks = Vec::from_iter(
        points.iter().map(|&(x, estimate)| Mark::datum((x, estimate.value), estimate, ink)),
    );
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

/// A line through values that have no intervals.
pub fn plain_line(points: impl Iterator<Item = Point>, ink: Ink) -> Vec<Mark> {
    curve(points.map(|(x, value)| (x, Estimate { value, interval: None })).collect(), ink, false)
}

pub fn upright_point(x: f64, estimate: Estimate, ink: Ink) -> [Mark; 3] {
    let (low, high) = estimate.bounds();
    let at = (x, estimate.value);
    [Mark::Whisker((x, low), (x, high), ink), Mark::Dot(at, ink), Mark::datum(at, estimate, ink)]
}

pub fn level_point(estimate: Estimate, y: f64, ink: Ink) -> [Mark; 3] {
    let at = (estimate.value, y);
    [level_whisker(estimate, y, ink), Mark::Dot(at, ink), Mark::datum(at, estimate, ink)]
}

fn level_whisker(estimate: Estimate, y: f64, ink: Ink) -> Mark {
    let (low, high) = estimate.bounds();
    Mark::Whisker((low, y), (high, y), ink)
}
