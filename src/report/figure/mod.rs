//! Figures: each one's cells as a chart, or as pictures of games.

mod distributions;
mod estimates;
mod export;
mod games;
mod players;
mod plot;

pub use self::export::{export, missing_font};
use self::plot::Plot;
use crate::analysis::Results;
use crate::canvas::Canvas;
use crate::experiment::{Figure, FigureKind, Format};

/// A finished figure.
pub struct Picture<'a> {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub canvas: Canvas,
    pub figure: &'a Figure,
}

impl Picture<'_> {
    /// The formats asked for, and SVG for the report if it could show none of them.
    pub fn formats(&self) -> Vec<Format> {
        let asked = &self.figure.look.formats;
        asked.iter().copied().chain((asked == &[Format::Pdf]).then_some(Format::Svg)).collect()
    }

    pub fn path(&self, format: Format) -> String {
        format!("figures/{}.{}", self.name, <&str>::from(format))
    }

    /// The file that the report shows.
    pub fn embedded(&self) -> String {
        self.path(if self.formats().contains(&Format::Svg) { Format::Svg } else { Format::Png })
    }
}

pub fn draw_all<'a>(results: &Results<'a>) -> Vec<Picture<'a>> {
    let mut pictures = Vec::new();
    for figure in &results.experiment.figures {
        let plot = Plot::new(results, figure);
        let (chart, caption) = match figure.kind {
            FigureKind::Points => estimates::points(&plot),
            FigureKind::Lines => estimates::lines(&plot),
            FigureKind::Heatmap => estimates::heatmap(&plot),
            FigureKind::Scatter => estimates::scatter(&plot),
            FigureKind::Thinking => players::thinking(&plot),
            FigureKind::Ratings => players::ratings(&plot),
            FigureKind::Tuning => players::tuning(&plot),
            FigureKind::Histogram => distributions::histogram(&plot),
            FigureKind::Spread => distributions::spread(&plot),
            FigureKind::Breakdown => distributions::breakdown(&plot),
            FigureKind::Games => {
                pictures.extend(games::best_and_worst(results, figure));
                continue;
            }
        };
        pictures.push(Picture { name: figure.name.clone(), caption, canvas: chart.draw(), figure });
    }
    pictures
}
