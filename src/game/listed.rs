//! One parameter of a game, with the table and the kinds that it belongs to.

use std::sync::Arc;

use itertools::Itertools;

use super::parameter_table::KIND;
use super::{Field, Method, Value};

/// One parameter of a listing.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Its name, after its table's and a dot.
    pub path: Arc<str>,
    pub table: Option<Arc<str>>,
    /// As the first kind that has it declares it.
    pub field: Field,
    /// As each kind that has it does; empty if all have it.
    pub(super) kinds: Vec<(Arc<str>, Field)>,
}

impl Listed {
    pub(super) fn answers_to(&self, path: &str) -> bool {
        let (table, name) =
            path.split_once('.').map_or((None, path), |(table, name)| (Some(table), name));
        let same = |ours: Option<&str>, theirs: Option<&str>| match (ours, theirs) {
            (Some(ours), Some(theirs)) => ours.eq_ignore_ascii_case(theirs),
            _ => ours == theirs,
        };
        same(self.table.as_deref(), table)
            && (self.field.name.eq_ignore_ascii_case(name)
                || same(self.field.alias.as_deref(), Some(name)))
    }

    /// Whether it is the `kind` of a table, which decides what else the table holds.
    pub fn is_kind(&self) -> bool {
        self.table.is_some() && *self.field.name == *KIND
    }

    /// The kinds of its table that have it; none if all have.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &str> {
        self.kinds.iter().map(|(kind, _)| &**kind)
    }

    /// As a table of this kind declares it, if it does. `kind` is called only if that matters.
    pub fn in_kind(&self, kind: impl FnOnce() -> Option<Value>) -> Option<&Field> {
        if self.kinds.is_empty() {
            return Some(&self.field);
        }
        let kind = kind()?;
        self.kinds.iter().find(|(name, _)| kind.text() == Some(name)).map(|(_, field)| field)
    }

    /// Every declaration of it.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        std::iter::once(&self.field).chain(self.kinds.iter().skip(1).map(|(_, field)| field))
    }

    /// The kinds and methods that it is limited to, in words.
    pub fn scope(&self) -> Option<String> {
        let kinds =
            (!self.kinds.is_empty()).then(|| format!("for kind {}", self.kinds().join(", ")));
        let methods = &self.field.methods;
        let methods =
            (!methods.is_empty()).then(|| format!("affects {}", Method::names(methods).join(", ")));
        kinds.into_iter().chain(methods).reduce(|kinds, methods| format!("{kinds}; {methods}"))
    }
}
