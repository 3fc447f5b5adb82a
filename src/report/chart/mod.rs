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
mod parts;
mod tags;
#[cfg(test)]
mod tests;

pub use self::axis::{Axis, Numbers};
pub use self::marks::{Datum, Ink, Mark, Subject};
pub use self::parts::{Chart, LegendEntry, Panel, Shades};

/// The size of all text, in points. For another size, the whole chart is scaled.
pub const FONT: f64 = 8.0;
/// The distance from one line of text to the next.
const LINE: f64 = 1.25 * FONT;
/// The space between things that must not touch.
const GAP: f64 = 4.0;
/// The length of the mark beside a label.
const TICK: f64 = 2.5;
/// The most lines in a name or a title.
const MAX_LINES: usize = 3;
