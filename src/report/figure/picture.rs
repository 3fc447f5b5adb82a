//! A finished figure, and the names of its files.

use crate::canvas::Canvas;
use crate::experiment::{Figure, Format};

pub struct Picture<'a> {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub canvas: Canvas,
    /// Where it is not what the file asked for, each as a clause.
    pub warnings: Vec<String>,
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
