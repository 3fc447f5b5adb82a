//! The tables and functions that no game can change: those that a script made as it loaded, and its
//! parameters. Each has a key that is the same in every machine, as its address is not.

use rustc_hash::FxHashMap;

use crate::tabletop::Key;

/// By address.
pub type Constants = FxHashMap<usize, Constant>;

pub struct Constant {
    pub key: Key,
    /// The variable or field in which the script keeps it.
    pub name: Option<Box<str>>,
    /// Whether it is one of the sandbox's own metatables, which make no class.
    pub is_internal: bool,
}

impl Constant {
    /// The `number`th of its `sort`.
    pub fn new(sort: &str, number: usize) -> Self {
        let key = Key::text(sort.as_bytes()).then(Key::number(number as f64));
        Self { key, name: None, is_internal: false }
    }
}
