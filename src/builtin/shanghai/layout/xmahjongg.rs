//! xmahjongg's layouts: a line for each tile, with its row and column in half tiles, and its level.

use std::sync::Arc;

use itertools::Itertools;

use super::builder::Builder;
use super::{Cover, Layout, Position};
use crate::input::{Problem, Source};

/// Whether the text begins as such a layout does.
pub fn begins(text: &str) -> bool {
    tile_lines(text).next().and_then(position).is_some()
}

pub fn read(source: &Arc<Source>) -> Result<Layout, Problem> {
    let mut builder = Builder::default();
    for line in tile_lines(source.text()) {
        let place = source.place_of(line);
        let position = position(line).ok_or_else(|| {
            place
                .problem("this line is not a tile")
                .help("write its row, column and level, as in `0 2 0`")
        })?;
        builder.add(position, &place)?;
    }
    builder.finish(String::new(), Cover::NextLayer, &source.place(0..0))
}

fn tile_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
    lines.filter(|line| !line.is_empty())
}

fn position(line: &str) -> Option<Position> {
    let (y, x, layer) = line.split_whitespace().map(str::parse).collect_tuple()?;
    Some(Position { y: y.ok()?, x: x.ok()?, layer: layer.ok()? })
}
