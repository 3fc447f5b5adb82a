//! Draws the panels, with their axes and titles, where the layout puts them.

use itertools::Itertools;

use super::axis::AxisRange;
use super::layout::{ChartLayout, Tick};
use super::marks::Viewport;
use super::{Chart, FONT, GAP, LINE, MAX_LINES, Mark, Panel, TICK, legend};
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, Point};

/// The width of an axis, a tick or a grid line.
const RULE: f64 = 0.5;
/// Smaller text in a tile is left out.
const MIN_FONT: f64 = 5.5;
/// The share of an axis that is added to make room for written values: above the marks, and to their right.
const HEADROOM: [f64; 2] = [0.08, 0.15];

impl Chart {
    pub fn draw(&self) -> Canvas {
        let spans = match self.has_separate_axes && !self.panels.is_empty() {
            true => self.panels.chunks(1).map(|panel| self.spans(panel)).collect(),
            false => vec![self.spans(&self.panels)],
        };
        let shades = self.shade_span(&self.panels);

        let mut canvas = Canvas::new(self.width, 0.0);
        canvas.font = self.font.clone();
        let top = legend::draw(self, shades, &mut canvas);
        let layout = ChartLayout::new(self, &spans, top);
        for (index, panel) in self.panels.iter().enumerate() {
            let (row, column) = (index / layout.columns, index % layout.columns);
            let ([x, y], [x_ticks, y_ticks]) =
                (spans[index % spans.len()], &layout.ticks[index % spans.len()]);
            let viewport = Viewport {
                font: &self.font,
                left: layout.left + column as f64 * (layout.width + layout.between),
                top: top + row as f64 * layout.pitch() + layout.head,
                width: layout.width,
                height: layout.height,
                x,
                y,
                y_runs_down: self.y.names().is_some(),
                shades: if self.has_separate_shades() {
                    self.shade_span(std::slice::from_ref(panel))
                } else {
                    shades
                },
            };
            let mut above = viewport.top;
            if self.has_separate_shades() {
                above -= legend::RAMP_DEPTH + GAP;
                legend::ramp(
                    viewport.shades,
                    &mut canvas,
                    (viewport.left + 0.1 * viewport.width, above),
                    0.8 * viewport.width,
                );
            }
            draw_panel_title(&mut canvas, &viewport, &panel.title, above);
            let is_labelled = column == 0 || (self.has_separate_axes && self.y.names().is_none());
            self.draw_y_ticks(&mut canvas, &viewport, y_ticks, is_labelled);
            self.draw_x_ticks(&mut canvas, &viewport, x_ticks, layout.x_upright);
            self.draw_marks(&mut canvas, &viewport, panel);
            draw_axes(&mut canvas, &viewport);
            if self.shows_values && self.shades.is_none() {
                self.draw_values(&mut canvas, &viewport, panel);
            }
            self.draw_hints(&mut canvas, &viewport, panel);
        }
        canvas.height = draw_axis_titles(&mut canvas, &layout, top) + GAP;
        canvas
    }

    /// The ranges across and up that have room for the marks of these panels.
    fn spans(&self, panels: &[Panel]) -> [AxisRange; 2] {
        let points =
            panels.iter().flat_map(|panel| &panel.marks).flat_map(Mark::points).collect_vec();
        let headroom = |is_flat: bool| {
            let has_values = self.shows_values && self.lies_flat() == is_flat;
            if has_values { HEADROOM[usize::from(is_flat)] } else { 0.0 }
        };
        [
            self.x.span(points.iter().map(|&(x, _)| x), headroom(true)),
            self.y.span(points.iter().map(|&(_, y)| y), headroom(false)),
        ]
    }

    pub(super) fn has_separate_shades(&self) -> bool {
        self.shades.as_ref().is_some_and(|shades| shades.are_separate)
    }

    fn shade_span(&self, panels: &[Panel]) -> AxisRange {
        let numbers = self.shades.as_ref().map(|shades| shades.numbers).unwrap_or_default();
        let values = panels.iter().flat_map(|panel| &panel.marks).filter_map(|mark| match mark {
            Mark::Tile(_, value, _) => Some(*value),
            _ => None,
        });
        AxisRange::tight(numbers, values)
    }

