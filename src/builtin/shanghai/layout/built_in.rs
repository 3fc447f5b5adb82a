//! The layouts that come with playlab, and the parameter that names one of them or a file.

use std::sync::Arc;

use crate::game::Parameter;
use crate::input::Source;

pub const LAYOUT: Parameter<Arc<str>> =
    Parameter::file("layout", &BUILT_IN_NAMES, "how the tiles are stacked");

pub const BUILT_IN_NAMES: [&str; 5] = ["turtle", "cairn", "bridge", "terraces", "citadel"];
const TEXTS: [&str; 5] = [
    include_str!("../../../../layouts/turtle.ron"),
    include_str!("../../../../layouts/cairn.ron"),
    include_str!("../../../../layouts/bridge.ron"),
    include_str!("../../../../layouts/terraces.ron"),
    include_str!("../../../../layouts/citadel.ron"),
];

pub fn built_in(name: &str) -> Option<Arc<Source>> {
    let index = BUILT_IN_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
    Some(Source::new(format!("{name}.ron"), TEXTS[index]))
}

#[cfg(test)]
impl super::Layout {
    pub fn named(name: &str) -> Self {
        super::native::read(&built_in(name).unwrap()).unwrap()
    }
}
