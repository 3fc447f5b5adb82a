//! Places the panels, and draws their axes.

use itertools::Itertools;

use super::axis::Span;
use super::marks::Frame;
use super::{Axis, Chart, FONT, GAP, LINE, Mark, Panel, Ticks, legend};
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, Point, text};

const TICK: f64 = 2.5;
const MIN_PANEL: (f64, f64) = (95.0, 60.0);
/// The most lines in a name or a title.
const MAX_LINES: usize = 3;
/// Smaller text in a tile is left out.
const MIN_FONT: f64 = 5.5;
/// A heat map with more rows than this labels only some.
const MAX_LABELLED_ROWS: usize = 30;

/// A value on an axis, with the lines of its label.
type Tick = (f64, Vec<String>);

/// Everything that is the same for all panels.
struct Grid {
    columns: usize,
    left: f64,
    /// Each panel's width and height.
    panel: Point,
    /// The room right of each panel, and that above it for its title.
    between: Point,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
    /// The room below a panel for its labels.
    foot: f64,
    x_upright: bool,
}

impl Chart {
    pub fn draw(&self) -> Canvas {
        let marks = || self.panels.iter().flat_map(|panel| &panel.marks);
        let points = marks().flat_map(Mark::points).collect_vec();
        let (x, y) = (
            span(&self.x, points.iter().map(|point| point.0)),
            span(&self.y, points.iter().map(|point| point.1)),
        );
        let values = marks().filter_map(|mark| {
            if let Mark::Tile(_, value, _) = mark { Some(*value) } else { None }
        });
        let shades = Span::tight(
            self.shades.as_ref().map(|(_, numbers)| *numbers).unwrap_or_default(),
            values,
        );

        let mut canvas = Canvas::new(self.width, 0.0);
        let top = legend::draw(self, shades, &mut canvas);
        // A title that needs another line narrows the panels, so the plan is made again.
        let plan = |lines: usize| {
            let grid = self.grid(x, y, top, lines);
            let title = text::wrap(
                &self.y.title,
                FONT,
                self.rows(&grid) as f64 * grid.pitch() - grid.foot,
                MAX_LINES,
            );
            (title.len() <= lines).then_some((grid, title))
        };
        let (grid, y_title) =
            (0..=MAX_LINES).find_map(plan).expect("a title has no more lines than the most");

        for (index, panel) in self.panels.iter().enumerate() {
            let left = grid.left + (index % grid.columns) as f64 * (grid.panel.0 + grid.between.0);
            let top = top + (index / grid.columns) as f64 * grid.pitch() + grid.between.1;
            let frame = Frame {
                left,
                top,
                width: grid.panel.0,
                height: grid.panel.1,
                x,
                y,
                y_runs_down: self.y.names().is_some(),
                shades,
            };
            self.draw_panel(&mut canvas, panel, &frame, &grid, index % grid.columns == 0);
        }
        let bottom = top + self.rows(&grid) as f64 * grid.pitch();
        for (index, line) in y_title.iter().enumerate() {
            let at = (
                GAP + LINE * (index as f64 + 0.5),
                (top + grid.between.1 + bottom - grid.foot) / 2.0,
            );
            canvas.label(Label::new(line, at, FONT, Anchor::Middle).upright());
        }
        let x_title = self.x_title(grid.left);
        stack(
            &mut canvas,
            &x_title,
            (
                (grid.left + self.width - grid.between.0) / 2.0,
                bottom + LINE * x_title.len() as f64 / 2.0,
            ),
            Anchor::Middle,
        );
        canvas.height = bottom + LINE * x_title.len() as f64 + GAP;
        canvas
    }

    fn rows(&self, grid: &Grid) -> usize {
        self.panels.len().div_ceil(grid.columns).max(1)
    }

    fn x_title(&self, left: f64) -> Vec<String> {
        text::wrap(&self.x.title, FONT, self.width - left - 3.0 * GAP, MAX_LINES)
    }

