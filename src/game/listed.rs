//! One parameter of a game, with the table and the kinds that it belongs to.

use std::sync::Arc;

use itertools::Itertools;

use super::cards::loosely;
use super::parameter_table::KIND;
use super::{Field, Method, Value};

/// One parameter of a listing.
#[derive(Clone, Debug)]
pub struct Listed {
    /// The parameter's name, or `table.name` within a table.
    pub path: Arc<str>,
    pub table: Option<Arc<str>>,
    /// The declaration by the first kind that has the parameter.
    pub field: Field,
    /// Each kind that has the parameter, with that kind's declaration. Empty if the parameter does
    /// not depend on a kind.
    pub(super) kinds: Vec<(Arc<str>, Field)>,
}

impl Listed {
    pub(super) fn answers_to(&self, path: &str) -> bool {
        if self.field.stat.is_some() {
            return loosely(&self.path) == loosely(path);
        }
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

    /// Whether this is a table's key `kind`, which decides what else the table holds.
    pub fn is_kind(&self) -> bool {
        self.table.is_some() && *self.field.name == *KIND
    }

    /// The kinds that have the parameter; none if it does not depend on a kind.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = &str> {
        self.kinds.iter().map(|(kind, _)| &**kind)
    }

    /// The declaration that applies to a table of this kind, if any does. `kind` is called only if
    /// the parameter depends on it.
    pub fn in_kind(&self, kind: impl FnOnce() -> Option<Value>) -> Option<&Field> {
        if self.kinds.is_empty() {
            return Some(&self.field);
        }
        let kind = kind()?;
        self.kinds.iter().find(|(name, _)| kind.text() == Some(name)).map(|(_, field)| field)
    }

    /// Every declaration of the parameter.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        std::iter::once(&self.field).chain(self.kinds.iter().skip(1).map(|(_, field)| field))
    }

    /// The kinds and methods to which the parameter is limited, in words.
    pub fn scope(&self) -> Option<String> {
        let kinds =
            (!self.kinds.is_empty()).then(|| format!("for kind {}", self.kinds().join(", ")));
        let methods = &self.field.methods;
        let methods =
            (!methods.is_empty()).then(|| format!("affects {}", Method::names(methods).join(", ")));
        kinds.into_iter().chain(methods).reduce(|kinds, methods| format!("{kinds}; {methods}"))
    }
}
