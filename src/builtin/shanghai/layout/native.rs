//! playlab's own layout files: rows, blocks and single tiles, in RON.

use std::sync::Arc;

use itertools::iproduct;
use ron::error::SpannedError;
use ron::value::RawValue;
use serde::Deserialize;

use super::builder::Builder;
use super::{Cover, Layout, Position};
use crate::input::{Problem, Source, choose_from};

const EXAMPLE: &str =
    "a layout is like `Layout(name: \"Line\", tiles: [Row(x: 0, y: 0, layer: 0, count: 8)])`";

#[derive(Deserialize)]
#[serde(rename = "Layout", deny_unknown_fields)]
struct File<'a> {
    #[serde(default)]
    name: String,
    #[serde(default)]
    cover: Cover,
    /// Left as text at first, so that each shape keeps its place.
    #[serde(borrow)]
    tiles: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
enum LayoutShape {
    Tile {
        x: i16,
        y: i16,
        layer: i16,
        #[serde(default, alias = "center")]
        centre: bool,
    },
    Row {
        x: i16,
        y: i16,
        layer: i16,
        count: u16,
    },
    Block {
        x: i16,
        y: i16,
        layer: i16,
        columns: u16,
        rows: u16,
    },
}

pub fn read(source: &Arc<Source>) -> Result<Layout, Problem> {
    let file: File<'_> = parse(source, source.text())?;
    let mut builder = Builder::default();
    for shape in file.tiles {
        let text = shape.trim().get_ron();
        let place = source.place_of(text);
        let (x, y, layer, columns, rows, centre) = match parse(source, text)? {
            LayoutShape::Tile { x, y, layer, centre } => (x, y, layer, 1, 1, centre),
            LayoutShape::Row { x, y, layer, count } => (x, y, layer, count, 1, false),
            LayoutShape::Block { x, y, layer, columns, rows } => {
                (x, y, layer, columns, rows, false)
            }
        };
        if columns == 0 || rows == 0 {
            return Err(place
                .problem("this shape has no tiles")
                .help("give it a size of 1 or more, or remove it"));
        }
        for (row, column) in iproduct!(0..i32::from(rows), 0..i32::from(columns)) {
            let position = Position {
                layer: layer.into(),
                y: i32::from(y) + 2 * row,
                x: i32::from(x) + 2 * column,
            };
            builder.add(position, &place)?;
            if centre {
                builder.mark_centre(position);
            }
        }
    }
    let start = source.text().find("tiles:").unwrap_or(0);
    builder.finish(file.name, file.cover, &source.place(start..start))
}

/// The layout as a file, with a shape for each run of tiles side by side.
pub fn to_ron(layout: &Layout) -> String {
    let is_centre = |position: &Position| layout.centre().contains(position);
    let runs = layout.positions().chunk_by(|a, b| {
        (a.layer, a.y, a.x + 2) == (b.layer, b.y, b.x) && !is_centre(a) && !is_centre(b)
    });
    let shape = |run: &[Position]| {
        let Position { x, y, layer } = run[0];
        match run.len() {
            1 => {
                let centre = if is_centre(&run[0]) { ", centre: true" } else { "" };
                format!("        Tile(x: {x}, y: {y}, layer: {layer}{centre}),\n")
            }
            count => format!("        Row(x: {x}, y: {y}, layer: {layer}, count: {count}),\n"),
        }
    };
    let name = ron::to_string(&layout.name).unwrap_or_default();
    let (cover, tiles) = (layout.cover, runs.map(shape).collect::<String>());
    format!("Layout(\n    name: {name},\n    cover: {cover:?},\n    tiles: [\n{tiles}    ],\n)\n")
}

/// Parses `text`, a slice of the source.
fn parse<'a, T: Deserialize<'a>>(source: &Arc<Source>, text: &'a str) -> Result<T, Problem> {
    ron::from_str(text).map_err(|SpannedError { code, span }| {
        let line = text.split('\n').nth(span.start.line.saturating_sub(1)).unwrap_or(text);
        let column = line.char_indices().nth(span.start.col.saturating_sub(1));
        let rest = &line[column.map_or(line.len(), |(byte, _)| byte)..];
        let cure = match &code {
            ron::Error::NoSuchEnumVariant { expected, found, .. }
            | ron::Error::NoSuchStructField { expected, found, .. } => choose_from(found, expected),
            _ => EXAMPLE.to_owned(),
        };
        source.place_of(rest).problem(format!("this is not a valid layout: {code}")).help(cure)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistakes_are_shown_on_their_line() {
        for (shape, expected) in [
            ("Rwo(x: 0, y: 4, layer: 0, count: 2)", "did you mean `Row`?"),
            ("Row(x: 0, y: 4, layr: 0, count: 2)", "did you mean `layer`?"),
            ("Row(x: 0, y: 4, layer: 0, count: 0)", "no tiles"),
            ("Row(x: 0, y: 4, layer: -1, count: 2)", "out of range"),
            ("Row(x: 0.5, y: 4, layer: 0, count: 2)", "not a valid layout"),
            ("Row(x: 3, y: 1, layer: 0, count: 2)", "(3, 1, 0) overlaps the one at (2, 0, 0)"),
            ("Block(x: 0, y: 4, layer: 0, columns: 60, rows: 60000)", "more than 512"),
        ] {
            let good = "Row(x: 0, y: 0, layer: 0, count: 2), // two\n  // more";
            let text = format!("Layout(tiles: [\n  {good}\n  {shape},\n])");
            let message = read(&Source::new("l.ron", text)).unwrap_err().to_string();
            assert!(message.contains("l.ron:4:") && message.contains(expected), "{message}");
        }
    }

    #[test]
    fn an_odd_count_is_refused() {
        let source = Source::new("l.ron", "Layout(tiles: [Row(x: 0, y: 0, layer: 0, count: 3)])");
        assert!(read(&source).unwrap_err().to_string().contains("odd number of tiles, 3"));
    }
}
