//! TOML as a tree in which every key and value knows its place.

mod parse;
mod percent;
mod read;

use std::collections::VecDeque;
use std::sync::Arc;

pub use self::percent::{as_fraction, percentage_warning};
pub use self::read::{Fields, MAX_ENTRIES, MAX_EXACT_FLOAT, TOP_KEYS};
use crate::game::Written;
use crate::input::Place;

/// A value with its key. The items of a list share the list's key.
#[derive(Clone, Debug)]
pub struct Node {
    pub key: Arc<str>,
    pub key_place: Place,
    pub place: Place,
    pub toml: Toml,
}

#[derive(Clone, Debug)]
pub enum Toml {
    Flag(bool),
    Whole(i64),
    /// Always finite.
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

impl Node {
    /// The keys in these trees, breadth first, each cut to the last part of its path and paired
    /// with its value if that is text.
    pub fn written<'a>(roots: impl Iterator<Item = &'a Self>) -> Box<Written> {
        let mut waiting: VecDeque<&Self> = roots.collect();
        let mut written = Vec::new();
        while let Some(node) = waiting.pop_front() {
            let text = match &node.toml {
                Toml::Text(text) => Some((text.clone(), node.place.clone())),
                _ => None,
            };
            let names = node.key.split(',').filter_map(|path| path.rsplit('.').next());
            written.extend(names.map(|name| (name.trim().to_ascii_lowercase(), text.clone())));
            match &node.toml {
                // The items of a list share its key, so a number among them adds nothing.
                Toml::List(items) => waiting.extend(
                    items
                        .iter()
                        .filter(|item| !matches!(item.toml, Toml::Whole(_) | Toml::Number(_))),
                ),
                Toml::Table(entries) => waiting.extend(entries),
                _ => {}
            }
        }
        written.into()
    }

    /// The same value under another key.
    pub fn with_key(&self, key: impl Into<Arc<str>>) -> Self {
        Self { key: key.into(), ..self.clone() }
    }

    /// Another value under this node's key and at its place.
    pub fn with_toml(&self, toml: Toml) -> Self {
        Self {
            key: self.key.clone(),
            key_place: self.key_place.clone(),
            place: self.place.clone(),
            toml,
        }
    }
}
