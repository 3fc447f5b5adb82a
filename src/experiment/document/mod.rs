//! TOML as a tree in which every key and value knows its place.

mod parse;
mod percent;
mod read;

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::Arc;

use itertools::Itertools;

pub use self::percent::{as_fraction, percentage_warning};
pub use self::read::{Fields, MAX_ENTRIES, MAX_EXACT_FLOAT, TOP_KEYS};
use crate::game::{Mention, Value, Written};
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

    /// Adds each key in this tree, with the `prefix` of the tables that it is in, and each text. Only
    /// those with a dot can name a card's stat. Returns one value of each type that the tree holds.
    pub fn add_mentions(&self, prefix: &str, mentions: &mut Vec<Mention>) -> Vec<Value> {
        let path = format!("{prefix}{}", self.key);
        let values = self.add_inner_mentions(&path, mentions);
        mentions.extend(path.contains('.').then(|| Mention { text: path, values: values.clone() }));
        values
    }

    fn add_inner_mentions(&self, path: &str, mentions: &mut Vec<Mention>) -> Vec<Value> {
        let values = match &self.toml {
            &Toml::Flag(flag) => vec![Value::Flag(flag)],
            &Toml::Number(number) if number.fract() != 0.0 => vec![Value::Number(number)],
            Toml::Whole(_) | Toml::Number(_) => vec![Value::Whole(0)],
            Toml::Text(text) => {
                let mention = || Mention { text: text.clone(), values: Vec::new() };
                mentions.extend(text.contains('.').then(mention));
                vec![Value::Text(text.as_str().into())]
            }
            Toml::List(items) => {
                items.iter().flat_map(|item| item.add_inner_mentions(path, mentions)).collect()
            }
            Toml::Table(entries) => {
                let prefix = format!("{path}.");
                entries.iter().flat_map(|entry| entry.add_mentions(&prefix, mentions)).collect()
            }
        };
        values.into_iter().unique_by(discriminant).collect()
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
