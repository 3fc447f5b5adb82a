//! Constants: the tables and functions that no game can change. They are the script's parameters,
//! and whatever the script made while it loaded. Addresses differ between machines, so each
//! constant has a key that does not.

use rustc_hash::FxHashMap;

use crate::tabletop::Key;

/// The constants of one machine, by address.
pub type Constants = FxHashMap<usize, Constant>;

pub struct Constant {
    pub key: Key,
    /// The name of the variable or field in which the script keeps the constant.
    pub name: Option<Box<str>>,
    /// Whether the constant is one of the sandbox's own metatables, which do not count as classes.
    pub is_internal: bool,
}

impl Constant {
    /// A constant whose key is made from its group, `sort`, and its number within that group.
    pub fn new(sort: &str, number: usize) -> Self {
        let key = Key::text(sort.as_bytes()).then(Key::number(number as f64));
        Self { key, name: None, is_internal: false }
    }
}
