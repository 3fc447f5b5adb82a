//! A layout with no tiles dealt: its facts, and how it looks.

use itertools::Itertools;

use super::board::Board;
use super::layout::Layout;
use super::replay::layers;
use crate::game::{Piece, Scene, Tone};

/// A wider or taller layout is not drawn as text.
const MAX_EXTENT: i32 = 200;

#[derive(serde::Serialize)]
pub struct LayoutFacts {
    pub name: String,
    pub tiles: usize,
    pub free: usize,
    pub layers: usize,
    pub centre: Vec<String>,
}

impl LayoutFacts {
    pub fn of(layout: Layout) -> Self {
        let layers = layout.positions().iter().map(|position| position.layer).dedup().count();
        let name = layout.name.clone();
        let centre = layout.centre().iter().map(ToString::to_string).collect();
        let board = Board::new(layout);
        Self { name, tiles: board.tiles(), free: board.open.len(), layers, centre }
    }
}

/// The view from above: for each half tile, the number of its highest layer, counted from 1.
pub fn text(layout: &Layout) -> String {
    let heights = layout
        .positions()
        .iter()
        .flat_map(|position| position.quarters().map(|quarter| (quarter, position.layer)))
        .into_grouping_map()
        .max();
    let range = |axis: fn(&(i32, i32)) -> i32| {
        heights.keys().map(axis).minmax().into_option().unwrap_or_default()
    };
    let (left, right) = range(|&(x, _)| x);
    let (top, bottom) = range(|&(_, y)| y);
    if right - left > MAX_EXTENT || bottom - top > MAX_EXTENT {
        return "too large to draw as text; use --picture".to_owned();
    }
    let letter = |quarter: (i32, i32)| {
        heights
            .get(&quarter)
            .map_or(' ', |&layer| char::from_digit(layer as u32 + 1, 36).unwrap_or('#'))
    };
    // Two letters side by side are about square.
    let line = |y: i32| (left..=right).flat_map(|x| [letter((x, y)); 2]).collect::<String>();
    (top..=bottom).map(|y| line(y).trim_end().to_owned()).join("\n")
}

pub fn scene(layout: Layout) -> Scene {
    let board = Board::new(layout);
    let scene = layers(&board.layout, |slot, tile| {
        let tone = if board.open.contains(&slot) { Tone::Marked(0.7) } else { Tone::Light };
        let label = if board.site(slot).centre { "C" } else { "" };
        Some(Piece { tone, ..tile.labelled(label).detailed((slot + 1).to_string()) })
    });
    scene.captioned("Blue tiles are free at the start, and C marks the centre. Small numbers are the order of a deals file.")
}
