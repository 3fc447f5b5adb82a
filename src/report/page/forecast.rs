//! A game's forecast as a small chart, which lies along the slider of its steps.

use itertools::Itertools;

use super::html::escape;
use crate::canvas::Colour;
use crate::digits::Digits;
use crate::game::Forecast;

/// The chart is this high in its own units, and a unit wide for each frame.
const HEIGHT: f64 = 100.0;
const DASHES: [&str; 3] = ["none", "7 3", "2 3"];

pub fn forecast_html(forecast: &Forecast, length: usize) -> String {
    let Forecast { caption, are_chances, frames, curves, turning_points } = forecast;
    let values = curves.iter().flat_map(|(_, values)| values.iter().copied());
    let range = values.minmax().into_option().filter(|(low, high)| !are_chances && low < high);
    let (low, high) = range.unwrap_or((0.0, 1.0));
    let digits = Digits::showing_gap(*are_chances, (high - low) / 20.0);

    let spans = turning_points.iter().map(|&(_, point)| {
        let (from, to) = (frames[point], frames[point + 1]);
        format!(r#"<rect x="{from}" width="{}" height="{HEIGHT}"/>"#, to - from)
    });
    let stroke = |side: usize| {
        format!(
            r#"stroke="{}" stroke-dasharray="{}""#,
            Colour::series(side),
            DASHES[side % DASHES.len()]
        )
    };
    let lines = curves.iter().enumerate().map(|(side, (_, values))| {
        let point = |(frame, value): (&usize, &f64)| {
            format!("{frame},{:.1}", HEIGHT * (high - value) / (high - low))
        };
        format!(
            r#"<polyline points="{}" {}/>"#,
            frames.iter().zip(values).map(point).join(" "),
            stroke(side)
        )
    });
    let keys = curves.iter().enumerate().map(|(side, (name, _))| {
        format!(
            r#"<span><svg viewBox="0 0 24 8"><polyline points="0,4 24,4" {}/></svg> {name}</span>"#,
            stroke(side)
        )
    });
    let turns = turning_points.iter().map(|&(side, point)| {
        let ((name, values), to) = (&curves[side], frames[point + 1]);
        let steps = match to - frames[point] {
            1 => format!("Step {}", to + 1),
            _ => format!("Steps {} to {}", frames[point] + 2, to + 1),
        };
        let [before, after] = [point, point + 1].map(|point| digits.number(values[point]));
        format!(r#"<li><button data-frame="{}">{steps}</button> A turning point for {name}, from {before} to {after}.</li>"#, frames[point] + 1)
    });
    format!(
        r#"<div class="forecast secret"><ul>{}</ul><p>{} {}</p><div class="curves" data-high="{}" data-low="{}"><svg role="img" aria-label="{}" viewBox="0 0 {} {HEIGHT}" preserveAspectRatio="none">{}{}<line y2="{HEIGHT}"/></svg></div></div>"#,
        turns.format(""),
        escape(caption),
        keys.format(" "),
        digits.number(high),
        digits.number(low),
        escape(caption),
        length.max(2) - 1,
        spans.format(""),
        lines.format("")
    )
}
