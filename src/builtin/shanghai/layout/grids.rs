//! KMahjongg's and Kyodai's layouts: a character for each half tile, with `1` at a tile's corner.

use std::sync::Arc;

use super::builder::Builder;
use super::{Cover, Layout, Position};
use crate::input::{Problem, Source};

/// A board's extent, in half tiles and layers.
#[derive(Clone, Copy)]
struct Size {
    width: usize,
    height: usize,
    depth: usize,
}

/// The size of every board in KMahjongg's format 1.0, and in Kyodai's.
const KMAHJONGG: Size = Size { width: 32, height: 16, depth: 5 };
const KYODAI: Size = Size { width: 34, height: 20, depth: 5 };
const MAX_EXTENT: usize = 10_000;

/// Real files have mistakes in the other three corners, so those are not read.
pub fn read_kmahjongg(source: &Arc<Source>) -> Result<Layout, Problem> {
    let mut lines = source.text().lines().map(str::trim).filter(|line| !line.is_empty());
    let header = lines.next().unwrap_or_default();
    if !header.ends_with("-v1.0") && !header.ends_with("-v1.1") {
        return Err(source
            .place_of(header)
            .problem("this version of KMahjongg's format is not known")
            .help("versions 1.0 and 1.1 can be read"));
    }
    let (mut size, mut name, mut rows) = (KMAHJONGG, "", Vec::new());
    for line in lines {
        match line.split_at_checked(1) {
            Some(("#", comment)) => {
                name = comment.trim().strip_prefix("name:").map_or(name, str::trim);
            }
            Some(("w", _)) => size.width = extent(source, line)?,
            Some(("h", _)) => size.height = extent(source, line)?,
            Some(("d", _)) => size.depth = extent(source, line)?,
            _ => rows.push(line),
        }
    }
    for row in &rows {
        if row.len() != size.width || row.contains(|c: char| !c.is_ascii_graphic()) {
            let (found, width) = (row.chars().count(), size.width);
            return Err(source
                .place_of(row)
                .problem(format!("this row has {found} characters, and the board is {width} wide"))
                .help("the file may be cut off; a row is made of `.` and the digits 1 to 4"));
        }
    }
    build(source, name, rows.into_iter().flat_map(characters), size)
}

/// The number in a line such as `w32`.
fn extent(source: &Arc<Source>, line: &str) -> Result<usize, Problem> {
    match line[1..].trim().parse() {
        Ok(number @ 1..=MAX_EXTENT) => Ok(number),
        _ => Err(source
            .place_of(line)
            .problem("this is not a size")
            .help("write a letter and a number, such as `w32`")),
    }
}

pub fn read_kyodai(source: &Arc<Source>) -> Result<Layout, Problem> {
    let mut parts = source.text().trim_start().splitn(3, '\n').skip(1);
    let (title, board) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let cells =
        || characters(board).filter(|cell| !cell.trim_matches(['\u{1a}', '\0']).trim().is_empty());
    if let Some(stray) = cells().find(|&cell| cell != "0" && cell != "1") {
        return Err(source
            .place_of(stray)
            .problem(format!("`{stray}` does not belong in a Kyodai board"))
            .help("after two lines of heading, it has only 0 and 1"));
    }
    build(source, title.split("::").next().unwrap_or(title).trim(), cells(), KYODAI)
}

/// Each character as a slice, which knows its place.
fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

fn build<'a>(
    source: &Arc<Source>,
    name: &str,
    cells: impl Iterator<Item = &'a str>,
    Size { width, height, depth }: Size,
) -> Result<Layout, Problem> {
    let (mut builder, mut count) = (Builder::default(), 0);
    for cell in cells {
        if cell == "1" {
            let position = Position {
                x: (count % width) as i32,
                y: (count / width % height) as i32,
                layer: (count / width / height) as i32,
            };
            builder.add(position, &source.place_of(cell))?;
        }
        count += 1;
    }
    let expected = width * height * depth;
    if count != expected {
        let fault = if count < expected { "is cut off" } else { "goes on too long" };
        let end = source.text().trim_end().len();
        let problem = source.place(end.saturating_sub(1)..end).problem(format!(
            "the file {fault}: it has {count} squares, \
             and {depth} layers of {width} by {height} make {expected}"
        ));
        return Err(problem.help("get the whole file again, or mend its sizes"));
    }
    builder.finish(name.to_owned(), Cover::NextLayer, &source.place(0..0))
}
