//! GNOME Mahjongg's .map files: XML, with coordinates in whole tiles.

use std::sync::Arc;

use itertools::iproduct;
use roxmltree::{Document, Node};

use super::{Builder, Cover, Entry, Layout, Position};
use crate::input::{Place, Problem, Source};

/// A file may have several top elements, which XML does not allow, so it is read inside this one.
const OPEN: &str = "<file>";
/// Deeper files are refused before the parser, which recurses, sees them.
const MAX_NESTING: i32 = 50;

pub fn read(source: &Arc<Source>) -> Result<Vec<Entry>, Problem> {
    let text = source.text();
    let body =
        text.find("?>").filter(|_| text.trim_start().starts_with("<?xml")).map_or(0, |end| end + 2);
    let wrapped =
        format!("{OPEN}{}{}</file>", text[..body].replace(|c: char| c != '\n', " "), &text[body..]);
    let mut depth = 0;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        depth += if tag.starts_with('/') {
            -1
        } else {
            i32::from(!tag.split('>').next().is_some_and(|inside| inside.ends_with('/')))
        };
        if depth > MAX_NESTING {
            return Err(source
                .place_of(&tag[..0])
                .problem("the elements are nested too deeply")
                .help("close each one"));
        }
    }
    let document = Document::parse(&wrapped).map_err(|error| {
        let line = text.lines().nth(error.pos().row as usize - 1).filter(|_| {
            !matches!(
                error,
                roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode
            )
        });
        source
            .place_of(line.or(text.lines().last()).unwrap_or(text))
            .problem(format!("this is not a whole GNOME map file: {error}"))
            .help("it may be cut off; every element must be closed")
    })?;
    let maps = document.descendants().filter(|node| node.has_tag_name("map"));
    let name = |map: Node<'_, '_>| {
        map.attribute("name").or(map.attribute("_name")).unwrap_or_default().to_owned()
    };
    Ok(maps.map(|map| (name(map), read_map(source, map, name(map)))).collect())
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
        let halves = |key: &str, text: Option<&str>| {
            let halves = text
                .and_then(|text| text.trim().parse::<f64>().ok())
                .map(|tiles| 2.0 * tiles)
                .filter(|halves| halves.fract() == 0.0 && halves.abs() < 1e6);
            halves.map(|halves| halves as i32).ok_or_else(|| {
                place
                    .problem(format!("`{key}` is missing, or is not a whole or half number"))
                    .help(format!("write it like `{key}=\"3.5\"`"))
            })
        };
        let range = |from: &str, to: &str| {
            Ok::<_, Problem>(
                (halves(from, node.attribute(from))?..=halves(to, node.attribute(to))?).step_by(2),
            )
        };
        let layer =
            halves("z", node.ancestors().find_map(|outer| outer.attribute("z")).or(Some("0")))?;
        let (columns, rows) = (range(left, right)?, range(top, bottom)?);
        if layer % 2 != 0 || columns.clone().next().is_none() || rows.clone().next().is_none() {
            return Err(place
                .problem("this shape has no tiles, or lies between layers")
                .help("go from left to right and from top to bottom, with a whole `z`"));
        }
        iproduct!(rows, columns)
            .try_for_each(|(y, x)| builder.add(Position { layer: layer / 2, y, x }, &place))?;
    }
    builder.finish(name, Cover::AnyLayer, &place(source, map))
}
