//! Measures a chart's text, and from that settles the size and the place of its panels.

use super::axis::{AxisRange, Orientation};
use super::{Chart, FONT, GAP, LINE, MAX_LINES, TICK, legend};
use crate::canvas::text::Font;

const MIN_PANEL_WIDTH: f64 = 95.0;
const MIN_PANEL_HEIGHT: f64 = 60.0;
/// The most of the chart's width that a name may take left of the panels, and upright below them.
const NAME_SHARE_LEFT: f64 = 0.42;
const NAME_SHARE_BELOW: f64 = 0.3;
/// A heat map with more rows than this labels only some.
const MAX_LABELLED_ROWS: usize = 30;

/// A label, wrapped.
type Lines = Vec<String>;

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub lines: Lines,
}

/// Everything that is the same for all panels.
pub struct ChartLayout {
    pub rows: usize,
    pub columns: usize,
    /// The room left of the first column.
    pub left: f64,
    /// Each panel's size.
    pub width: f64,
    pub height: f64,
    /// The room between two columns.
    pub between: f64,
    /// The room right of the last column, above each panel for its title, and below it for its labels.
    pub right: f64,
    pub head: f64,
    pub foot: f64,
    pub x_title: Lines,
    pub y_title: Lines,
    /// Across and up, for each pair of spans.
    pub ticks: Vec<[Vec<Tick>; 2]>,
    pub x_upright: bool,
}

impl ChartLayout {
    /// Lays out panels that start at the height `top`. The `spans` are one pair for all, or a pair for each.
    pub fn new(chart: &Chart, spans: &[[AxisRange; 2]], top: f64) -> Self {
        // A y title that needs another line narrows the panels, so the plan is made again.
        let plan = |lines: usize| {
            Some(Self::plan(chart, spans, top, lines)).filter(|plan| plan.y_title.len() <= lines)
        };
        (0..=MAX_LINES).find_map(plan).expect("a title has no more lines than the most")
    }

    /// The distance from the top of one row of panels to the next.
    pub fn pitch(&self) -> f64 {
        self.head + self.height + self.foot
    }

    fn plan(chart: &Chart, spans: &[[AxisRange; 2]], top: f64, y_title_lines: usize) -> Self {
        let font = &chart.font;
        let [x_label, y_label] = [0, 1].map(|axis| {
            spans.iter().map(|spans| widest_label(font, spans[axis])).fold(0.0, f64::max)
        });
        let y_names = chart
            .y
            .names()
            .map(|names| wrap_all(font, names, NAME_SHARE_LEFT * chart.width, MAX_LINES));
        let y_labels = match &y_names {
            Some(names) => font.widest(names.iter().flatten(), FONT),
            None => y_label,
        };
        let first_label = if chart.x.names().is_some() { 0.0 } else { x_label / 2.0 };
        let left = GAP + LINE * y_title_lines as f64 + first_label.max(GAP + TICK + y_labels);
        // The last label of a panel overhangs it, and so may the first of the next.
        let overhang = if chart.panels.len() > 1 { 1.0 } else { 0.5 };
        let right = if chart.x.names().is_some() { 2.0 * GAP } else { overhang * x_label + GAP };
        let own_labels =
            if spans.len() > 1 && y_names.is_none() { GAP + TICK + y_label } else { 0.0 };
        let (between, room) = (right + own_labels, chart.width - left + own_labels);
        let (rows, columns) = match chart.columns {
            Some(columns) => (chart.panels.len().div_ceil(columns), columns),
            None => grid(chart.panels.len(), room / (MIN_PANEL_WIDTH + between)),
        };
        let width = (room / columns as f64 - between).max(GAP);

        let across = |&[x, _]: &[AxisRange; 2]| match chart.x.names() {
            Some(names) => names_across(font, names, width, NAME_SHARE_BELOW * chart.width),
            None => (numbers(font, x, width, Orientation::Across), false),
        };
        let (x_ticks, x_upright) = across(&spans[0]);
        let x_title = font.wrap(&chart.x.title, FONT, chart.width - left - 3.0 * GAP, MAX_LINES);
        let foot = TICK + GAP + depth(font, &x_ticks, x_upright);
        let titles =
            chart.panels.iter().map(|panel| font.wrap(&panel.title, FONT, width, MAX_LINES));
        let ramp = if chart.has_separate_shades() { legend::RAMP_DEPTH + GAP } else { 0.0 };
        let head = ramp + GAP + LINE * titles.map(|lines| lines.len()).max().unwrap_or(0) as f64;

        let asked = chart.height.map(|height| {
            (height - top - GAP - LINE * x_title.len() as f64) / rows as f64 - head - foot
        });
        let natural = width * if columns > 1 { 0.8 } else { 0.6 };
        let (height, names) = match y_names.map(|names| names_down(chart, names, asked)) {
            Some((height, names)) => (height, Some(names)),
            None => (asked.unwrap_or(natural).max(MIN_PANEL_HEIGHT), None),
        };
        let up = |y: AxisRange| {
            names.clone().unwrap_or_else(|| numbers(font, y, height, Orientation::Up))
        };
        let ticks = spans.iter().map(|spans| [across(spans).0, up(spans[1])]).collect();
        let y_room = rows as f64 * (head + height + foot) - foot;
        let y_title = font.wrap(&chart.y.title, FONT, y_room, MAX_LINES);
        Self {
            rows,
            columns,
            left,
            width,
            height,
            between,
            right,
            head,
            foot,
            x_title,
            y_title,
            ticks,
            x_upright,
        }
    }
}