    fn grid(&self, x: Span, y: Span, top: f64, y_title_lines: usize) -> Grid {
        let names = self.y.names().map(|names| {
            names
                .iter()
                .map(|name| text::wrap(name, FONT, 0.42 * self.width, MAX_LINES))
                .collect_vec()
        });
        let sample = |span: Span| span.candidates().flatten().map(|(_, label)| label).collect_vec();
        let left = 2.0 * GAP
            + LINE * y_title_lines as f64
            + TICK
            + names
                .as_ref()
                .map_or_else(|| widest(&sample(y)), |names| widest(names.iter().flatten()));
        // The last label of a panel overhangs it, and so may the first of the next.
        let overhang = if self.panels.len() > 1 { 1.0 } else { 0.5 };
        let right =
            if self.x.names().is_some() { 2.0 * GAP } else { overhang * widest(&sample(x)) + GAP };
        let most = (((self.width - left) / (MIN_PANEL.0 + right)) as usize)
            .clamp(1, self.panels.len().max(1));
        let rows = self.panels.len().div_ceil(most).max(1);
        let columns = self.panels.len().div_ceil(rows).max(1);
        let width = ((self.width - left) / columns as f64 - right).max(GAP);

        let (x_ticks, x_upright) = match self.x.names() {
            Some(names) => names_across(names, width, 0.3 * self.width),
            None => (
                x.ticks(width, true)
                    .into_iter()
                    .map(|(value, label)| (value, vec![label]))
                    .collect(),
                false,
            ),
        };
        let lines =
            |ticks: &[Vec<String>]| ticks.iter().map(Vec::len).max().unwrap_or(0).max(1) as f64;
        let labels = x_ticks.iter().map(|(_, lines)| lines.clone()).collect_vec();
        let foot = TICK
            + GAP
            + if x_upright { widest(labels.iter().flatten()) } else { LINE * lines(&labels) };
        let head = GAP
            + LINE
                * self
                    .panels
                    .iter()
                    .map(|panel| text::wrap(&panel.title, FONT, width, MAX_LINES).len())
                    .max()
                    .unwrap_or(0) as f64;

        let row = names.as_ref().map_or(0.0, |names| {
            LINE * lines(names)
                + GAP
                + if self.shades.is_none() {
                    3.0 * self.legend.len().saturating_sub(2) as f64
                } else {
                    0.0
                }
        });
        let labelled = names.as_ref().map_or(0, |names| {
            if self.shades.is_some() { names.len().min(MAX_LABELLED_ROWS) } else { names.len() }
        });
        let natural =
            if names.is_some() { 0.0 } else { width * if columns > 1 { 0.8 } else { 0.6 } };
        let asked = self.height.map(|height| {
            (height - top - GAP - LINE * self.x_title(left).len() as f64) / rows as f64
                - head
                - foot
        });
        let height = asked.unwrap_or(natural).max(if names.is_some() {
            (row * labelled as f64).max(2.0 * LINE)
        } else {
            MIN_PANEL.1
        });
        let y_ticks = match names {
            Some(names) => thinned(names, height / row),
            None => y
                .ticks(height, false)
                .into_iter()
                .map(|(value, label)| (value, vec![label]))
                .collect(),
        };
        Grid {
            columns,
            left,
            panel: (width, height),
            between: (right, head),
            x_ticks,
            y_ticks,
            foot,
            x_upright,
        }
    }

    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        panel: &Panel,
        frame: &Frame,
        grid: &Grid,
        is_first_column: bool,
    ) {
        let (right, bottom) = (frame.left + frame.width, frame.top + frame.height);
        let (rule, faint) = (Paint::line(Colour::INK, 0.5), Paint::line(Colour::FAINT, 0.5));
        let title = text::wrap(&panel.title, FONT, frame.width, MAX_LINES);
        stack(
            canvas,
            &title,
            (frame.left + frame.width / 2.0, frame.top - (GAP + LINE * title.len() as f64) / 2.0),
            Anchor::Middle,
        );
        for (value, lines) in &grid.y_ticks {
            let y = frame.place((1.0, *value)).1;
            canvas.line([(frame.left - TICK, y), (frame.left, y)], rule);
            if self.shades.is_none() {
                canvas.line([(frame.left, y), (right, y)], faint);
            }
            if is_first_column {
                stack(canvas, lines, (frame.left - TICK - GAP / 2.0, y), Anchor::End);
            }
        }
        for (value, lines) in &grid.x_ticks {
            let x = frame.place((*value, 1.0)).0;
            canvas.line([(x, bottom), (x, bottom + TICK)], rule);
            if self.x.names().is_none() {
                canvas.line([(x, frame.top), (x, bottom)], faint);
            }
            match grid.x_upright {
                true => canvas.label(
                    Label::new(lines.concat(), (x, bottom + TICK + GAP / 2.0), FONT, Anchor::End)
                        .upright(),
                ),
                false => stack(
                    canvas,
                    lines,
                    (x, bottom + TICK + 1.0 + LINE * lines.len() as f64 / 2.0),
                    Anchor::Middle,
                ),
            }
        }
        let all_marks = self.panels.iter().flat_map(|panel| &panel.marks);
        let text_size = Some(all_marks.map(|mark| mark.text_size(frame)).fold(FONT, f64::min))
            .filter(|&size| size >= MIN_FONT);
        panel
            .marks
            .iter()
            .sorted_by_key(|mark| mark.layer())
            .for_each(|mark| mark.draw(canvas, frame, text_size));
        canvas.line([(frame.left, frame.top), (frame.left, bottom), (right, bottom)], rule);
    }
}

