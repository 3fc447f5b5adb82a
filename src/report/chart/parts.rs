//! What a chart is made of.

use super::axis::{Axis, Numbers};
use super::marks::{Ink, Mark};
use crate::canvas::text::Font;

#[derive(Debug, Default)]
pub struct Chart {
    pub title: Option<String>,
    pub x: Axis,
    pub y: Axis,
    pub panels: Vec<Panel>,
    /// How many panels stand side by side, if that is not left to their width.
    pub columns: Option<usize>,
    pub legend_title: String,
    pub legend: Vec<LegendEntry>,
    pub font: Font,
    /// Whether each value is written on its mark.
    pub shows_values: bool,
    /// Whether each panel has its own ends on an axis of numbers.
    pub has_separate_axes: bool,
    pub shades: Option<Shades>,
    /// In points.
    pub width: f64,
    pub height: Option<f64>,
}

impl Chart {
    pub(super) fn series_count(&self) -> usize {
        self.legend.iter().filter(|key| matches!(key.ink, Ink::Series(_))).count()
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = &Mark> {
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

/// One of a chart's plots.
#[derive(Debug)]
pub struct Panel {
    pub title: String,
    pub marks: Vec<Mark>,
}

/// An entry of the legend.
#[derive(Debug)]
pub struct LegendEntry {
    pub text: String,
    pub ink: Ink,
    pub line: bool,
    pub dot: bool,
}
