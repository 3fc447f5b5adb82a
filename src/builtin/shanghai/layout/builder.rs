//! From tiles in any order to a layout that can be played.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Cover, Layout, MAX_TILES, Position};
use crate::input::{Place, Problem};

/// No coordinate may be further from 0.
const MAX_COORDINATE: i32 = 10_000;

/// Gathers tiles from any format, and refuses the first that cannot be.
#[derive(Default)]
pub struct Builder {
    tiles: Vec<(Position, Place)>,
    centre: Vec<Position>,
    /// The tile on each quarter of each layer.
    taken: HashMap<(i32, (i32, i32)), usize>,
}

impl Builder {
    pub fn add(&mut self, position: Position, place: &Place) -> Result<(), Problem> {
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

    pub fn mark_centre(&mut self, position: Position) {
        self.centre.push(position);
    }

    /// `place` stands for the whole layout.
    pub fn finish(mut self, name: String, cover: Cover, place: &Place) -> Result<Layout, Problem> {
        let count = self.tiles.len();
        if count == 0 {
            return Err(place.problem("the layout has no tiles").help("add at least two"));
        }
        if count % 2 == 1 {
            let problem = place.problem(format!("the layout has an odd number of tiles, {count}"));
            return Err(problem.help("tiles go in pairs; add one or remove one"));
        }
        let mut positions: Vec<Position> =
            self.tiles.into_iter().map(|(position, _)| position).collect();
        positions.sort_unstable();
        self.centre.sort_unstable();
        let centre = if self.centre.is_empty() { derived_centre(&positions) } else { self.centre };
        Ok(Layout { name, cover, positions, centre })
    }
}

/// The centre of a layout that marks none: on the lowest layer, the ends of the rows nearest the
/// middle, or all of such a row if it has at most four tiles; and on the highest, the tiles nearest
/// the middle.
fn derived_centre(positions: &[Position]) -> Vec<Position> {
    // Doubled, so that it is whole.
    let middle = |get: fn(&Position) -> i32| {
        positions.iter().map(get).minmax().into_option().map_or(0, |(low, high)| low + high)
    };
    let (x, y) = (middle(|position| position.x), middle(|position| position.y));
    let layers = positions.chunk_by(|a, b| a.layer == b.layer).collect_vec();
    let rows = layers[0].chunk_by(|a, b| a.y == b.y).min_set_by_key(|row| (2 * row[0].y - y).abs());
    let ends = rows.into_iter().flat_map(|row| {
        if row.len() <= 4 { row.to_vec() } else { vec![row[0], row[row.len() - 1]] }
    });
    let highest = if let [_, .., highest] = layers[..] { highest } else { &[] };
    let distance = |tile: &Position| (2 * tile.x - x).abs() + (2 * tile.y - y).abs();
    let top = highest.iter().copied().min_set_by_key(distance);
    ends.chain(top).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turtles_centre_is_what_the_rule_would_derive() {
        let turtle = Layout::named("turtle");
        assert_eq!(derived_centre(turtle.positions()), turtle.centre());
    }
}
