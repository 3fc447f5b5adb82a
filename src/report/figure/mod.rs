//! Figures: each one's cells as a chart, or as pictures of games.
//!
//! Each kind of chart is one function, from a [`Plot`] to the chart and its caption.

mod cards;
mod data;
mod diagnosis;
mod distributions;
mod estimates;
mod export;
mod extremes;
mod keys;
mod learning;
mod players;
mod plot;

use itertools::{Itertools, chain};

pub use self::export::{Picture, export, missing_font};
use self::plot::Plot;
use crate::analysis::Results;
use crate::experiment::FigureKind;
use crate::report::chart::Chart;

const FONT_CURE: &str = r#"install it, or write "sans" or "serif""#;

/// A wider chart is drawn again at this width in points, for a phone, unless it has many marks.
const NARROW_WIDTH: f64 = 260.0;
const MAX_MARKS_REDRAWN: usize = 2000;

pub fn draw_all<'a>(results: &Results<'a>) -> Vec<Picture<'a>> {
    let mut pictures = Vec::new();
    for figure in &results.experiment.figures {
        let plot = Plot::new(results, figure);
        let drawn = match figure.kind {
            FigureKind::Points => Some(estimates::points(&plot)),
            FigureKind::Bars => Some(estimates::bars(&plot)),
            FigureKind::Lines => Some(estimates::lines(&plot)),
            FigureKind::Heatmap => Some(estimates::heatmap(&plot)),
            FigureKind::Scatter => Some(estimates::scatter(&plot)),
            FigureKind::Thinking => Some(players::thinking(&plot)),
            FigureKind::Sprt => players::sprt(&plot),
            FigureKind::Ratings => Some(players::ratings(&plot)),
            FigureKind::Matchups => Some(players::matchups(&plot)),
            FigureKind::Keys => keys::keys(&plot),
            FigureKind::Tuning => Some(players::tuning(&plot)),
            FigureKind::Learning => learning::learning(&plot),
            FigureKind::Histogram => Some(distributions::histogram(&plot)),
            FigureKind::Spread => Some(distributions::spread(&plot)),
            FigureKind::Breakdown => Some(distributions::breakdown(&plot)),
            FigureKind::Cards => cards::ranking(&plot),
            FigureKind::Costs => cards::costs(&plot),
            FigureKind::Seats => diagnosis::seats(&plot),
            FigureKind::Skill => diagnosis::skill(&plot),
            FigureKind::Chances => diagnosis::chances(&plot),
            FigureKind::Games => {
                pictures.extend(extremes::best_and_worst(results, figure));
                continue;
            }
        };
        let Some((mut chart, caption)) = drawn else { continue };
        let data = Some(data::csv(&chart));
        let omissions = chain!(plot.cells_without_estimates(), chart.fit_axes()).collect_vec();
        let caption = omissions
            .iter()
            .fold(caption, |caption, omission| format!("{caption} Note: {omission}."));
        let font = figure.look.font.as_ref().map(|name| export::font(name).ok_or(name));
        let absent = font.as_ref().and_then(|font| font.as_ref().err()).map(|name| {
            format!("the font `{name}` is not installed, and sans is used; {FONT_CURE}")
        });
        chart.font = font.and_then(Result::ok).unwrap_or_default();
        let mut canvas = chart.draw();
        canvas.scale = plot.scale();
        let warnings = chain!(omissions, absent, plot.overridden_height(&canvas)).collect();
        let is_light =
            chart.panels.iter().map(|panel| panel.marks.len()).sum::<usize>() <= MAX_MARKS_REDRAWN;
        let narrow = (chart.width > NARROW_WIDTH && is_light && chart.columns.is_none())
            .then(|| Chart { width: NARROW_WIDTH, height: None, ..chart }.draw());
        pictures.push(Picture {
            name: figure.name.clone(),
            caption,
            canvas,
            narrow,
            data,
            warnings,
            figure,
        });
    }
    pictures
}
