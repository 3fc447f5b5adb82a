//! Layouts: where the tiles lie.

mod builder;
mod built_in;
mod file;
mod gnome;
mod grids;
mod mah;
mod native;
mod xmahjongg;

use std::fmt;

#[cfg(test)]
pub use self::built_in::BUILT_IN_NAMES;
pub use self::built_in::LAYOUT;
pub use self::file::{has_layout_extension, only, open, read_any};
pub use self::native::to_ron;
use crate::input::Problem;

pub const MAX_TILES: usize = 512;

/// A tile's corner, in half tiles. Positions sort in slot order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub layer: i32,
    pub y: i32,
    pub x: i32,
}

impl Position {
    /// The four half-tile squares that the tile takes up, as (x, y).
    pub fn quarters(self) -> [(i32, i32); 4] {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| (self.x + dx, self.y + dy))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.layer)
    }
}

/// Which tiles above a tile lie on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub enum Cover {
    #[default]
    NextLayer,
    /// GNOME Mahjongg's rule: also across a gap.
    AnyLayer,
}

/// An even number of tiles, from 2 to [`MAX_TILES`], no two in the same space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub name: String,
    pub cover: Cover,
    /// In slot order.
    positions: Vec<Position>,
    /// In slot order.
    centre: Vec<Position>,
}

impl Layout {
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub fn centre(&self) -> &[Position] {
        &self.centre
    }
}

/// One layout of a file, by name. A fault in it leaves the others usable.
type NamedLayout = (String, Result<Layout, Problem>);

#[cfg(test)]
impl Layout {
    /// Those of `positions` that fit, less one if their number is odd. Every third is a centre.
    pub fn fitting(positions: impl IntoIterator<Item = Position>, cover: Cover) -> Option<Self> {
        let mut kept: Vec<Position> = Vec::new();
        for new in positions {
            if !kept.iter().any(|old| {
                old.layer == new.layer && (old.x - new.x).abs() < 2 && (old.y - new.y).abs() < 2
            }) {
                kept.push(new);
            }
        }
        kept.truncate(kept.len().min(MAX_TILES) / 2 * 2);
        kept.sort_unstable();
        let centre = kept.iter().copied().step_by(3).collect();
        (!kept.is_empty()).then_some(Self { name: String::new(), cover, positions: kept, centre })
    }
}