/// The fewest rows, and then the fewest columns, for panels of which `room` fit side by side.
fn grid(panels: usize, room: f64) -> (usize, usize) {
    let panels = panels.max(1);
    let rows = panels.div_ceil((room as usize).clamp(1, panels));
    (rows, panels.div_ceil(rows))
}

/// The widest label that the span could get, at any length.
fn widest_label(font: &Font, span: AxisRange) -> f64 {
    font.widest(span.candidates().flatten().map(|(_, label)| label), FONT)
}

fn numbers(font: &Font, span: AxisRange, length: f64, direction: Orientation) -> Vec<Tick> {
    let ticks = span.ticks(font, length, direction).into_iter();
    ticks.map(|(value, label)| Tick { value, lines: vec![label] }).collect()
}

/// The ticks, and whether they stand upright. Names lie flat if they fit, or if they are numbers,
/// of which some can be skipped. Upright, they are at most `reach` long.
fn names_across(font: &Font, names: &[String], width: f64, reach: f64) -> (Vec<Tick>, bool) {
    let column = width / names.len() as f64;
    let word = font.widest(names.iter().flat_map(|name| name.split(' ')), FONT);
    if word + GAP <= column {
        (thinned(wrap_all(font, names, column - GAP, MAX_LINES), f64::INFINITY), false)
    } else if names.iter().all(|name| name.trim_start_matches('−').parse::<f64>().is_ok())
        && word <= column + 2.0 * GAP
    {
        let unbroken = names.iter().map(|name| vec![name.clone()]).collect();
        (thinned(unbroken, width / (word + GAP)), false)
    } else {
        (thinned(wrap_all(font, names, reach, 1), width / LINE), true)
    }
}

/// The height of a panel with a row for each name, and its ticks.
fn names_down(chart: &Chart, names: Vec<Lines>, asked: Option<f64>) -> (f64, Vec<Tick>) {
    let is_heat_map = chart.shades.is_some();
    // Series sit side by side within a row, each with room for its dot or its value.
    let each = if chart.shows_values { LINE + 1.0 } else { 7.0 };
    let row = f64::max(tallest(&names) + GAP, each * chart.series_count() as f64);
    let labelled = if is_heat_map { names.len().min(MAX_LABELLED_ROWS) } else { names.len() };
    let height = asked.unwrap_or(0.0).max(row * labelled as f64).max(2.0 * LINE);
    (height, thinned(names, height / row))
}

/// How far the labels reach below a panel.
fn depth(font: &Font, ticks: &[Tick], upright: bool) -> f64 {
    let labels = ticks.iter().map(|tick| &tick.lines);
    if upright { font.widest(labels.flatten(), FONT) } else { tallest(labels) }
}

fn tallest<'a>(labels: impl IntoIterator<Item = &'a Lines>) -> f64 {
    LINE * labels.into_iter().map(Vec::len).max().unwrap_or(0).max(1) as f64
}

fn wrap_all(font: &Font, names: &[String], room: f64, max_lines: usize) -> Vec<Lines> {
    names.iter().map(|name| font.wrap(name, FONT, room, max_lines)).collect()
}

/// Keeps every nth label, with the least n that leaves no more than `room` labels.
fn thinned(labels: Vec<Lines>, room: f64) -> Vec<Tick> {
    let every = (labels.len() as f64 / room - 1e-9).ceil().max(1.0) as usize;
    let kept = labels.into_iter().enumerate().step_by(every);
    kept.map(|(index, lines)| Tick { value: index as f64, lines }).collect()
}
