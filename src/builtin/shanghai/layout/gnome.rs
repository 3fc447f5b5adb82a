//! GNOME Mahjongg's .map files: XML, with coordinates in whole tiles.

use std::iter::StepBy;
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::iproduct;
use roxmltree::{Document, Error, Node};

use super::builder::Builder;
use super::{Cover, Layout, NamedLayout, Position};
use crate::input::{Place, Problem, Source};

/// A file may have several top elements, which XML does not allow, so it is read inside this one.
const OPEN: &str = "<file>";
/// Deeper files are refused before the parser, which recurses, sees them.
const MAX_NESTING: i32 = 50;
/// A number of half tiles beyond this is not read as a coordinate at all.
const MAX_HALVES: f64 = 1e6;

pub fn read(source: &Arc<Source>) -> Result<Vec<NamedLayout>, Problem> {
    check_nesting(source)?;
    let wrapped = wrap(source.text());
    let document = Document::parse(&wrapped).map_err(|error| malformed(source, &error))?;
    let entry = |map: Node<'_, '_>| {
        let name = map.attribute("name").or(map.attribute("_name")).unwrap_or_default();
        (name.to_owned(), read_map(source, map, name.to_owned()))
    };
    Ok(document.descendants().filter(|node| node.has_tag_name("map")).map(entry).collect())
}

/// The text inside [`OPEN`]. A declaration may come only first, so it is blanked out.
fn wrap(text: &str) -> String {
    let end = text.find("?>").filter(|_| text.trim_start().starts_with("<?xml"));
    let (declaration, body) = text.split_at(end.map_or(0, |end| end + "?>".len()));
    format!("{OPEN}{}{body}</file>", declaration.replace(|c: char| c != '\n', " "))
}

fn check_nesting(source: &Arc<Source>) -> Result<(), Problem> {
    let mut depth = 0;
    for tag in source.text().split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        let closes_itself = tag.split('>').next().is_some_and(|inside| inside.ends_with('/'));
        if tag.starts_with('/') {
            depth -= 1;
        } else if !closes_itself {
            depth += 1;
        }
        if depth > MAX_NESTING {
            let problem = source.place_of(&tag[..0]).problem("the elements are nested too deeply");
            return Err(problem.help("close each one"));
        }
    }
    Ok(())
}

fn malformed(source: &Arc<Source>, error: &Error) -> Problem {
    let text = source.text();
    let line = match error {
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode => None,
        _ => text.lines().nth(error.pos().row as usize - 1),
    };
    source
        .place_of(line.or(text.lines().last()).unwrap_or(text))
        .problem(format!("this is not a whole GNOME map file: {error}"))
        .help("it may be cut off; every element must be closed")
}

fn place(source: &Arc<Source>, node: Node<'_, '_>) -> Place {
    let start = node.range().start - OPEN.len();
    source.place(start..start + 1 + node.tag_name().name().len())
}

fn read_map(source: &Arc<Source>, map: Node<'_, '_>, name: String) -> Result<Layout, Problem> {
    let mut builder = Builder::default();
    for node in map.descendants().skip(1).filter(Node::is_element) {
        let place = place(source, node);
        let [left, right, top, bottom] = match node.tag_name().name() {
            "layer" => continue,
            "tile" => ["x", "x", "y", "y"],
            "row" => ["left", "right", "y", "y"],
            "column" => ["x", "x", "top", "bottom"],
            "block" => ["left", "right", "top", "bottom"],
            other => {
                return Err(place
                    .problem(format!("a map cannot hold `{other}`"))
                    .help("it holds layer, tile, row, column and block"));
            }
        };
        let z = node.ancestors().find_map(|outer| outer.attribute("z")).or(Some("0"));
        let layer = halves(&place, "z", z)?;
        let columns = span(&place, node, left, right)?;
        let rows = span(&place, node, top, bottom)?;
        if layer % 2 != 0 || columns.clone().next().is_none() || rows.clone().next().is_none() {
            return Err(place
                .problem("this shape has no tiles, or lies between layers")
                .help("go from left to right and from top to bottom, with a whole `z`"));
        }
        for (y, x) in iproduct!(rows, columns) {
            builder.add(Position { layer: layer / 2, y, x }, &place)?;
        }
    }
    builder.finish(name, Cover::AnyLayer, &place(source, map))
}

/// The coordinates of the tiles from one of a node's attributes to another.
fn span(
    place: &Place,
    node: Node<'_, '_>,
    from: &str,
    to: &str,
) -> Result<StepBy<RangeInclusive<i32>>, Problem> {
    let read = |key: &str| halves(place, key, node.attribute(key));
    Ok((read(from)?..=read(to)?).step_by(2))
}

/// An attribute's `text`, in half tiles.
fn halves(place: &Place, key: &str, text: Option<&str>) -> Result<i32, Problem> {
    match text.and_then(|text| text.trim().parse::<f64>().ok()).map(|tiles| 2.0 * tiles) {
        Some(halves) if halves.fract() == 0.0 && halves.abs() < MAX_HALVES => Ok(halves as i32),
        _ => Err(place
            .problem(format!("`{key}` is missing, or is not a whole or half number"))
            .help(format!("write it like `{key}=\"3.5\"`"))),
    }
}
