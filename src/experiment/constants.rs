//! Names that a user makes up for the constants of a formula. Each becomes a parameter.

use std::sync::Arc;

use indexmap::IndexSet;

use super::document::{Item, Node};
use crate::formula::Formula;
use crate::game::Catalog;

/// The catalog, with a parameter for each name that some formula reads and some key sets.
pub fn declare<'a>(catalog: &Catalog, roots: impl Iterator<Item = &'a Node>) -> Catalog {
    let nodes = with_descendants(roots.collect());
    let keys: IndexSet<String> = nodes.iter().flat_map(|node| names_set_by(node)).collect();
    catalog.map(|listing| {
        let Some(constants) = listing.outline.constants else { return Arc::clone(listing) };
        let names = match names_read(&nodes, constants.formula.name) {
            Some(read) => read.into_iter().filter(|name| keys.contains(name)).collect(),
            // A formula with a mistake in it will say so itself, as long as its constants are let in.
            None => keys.clone(),
        };
        Arc::new(listing.with_constants(names.into_iter()))
    })
}

/// Breadth first.
fn with_descendants(mut nodes: Vec<&Node>) -> Vec<&Node> {
    let mut index = 0;
    while let Some(&node) = nodes.get(index) {
        if let Item::List(inner) | Item::Table(inner) = &node.item {
            nodes.extend(inner);
        }
        index += 1;
    }
    nodes
}

/// The last part of each path in a node's key.
fn names_set_by(node: &Node) -> impl Iterator<Item = String> {
    node.key
        .split(',')
        .filter_map(|path| Some(path.rsplit('.').next()?.trim().to_ascii_lowercase()))
}

/// The names in the formulas that are written under `key`, unless one has a mistake.
fn names_read(nodes: &[&Node], key: &str) -> Option<IndexSet<String>> {
    let mut names = IndexSet::new();
    for node in nodes.iter().filter(|node| names_set_by(node).any(|name| name == key)) {
        if let Item::Text(text) = &node.item {
            let formula = Formula::parse(text, &node.place).ok()?;
            names.extend(formula.names().iter().map(|name| name.text.to_ascii_lowercase()));
        }
    }
    Some(names)
}
