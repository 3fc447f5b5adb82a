//! Charts: marks on axes, laid out so that no label is cut off or meets another.
//!
//! Text is measured before anything is placed. Nothing here knows of experiments.

mod axis;
mod data;
mod draw;
mod layout;
mod legend;
mod limits;
mod marks;
#[cfg(test)]
mod tests;

pub use self::axis::{Axis, Numbers};
pub use self::marks::{Ink, Mark};
use crate::canvas::text::Font;

/// The size of all text, in points. For another size, the whole chart is scaled.
pub const FONT: f64 = 8.0;
/// From one line of text to the next.
const LINE: f64 = 1.25 * FONT;
/// Between things that must not touch.
const GAP: f64 = 4.0;
/// The length of the mark beside a label.
const TICK: f64 = 2.5;
/// The most lines in a name or a title.
const MAX_LINES: usize = 3;

#[derive(Debug, Default)]
pub struct Chart {
    pub title: Option<String>,
    pub x: Axis,
    pub y: Axis,
    pub panels: Vec<Panel>,
    /// How many panels stand side by side, if that is not left to their width.
    pub columns: Option<usize>,
    pub legend_title: String,
    pub legend: Vec<Key>,
    pub font: Font,
    /// Whether each value is written on its mark.
    pub shows_values: bool,
    pub shades: Option<Shades>,
    /// In points.
    pub width: f64,
    pub height: Option<f64>,
}

impl Chart {
    fn series_count(&self) -> usize {
        self.legend.iter().filter(|key| matches!(key.ink, Ink::Series(_))).count()
    }

    fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.panels.iter().flat_map(|panel| &panel.marks)
    }
}

/// The scale of the colours of tiles.
#[derive(Debug)]
pub struct Shades {
    pub title: String,
    pub numbers: Numbers,
    /// Whether each panel has a scale of its own.
    pub are_separate: bool,
}

/// One of several plots that share their axes.
#[derive(Debug)]
pub struct Panel {
    pub title: String,
    pub marks: Vec<Mark>,
}

/// An entry of the legend.
#[derive(Debug)]
pub struct Key {
    pub text: String,
    pub ink: Ink,
    pub line: bool,
    pub dot: bool,
}
