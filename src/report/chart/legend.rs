//! What stands above the panels: the title, the keys and the colour scale.

use super::axis::{AxisRange, Orientation};
use super::{Chart, FONT, GAP, Ink, LINE, LegendEntry, Shades};
use crate::canvas::{Anchor, Canvas, Colour, Label, Paint, Point};

/// The width of a key's sample.
const SAMPLE: f64 = 16.0;
const RAMP_STEPS: usize = 48;
const RAMP_HEIGHT: f64 = 6.0;
/// The height of the colour scale with its labels.
pub const RAMP_DEPTH: f64 = RAMP_HEIGHT + 2.0 + LINE;

/// Draws from the top of the page, and gives the y at which the panels may start.
pub fn draw(chart: &Chart, shades: AxisRange, canvas: &mut Canvas) -> f64 {
    let mut top = GAP;
    if let Some(title) = &chart.title {
        top = centred(canvas, title, FONT + 1.0, top) + GAP;
    }
    if !chart.legend.is_empty() {
        top = centred(canvas, &chart.legend_title, FONT, top);
        top = keys(chart, canvas, top) + GAP;
    }
    if let Some(Shades { title, are_separate, .. }) = &chart.shades {
        top = centred(canvas, title, FONT, top);
        if !are_separate {
            ramp(shades, canvas, (0.25 * chart.width, top + 1.0), 0.5 * chart.width);
            top += 1.0 + RAMP_DEPTH + GAP;
        }
    }
    top
}

fn centred(canvas: &mut Canvas, words: &str, size: f64, mut top: f64) -> f64 {
    for line in canvas.font.wrap(words, size, canvas.width - 2.0 * GAP, 4) {
        canvas.label(Label::new(
            line,
            (canvas.width / 2.0, top + 0.625 * size),
            size,
            Anchor::Middle,
        ));
        top += 1.25 * size;
    }
    top
}

/// One centred row if all the keys fit in it, and otherwise even columns.
fn keys(chart: &Chart, canvas: &mut Canvas, mut top: f64) -> f64 {
    let room = chart.width - 2.0 * GAP;
    let texts: Vec<Vec<String>> = chart
        .legend
        .iter()
        .map(|key| chart.font.wrap(&key.text, FONT, room - SAMPLE - 3.0 * GAP, 2))
        .collect();
    let width = |lines: &Vec<String>| SAMPLE + 3.0 * GAP + chart.font.widest(lines, FONT);
    let mut widths: Vec<f64> = texts.iter().map(width).collect();
    if widths.iter().sum::<f64>() > room {
        let widest = widths.iter().copied().fold(0.0, f64::max);
        widths = vec![widest; ((room / widest) as usize).clamp(1, texts.len())];
    }
    for (keys, texts) in chart.legend.chunks(widths.len()).zip(texts.chunks(widths.len())) {
        let mut left = (chart.width - widths.iter().sum::<f64>()) / 2.0 + GAP;
        for ((key, lines), width) in keys.iter().zip(texts).zip(&widths) {
            draw_key(canvas, key, lines, (left, top + LINE / 2.0));
            left += width;
        }
        top += LINE * texts.iter().map(Vec::len).max().unwrap_or(0).max(1) as f64;
    }
    top
}

fn draw_key(canvas: &mut Canvas, key: &LegendEntry, lines: &[String], (left, middle): Point) {
    if let Ink::Fill(..) = key.ink {
        let right = left + SAMPLE;
        canvas.rectangle(
            (right - FONT, middle - FONT / 2.0),
            (right, middle + FONT / 2.0),
            key.ink.fill(),
        );
    }
    if key.line {
        canvas.line([(left, middle), (left + SAMPLE, middle)], key.ink.line());
    }
    if key.dot {
        key.ink.dot(canvas, (left + SAMPLE * if key.line { 0.5 } else { 0.8 }, middle));
    }
    for (index, line) in lines.iter().enumerate() {
        let at = (left + SAMPLE + GAP, middle + LINE * index as f64);
        canvas.label(Label::new(line, at, FONT, Anchor::Start));
    }
}

pub fn ramp(shades: AxisRange, canvas: &mut Canvas, (left, top): Point, width: f64) {
    for step in 0..RAMP_STEPS {
        let share = step as f64 / RAMP_STEPS as f64;
        let colour = Colour::ramp(step as f64 / (RAMP_STEPS - 1) as f64);
        canvas.rectangle(
            (left + share * width, top),
            (left + width, top + RAMP_HEIGHT),
            Paint::fill(colour),
        );
    }
    let foot = top + RAMP_HEIGHT;
    for (value, label) in shades.ticks(&canvas.font, width, Orientation::Across) {
        let x = left + width * shades.share(value);
        canvas.line([(x, foot), (x, foot + 2.0)], Paint::line(Colour::INK, 0.5));
        canvas.label(Label::new(label, (x, foot + 2.0 + LINE / 2.0), FONT, Anchor::Middle));
    }
}
