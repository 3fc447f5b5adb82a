//! Names that a user makes up for the constants of a formula. Each becomes a parameter.

use std::sync::Arc;

use indexmap::IndexSet;

use super::document::{Item, Node};
use crate::formula::Formula;
use crate::game::{Catalog, Listing};

/// The catalog, with a parameter for each name that some formula reads and some key sets.
pub fn declare(catalog: &Catalog, roots: &[&Node]) -> Catalog {
    let mut nodes: Vec<&Node> = roots.to_vec();
    let mut index = 0;
    while let Some(&node) = nodes.get(index) {
        if let Item::List(inner) | Item::Table(inner) = &node.item {
            nodes.extend(inner);
        }
        index += 1;
    }
    let endings = |node: &Node| {
        node.key
            .split(',')
            .filter_map(|path| Some(path.rsplit('.').next()?.trim().to_ascii_lowercase()))
            .collect::<Vec<_>>()
    };
    let keys: IndexSet<String> = nodes.iter().flat_map(|node| endings(node)).collect();
    let extend = |listing: &Arc<Listing>| {
        let key = listing.outline.constants?.formula.name;
        let written = nodes.iter().filter(|node| endings(node).iter().any(|ending| ending == key));
        let formulas = written
            .filter_map(|node| Some((node.text().ok()?, &node.place)))
            .map(|(text, place)| Formula::parse(text, place));
        // A formula with a mistake in it will say so itself, as long as its constants are let in.
        let words = |found: Result<Formula, _>| {
            found
                .map(|formula| {
                    formula.names().iter().map(|name| name.text.to_ascii_lowercase()).collect()
                })
                .ok()
        };
        let read: Option<Vec<Vec<String>>> = formulas.map(words).collect();
        let names: IndexSet<String> = read.map_or_else(
            || keys.clone(),
            |read| read.into_iter().flatten().filter(|name| keys.contains(name)).collect(),
        );
        Some(Arc::new(listing.with_constants(names.into_iter())))
    };
    catalog.map(|listing| extend(listing).unwrap_or_else(|| Arc::clone(listing)))
}
