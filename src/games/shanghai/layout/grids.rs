//! KMahjongg's and Kyodai's layouts: a character for each half tile, with `1` at a tile's corner.

use std::sync::Arc;

use super::{Builder, Cover, Layout, Position};
use crate::input::{Problem, Source};

/// The width, height and depth of every board in KMahjongg's format 1.0, and in Kyodai's.
const KMAHJONGG: [usize; 3] = [32, 16, 5];
const KYODAI: [usize; 3] = [34, 20, 5];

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
        match (line.strip_prefix('#'), line.chars().next().and_then(|letter| "whd".find(letter))) {
            (Some(comment), _) => {
                name = comment.trim().strip_prefix("name:").map_or(name, str::trim)
            }
            (_, Some(axis)) => {
                let number =
                    line[1..].trim().parse().ok().filter(|number| (1..=10_000).contains(number));
                size[axis] = number.ok_or_else(|| {
                    source
                        .place_of(line)
                        .problem("this is not a size")
                        .help("write a letter and a number, such as `w32`")
                })?;
            }
            _ => rows.push(line),
        }
    }
    if let Some(row) = rows
        .iter()
        .find(|row| row.len() != size[0] || row.contains(|c: char| !c.is_ascii_graphic()))
    {
        let problem = source.place_of(row).problem(format!(
            "this row has {} characters, and the board is {} wide",
            row.chars().count(),
            size[0]
        ));
        return Err(
            problem.help("the file may be cut off; a row is made of `.` and the digits 1 to 4")
        );
    }
    build(source, name, rows.into_iter().flat_map(characters), size)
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
    [width, height, depth]: [usize; 3],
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
    let end = source.text().trim_end().len();
    if count != width * height * depth {
        let fault = if count < width * height * depth { "is cut off" } else { "goes on too long" };
        let problem = source.place(end.saturating_sub(1)..end).problem(format!("the file {fault}: it has {count} squares, and {depth} layers of {width} by {height} make {}", width * height * depth));
        return Err(problem.help("get the whole file again, or mend its sizes"));
    }
    builder.finish(name.to_owned(), Cover::NextLayer, &source.place(0..0))
}
