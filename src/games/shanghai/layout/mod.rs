//! Layouts: where the tiles lie.

mod file;
mod gnome;
mod grids;
mod mah;
mod native;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

pub use self::file::{only, open, read_any};
pub use self::native::write;
use crate::input::{Place, Problem, Source};

pub const MAX_TILES: usize = 512;
/// No coordinate may be further from 0.
const MAX_COORDINATE: i32 = 10_000;

pub const BUILT_IN_NAMES: [&str; 5] = ["turtle", "cairn", "bridge", "terraces", "citadel"];
const BUILT_IN_TEXTS: [&str; 5] = [
    include_str!("../../../../layouts/turtle.ron"),
    include_str!("../../../../layouts/cairn.ron"),
    include_str!("../../../../layouts/bridge.ron"),
    include_str!("../../../../layouts/terraces.ron"),
    include_str!("../../../../layouts/citadel.ron"),
];

/// A tile's corner, in half tiles. Positions sort in slot order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub layer: i32,
    pub y: i32,
    pub x: i32,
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
type Entry = (String, Result<Layout, Problem>);

/// The centre of a layout that marks none: on the lowest layer, the ends of the rows nearest the
/// middle, or all of such a row if it has at most four tiles; and on the highest, the tiles nearest
/// the middle.
fn derived_centre(positions: &[Position]) -> Vec<Position> {
    let middle = |get: fn(&Position) -> i32| {
        positions.iter().map(get).minmax().into_option().map_or(0, |(low, high)| low + high)
    };
    let (x, y) = (middle(|position| position.x), middle(|position| position.y));
    let layers = positions.chunk_by(|a, b| a.layer == b.layer).collect_vec();
    let rows = layers[0].chunk_by(|a, b| a.y == b.y).min_set_by_key(|row| (2 * row[0].y - y).abs());
    let ends = rows.into_iter().flat_map(|row| {
        if row.len() <= 4 { row.to_vec() } else { vec![row[0], row[row.len() - 1]] }
    });
    let top = layers[1..]
        .last()
        .copied()
        .unwrap_or_default()
        .iter()
        .copied()
        .min_set_by_key(|tile| (2 * tile.x - x).abs() + (2 * tile.y - y).abs());
    ends.chain(top).collect()
}

fn built_in(name: &str) -> Option<Arc<Source>> {
    let index = BUILT_IN_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
    Some(Source::new(format!("{name}.ron"), BUILT_IN_TEXTS[index]))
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

/// Gathers tiles from any format, and refuses the first that cannot be.
#[derive(Default)]
struct Builder {
    tiles: Vec<(Position, Place)>,
    centre: Vec<Position>,
    /// The tile on each quarter of each layer.
    taken: HashMap<(i32, (i32, i32)), usize>,
}

impl Builder {
    fn add(&mut self, position: Position, place: &Place) -> Result<(), Problem> {
        let coordinates = [position.x, position.y, position.layer];
        if position.layer < 0
            || coordinates.iter().any(|value| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(value))
        {
            let cure =
                format!("keep x and y within {MAX_COORDINATE} of 0, and count layers from 0");
            return Err(place
                .problem(format!("the tile at {position} is out of range"))
                .help(cure));
        }
        if self.tiles.len() == MAX_TILES {
            return Err(place
                .problem(format!("the layout has more than {MAX_TILES} tiles"))
                .help("remove some"));
        }
        for quarter in position.quarters() {
            if let Some(other) = self.taken.insert((position.layer, quarter), self.tiles.len()) {
                let (other, other_place) = &self.tiles[other];
                return Err(place
                    .problem(format!("the tile at {position} overlaps the one at {other}"))
                    .help(format!("the other is at {other_place}; move or remove one of them"))
                    .help("places are (x, y, layer), and a tile is 2 wide and 2 high"));
            }
        }
        self.tiles.push((position, place.clone()));
        Ok(())
    }

    /// `place` stands for the whole layout.
    fn finish(mut self, name: String, cover: Cover, place: &Place) -> Result<Layout, Problem> {
        match self.tiles.len() {
            0 => return Err(place.problem("the layout has no tiles").help("add at least two")),
            count if count % 2 == 1 => {
                let problem =
                    place.problem(format!("the layout has an odd number of tiles, {count}"));
                return Err(problem.help("tiles go in pairs; add one or remove one"));
            }
            _ => {}
        }
        let mut positions: Vec<Position> =
            self.tiles.into_iter().map(|(position, _)| position).collect();
        positions.sort_unstable();
        self.centre.sort_unstable();
        let centre = if self.centre.is_empty() { derived_centre(&positions) } else { self.centre };
        Ok(Layout { name, cover, positions, centre })
    }
}

#[cfg(test)]
impl Layout {
    pub fn named(name: &str) -> Self {
        native::read(&built_in(name).unwrap()).unwrap()
    }

    /// Those of `positions` that fit, less one if their number is odd. Every third is a centre slot.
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