    fn draw_y_ticks(
        &self,
        canvas: &mut Canvas,
        viewport: &Viewport<'_>,
        ticks: &[Tick],
        labelled: bool,
    ) {
        for Tick { value, lines } in ticks {
            let y = viewport.place_y(*value);
            canvas.line(
                [(viewport.left - TICK, y), (viewport.left, y)],
                Paint::line(Colour::INK, RULE),
            );
            let (left, right) = (viewport.left, viewport.right());
            if self.lies_flat() && self.series_count() > 1 {
                // Stripes show which row each of several series' marks belongs to.
                if value % 2.0 == 0.0 {
                    let [top, bottom] = [value - 0.5, value + 0.5].map(|y| viewport.place_y(y));
                    canvas.rectangle(
                        (left, top),
                        (right, bottom),
                        Paint::fill(Colour::FAINT).faded(0.5),
                    );
                }
            } else if self.shades.is_none() {
                canvas.line([(left, y), (right, y)], Paint::line(Colour::FAINT, RULE));
            }
            if labelled {
                stack(canvas, lines, (viewport.left - TICK - GAP / 2.0, y), Anchor::End);
            }
        }
    }

    fn draw_x_ticks(
        &self,
        canvas: &mut Canvas,
        viewport: &Viewport<'_>,
        ticks: &[Tick],
        upright: bool,
    ) {
        let bottom = viewport.bottom();
        for Tick { value, lines } in ticks {
            let x = viewport.place_x(*value);
            canvas.line([(x, bottom), (x, bottom + TICK)], Paint::line(Colour::INK, RULE));
            if self.x.names().is_none() {
                canvas.line([(x, viewport.top), (x, bottom)], Paint::line(Colour::FAINT, RULE));
            }
            if upright {
                let end = (x, bottom + TICK + GAP / 2.0);
                canvas.label(Label::new(lines.concat(), end, FONT, Anchor::End).upright());
            } else {
                let middle = (x, bottom + TICK + 1.0 + LINE * lines.len() as f64 / 2.0);
                stack(canvas, lines, middle, Anchor::Middle);
            }
        }
    }

    fn draw_marks(&self, canvas: &mut Canvas, viewport: &Viewport<'_>, panel: &Panel) {
        // The tiles of all panels share one size of text.
        let text_size = self.marks().map(|mark| mark.text_size(viewport)).fold(FONT, f64::min);
        for mark in panel.marks.iter().sorted_by_key(|mark| mark.layer()) {
            mark.draw(
                canvas,
                viewport,
                (self.shows_values && text_size >= MIN_FONT).then_some(text_size),
            );
        }
        super::tags::draw(canvas, viewport, panel);
    }
}

fn draw_panel_title(canvas: &mut Canvas, viewport: &Viewport<'_>, title: &str, bottom: f64) {
    let lines = viewport.font.wrap(title, FONT, viewport.width, MAX_LINES);
    let y = bottom - (GAP + LINE * lines.len() as f64) / 2.0;
    stack(canvas, &lines, (viewport.left + viewport.width / 2.0, y), Anchor::Middle);
}

fn draw_axes(canvas: &mut Canvas, viewport: &Viewport<'_>) {
    let origin = (viewport.left, viewport.bottom());
    let corners = [(viewport.left, viewport.top), origin, (viewport.right(), viewport.bottom())];
    canvas.line(corners, Paint::line(Colour::INK, RULE));
}

/// Gives the y at which the lower title ends.
fn draw_axis_titles(canvas: &mut Canvas, layout: &ChartLayout, top: f64) -> f64 {
    let bottom = top + layout.rows as f64 * layout.pitch();
    let middle = (top + layout.head + bottom - layout.foot) / 2.0;
    for (index, line) in layout.y_title.iter().enumerate() {
        let x = GAP + LINE * (index as f64 + 0.5);
        canvas.label(Label::new(line, (x, middle), FONT, Anchor::Middle).upright());
    }
    let centre = (layout.left + canvas.width - layout.right) / 2.0;
    let height = LINE * layout.x_title.len() as f64;
    stack(canvas, &layout.x_title, (centre, bottom + height / 2.0), Anchor::Middle);
    bottom + height
}

/// Lines of text, centred from top to bottom on a point.
fn stack(canvas: &mut Canvas, lines: &[String], (x, y): Point, anchor: Anchor) {
    for (index, line) in lines.iter().enumerate() {
        let y = y + LINE * (index as f64 - (lines.len() - 1) as f64 / 2.0);
        canvas.label(Label::new(line, (x, y), FONT, anchor));
    }
}
