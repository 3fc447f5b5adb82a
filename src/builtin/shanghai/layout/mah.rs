//! Mah's boards, in JSON: a list of them, or a .mah file that holds one.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::builder::Builder;
use super::{Cover, Layout, NamedLayout, Position};
use crate::input::{Problem, Source};

#[derive(Deserialize)]
struct Export<'a> {
    #[serde(borrow)]
    boards: Vec<Board<'a>>,
}

#[derive(Deserialize)]
struct Board<'a> {
    #[serde(default)]
    name: String,
    /// Left as text at first, so that each row keeps its place.
    #[serde(borrow)]
    map: &'a RawValue,
}

/// A tile's x, or a list of those and of [x, count] for tiles side by side.
#[derive(Deserialize)]
#[serde(untagged)]
enum Cells {
    One(i16),
    Many(Vec<Run>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Run {
    One(i16),
    Counted(i16, u16),
}

pub fn read(source: &Arc<Source>) -> Result<Vec<NamedLayout>, Problem> {
    let text = source.text();
    let boards: Vec<Board<'_>> = match text.trim_start().starts_with('[') {
        true => parse(source, text)?,
        false if text.contains("\"boards\"") => parse::<Export<'_>>(source, text)?.boards,
        false => vec![parse(source, text)?],
    };
    Ok(boards.into_iter().map(|board| (board.name.clone(), read_board(source, board))).collect())
}

fn read_board(source: &Arc<Source>, board: Board<'_>) -> Result<Layout, Problem> {
    let mut builder = Builder::default();
    for (layer, rows) in parse::<Vec<(i16, Vec<&RawValue>)>>(source, board.map.get())? {
        for row in rows {
            let (y, cells): (i16, Cells) = parse(source, row.get())?;
            let place = source.place_of(row.get());
            let runs = match cells {
                Cells::One(x) => vec![Run::One(x)],
                Cells::Many(runs) => runs,
            };
            for run in runs {
                let (x, count) = match run {
                    Run::One(x) => (x, 1),
                    Run::Counted(x, count) => (x, count),
                };
                for index in 0..i32::from(count) {
                    let x = i32::from(x) + 2 * index;
                    builder.add(Position { layer: layer.into(), y: y.into(), x }, &place)?;
                }
            }
        }
    }
    builder.finish(board.name, Cover::NextLayer, &source.place_of(&board.map.get()[..1]))
}

/// Parses `text`, a slice of the source.
fn parse<'a, T: Deserialize<'a>>(source: &Arc<Source>, text: &'a str) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or(text);
        let fault = if error.is_eof() {
            "the file is cut off".to_owned()
        } else {
            format!(
                "this is not a Mah board: {}",
                error.to_string().split(" at line").next().unwrap_or_default()
            )
        };
        let column = line.floor_char_boundary(error.column().saturating_sub(1));
        source
            .place_of(&line[column..column])
            .problem(fault)
            .help("a board is like `{\"name\": \"Line\", \"map\": [[0, [[0, [[0, 8]]]]]]}`")
    })
}