impl Grid {
    /// From the top of one row of panels to the next.
    fn pitch(&self) -> f64 {
        self.between.1 + self.panel.1 + self.foot
    }
}

impl Axis {
    fn names(&self) -> Option<&[String]> {
        match &self.ticks {
            Ticks::Names(names) => Some(names),
            Ticks::Numbers(_) => None,
        }
    }
}

fn span(axis: &Axis, values: impl Iterator<Item = f64>) -> Span {
    match &axis.ticks {
        Ticks::Numbers(numbers) => Span::padded(*numbers, values.filter(|value| !value.is_nan())),
        Ticks::Names(names) => Span::of_names(names.len()),
    }
}

/// Names lie flat if they fit, or if they are numbers, of which some can be skipped. Otherwise
/// they stand upright, at most `reach` long.
fn names_across(names: &[String], width: f64, reach: f64) -> (Vec<Tick>, bool) {
    let column = width / names.len() as f64;
    let words = names
        .iter()
        .flat_map(|name| name.split(' '))
        .map(|word| text::width(word, FONT))
        .fold(0.0, f64::max);
    if words + GAP <= column {
        return (
            thinned(
                names.iter().map(|name| text::wrap(name, FONT, column - GAP, MAX_LINES)).collect(),
                f64::INFINITY,
            ),
            false,
        );
    }
    if names.iter().all(|name| name.parse::<f64>().is_ok()) && words <= column + 2.0 * GAP {
        return (
            thinned(names.iter().map(|name| vec![name.clone()]).collect(), width / (words + GAP)),
            false,
        );
    }
    (
        thinned(names.iter().map(|name| text::wrap(name, FONT, reach, 1)).collect(), width / LINE),
        true,
    )
}

/// Every so many labels, so that there are no more than `room`.
fn thinned(labels: Vec<Vec<String>>, room: f64) -> Vec<Tick> {
    let every = (labels.len() as f64 / room - 1e-9).ceil().max(1.0) as usize;
    labels
        .into_iter()
        .enumerate()
        .step_by(every)
        .map(|(index, lines)| (index as f64, lines))
        .collect()
}

fn widest<'a>(lines: impl IntoIterator<Item = &'a String>) -> f64 {
    lines.into_iter().map(|line| text::width(line, FONT)).fold(0.0, f64::max)
}

/// Lines of text, centred from top to bottom on `at`.
fn stack(canvas: &mut Canvas, lines: &[String], (x, y): Point, anchor: Anchor) {
    for (index, line) in lines.iter().enumerate() {
        canvas.label(Label::new(
            line,
            (x, y + LINE * (index as f64 - (lines.len() - 1) as f64 / 2.0)),
            FONT,
            anchor,
        ));
    }
}
