//! The layouts that go by a bare name.

use std::sync::Arc;

use crate::input::Source;

pub const BUILT_IN_NAMES: [&str; 5] = ["turtle", "cairn", "bridge", "terraces", "citadel"];
const TEXTS: [&str; 5] = [
    include_str!("../../../../layouts/turtle.ron"),
    include_str!("../../../../layouts/cairn.ron"),
    include_str!("../../../../layouts/bridge.ron"),
    include_str!("../../../../layouts/terraces.ron"),
    include_str!("../../../../layouts/citadel.ron"),
];

pub fn source(name: &str) -> Option<Arc<Source>> {
    let index = BUILT_IN_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
    Some(Source::new(format!("{name}.ron"), TEXTS[index]))
}
