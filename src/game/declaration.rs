//! A parameter as the runner sees it, whatever type the game reads it as.

use super::{Domain, Method, Value};

/// A [`Parameter`](super::Parameter) without its type, for listing with others.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub(crate) table: Option<&'static str>,
    pub(crate) name: &'static str,
    pub(crate) domain: Domain,
    pub(crate) help: &'static str,
    pub(crate) alias: Option<&'static str>,
    /// The kinds of its table that have it; empty for all.
    pub(crate) kinds: &'static [&'static str],
    /// The methods that it affects; empty for all.
    pub(crate) methods: &'static [Method],
    /// Whether its numbers are only names, with no order.
    pub(crate) nominal: bool,
    /// Another parameter, whose value takes this one's place.
    pub(crate) unless: Option<&'static str>,
    /// Kinds of its table that have a default of their own: a number, or a choice's position.
    pub(crate) presets: &'static [(&'static str, i64)],
}

impl Declaration {
    /// The full name, such as `policy.centre`.
    pub fn path(&self) -> String {
        match self.table {
            Some(table) => format!("{table}.{}", self.name),
            None => self.name.to_owned(),
        }
    }

    pub(crate) fn answers_to(&self, path: &str) -> bool {
        let (table, name) =
            path.split_once('.').map_or((None, path), |(table, name)| (Some(table), name));
        let same = |ours: Option<&str>, theirs: Option<&str>| match (ours, theirs) {
            (Some(ours), Some(theirs)) => ours.eq_ignore_ascii_case(theirs),
            _ => ours == theirs,
        };
        same(self.table, table)
            && (self.name.eq_ignore_ascii_case(name) || same(self.alias, Some(name)))
    }

    /// Whether it is the `kind` of a table, which decides what else the table holds.
    pub(crate) fn is_kind(&self) -> bool {
        self.table.is_some() && self.name == "kind"
    }

    /// Its value where none is written, in a table of this `kind`.
    pub(crate) fn default(&self, kind: Option<&Value>) -> Option<Value> {
        let kind = kind.and_then(Value::text);
        let Some(&(_, preset)) = self.presets.iter().find(|(name, _)| kind == Some(name)) else {
            return self.domain.default();
        };
        Some(match self.domain {
            Domain::Choice { names } => Value::Text(names[preset as usize].into()),
            _ => Value::Whole(preset),
        })
    }

    /// The kinds and methods that it is limited to, in words.
    pub(crate) fn scope(&self) -> Option<String> {
        let mut limits = Vec::new();
        if !self.kinds.is_empty() {
            limits.push(format!("for kind {}", self.kinds.join(", ")));
        }
        if !self.methods.is_empty() {
            limits.push(format!("affects {}", Method::names(self.methods).join(", ")));
        }
        (!limits.is_empty()).then(|| limits.join("; "))
    }

    pub(crate) fn affects(&self, method: Method) -> bool {
        self.methods.is_empty() || self.methods.contains(&method)
    }
}
