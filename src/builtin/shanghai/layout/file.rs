//! A file of layouts in any format, which its content gives away.

use std::path::Path;
use std::sync::Arc;

use super::built_in::{BUILT_IN_NAMES, built_in};
use super::{Layout, NamedLayout, gnome, grids, mah, native, xmahjongg};
use crate::input::{Problem, SAVE_AS_UTF_8, Source, choose_from, list, nearest};

const FORMATS: &str = "playlab reads its own RON, KMahjongg's .layout, GNOME Mahjongg's .map, \
    Kyodai's .lay, Mah's .mah and JSON, and xmahjongg's lists of tiles";
/// A file that is named so is meant to be a layout.
const EXTENSIONS: [&str; 5] = ["ron", "layout", "map", "lay", "mah"];

pub fn has_layout_extension(file: &Path) -> bool {
    file.extension()
        .is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The file's layouts, or `None` if it is in no known format.
pub fn read_any(source: &Arc<Source>) -> Option<Result<Vec<NamedLayout>, Problem>> {
    let text = source.text().trim_start();
    let one = |layout: Result<Layout, Problem>| {
        layout.map(|layout| vec![(layout.name.clone(), Ok(layout))])
    };
    let entries = match text.chars().next()? {
        _ if text.trim_start_matches('k').starts_with("mahjongg-layout") => {
            one(grids::read_kmahjongg(source))
        }
        _ if text.starts_with("Kyodai") => one(grids::read_kyodai(source)),
        _ if xmahjongg::begins(text) => one(xmahjongg::read(source)),
        '<' if text.contains("<mahjongg") || text.contains("<map") => gnome::read(source),
        '[' | '{' if text[1..].trim_start().starts_with(['{', '"']) => mah::read(source),
        _ if text.starts_with('(')
            || text.contains("Layout(")
            || source.name().ends_with(".ron") =>
        {
            one(native::read(source))
        }
        _ => return None,
    };
    let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
    let named = |(name, layout): NamedLayout| {
        let name = if name.is_empty() { stem.to_string() } else { name };
        (name.clone(), layout.map(|layout| Layout { name, ..layout }))
    };
    Some(entries.map(|entries| entries.into_iter().map(named).collect()))
}

/// The layouts that `name` stands for: a built-in one, a file's, or with `file#Name` one of a
/// file's.
pub fn open(
    name: &str,
    read: impl Fn(&str) -> Result<Arc<Source>, Problem>,
) -> Result<Vec<Layout>, Problem> {
    let whole = built_in(name).map_or_else(|| read(name), Ok);
    match (whole, name.split_once('#')) {
        (Ok(source), _) => entries(&source)?.into_iter().map(|(_, layout)| layout).collect(),
        (Err(_), Some((file, wanted))) => Ok(vec![pick(&read(file)?, wanted.trim())?]),
        (Err(problem), None) => Err(problem.help(match nearest(name, &BUILT_IN_NAMES) {
            Some(near) => format!("did you mean the built-in `{near}`?"),
            None => format!("the built-in layouts are {}", BUILT_IN_NAMES.join(", ")),
        })),
    }
}

/// The one layout of those that `name` opened.
pub fn only(name: &str, mut layouts: Vec<Layout>) -> Result<Layout, Problem> {
    if layouts.len() == 1 {
        return Ok(layouts.remove(0));
    }
    let names: Vec<String> = layouts.into_iter().map(|layout| layout.name).collect();
    let cure = format!("pick one, as in `{name}#{}`; it has {}", names[0], list(&names));
    Err(Problem::new(format!("`{name}` holds {} layouts", names.len())).help(cure))
}

/// A file's layouts, of which there is at least one.
fn entries(source: &Arc<Source>) -> Result<Vec<NamedLayout>, Problem> {
    match read_any(source).transpose()? {
        Some(entries) if !entries.is_empty() => Ok(entries),
        _ if source.text().contains('\0') => {
            Err(source.place(0..0).problem("this file is not UTF-8 text").help(SAVE_AS_UTF_8))
        }
        _ => Err(source.place(0..0).problem("this is not a layout file").help(FORMATS)),
    }
}

/// `wanted` is a layout's name, or else its number from 1.
fn pick(source: &Arc<Source>, wanted: &str) -> Result<Layout, Problem> {
    let (names, mut layouts): (Vec<_>, Vec<_>) = entries(source)?.into_iter().unzip();
    let named = names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
    let numbered = wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    match named.or(numbered) {
        Some(index) if index < layouts.len() => layouts.remove(index),
        _ => {
            let problem = Problem::new(format!("`{}` has no layout `{wanted}`", source.name()));
            Err(problem.help(choose_from(wanted, &names)))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A row of three, with one more tile across the first two.
    fn samples() -> [String; 5] {
        let kyodai = format!(
            "Kyodai 6.0\nMine :: mine\n10101{}1{}\n",
            "0".repeat(34 * 20 - 4),
            "0".repeat(34 * 80 - 2)
        );
        let ron = "Layout(name: \"Mine\", \
            tiles: [Row(x: 0, y: 0, layer: 0, count: 3), Tile(x: 1, y: 0, layer: 1)])";
        let kmahjongg = "mahjongg-layout-v1.1\n# name: Mine\nw6\nh2\nd2\n121212\n4343.4\n\
            # Level 1\n.12...\n.43...\n";
        let gnome = "<?xml version='1.0'?>\n<mahjongg><map name='Mine'>\
            <row y='0' left='0' right='2'/><layer z='1'><tile x='0.5' y='0'/></layer>\
            </map></mahjongg>";
        let map = "[[0, [[0, [0, [2, 2]]]]], [1, [[0, 1]]]]";
        let mah = format!(r#"{{"mah": "1.0", "boards": [{{"name": "Mine", "map": {map}}}]}}"#);
        [ron, kmahjongg, gnome, &mah, &kyodai].map(str::to_owned)
    }

    fn read(text: &str, name: &str) -> Result<Layout, Problem> {
        let file = |name: &str| {
            if name == "f" { Ok(Source::new("f", text)) } else { Err(Problem::new("no such file")) }
        };
        only(name, open(name, file)?)
    }

    #[test]
    fn every_format_gives_the_same_tiles_and_converts_to_ron() {
        let expected = read(&samples()[0], "f").unwrap();
        for text in samples() {
            let layout = read(&text, "f#mine").unwrap();
            assert_eq!((&layout.name, layout.positions()), (&expected.name, expected.positions()));
            assert_eq!(read(&native::to_ron(&layout), "f").unwrap(), layout);
            let message = read(&text[..text.len() - 12], "f").unwrap_err().to_string();
            assert!(message.contains(" f:") && message.contains("help"), "{message}");
        }
    }

    #[test]
    fn an_xmahjongg_layout_gives_row_then_column() {
        let layout =
            read("# row col lev\n\t0\t0\t0\n0 2 0 # second\n\n0 4 0\n0 1 1\n", "f").unwrap();
        assert_eq!(layout.positions(), read(&samples()[0], "f").unwrap().positions());
        let message = read("0 0 0\n0 2\n", "f").unwrap_err().to_string();
        assert!(message.contains("f:2:1: this line is not a tile"), "{message}");
    }

    #[test]
    fn a_file_of_several_needs_a_name() {
        let text = "<mahjongg><map name='A'><row y='0' left='0' right='1'/></map></mahjongg>\n\
            <mahjongg><map name='B'><tile x='0' y='0'/></map></mahjongg>";
        assert_eq!(read(text, "f#1").unwrap().positions().len(), 2);
        let message = read(text, "f#B").unwrap_err().to_string();
        assert!(message.contains("f:2:11: the layout has an odd number"), "{message}");
        let mended = text.replace("<tile x='0' y='0'/>", "<column x='0' top='0' bottom='1'/>");
        let message = read(&mended, "f").unwrap_err().to_string();
        assert!(message.contains("as in `f#A`"), "{message}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn no_damage_makes_a_reader_panic(text in crate::testing::damaged(samples().into())) {
            match read(&text, "f") {
                Ok(layout) => prop_assert!(layout.positions().len() % 2 == 0),
                Err(problem) => prop_assert!(problem.to_string().contains("help")),
            }
        }
    }
}
