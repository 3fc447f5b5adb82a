//! Parameters: each one's name, range, default and help, written once.

use std::ops::RangeInclusive;
use std::sync::Arc;

use strum::{VariantArray, VariantNames};

use super::{Domain, Method, Value};

/// A parameter whose values are of type `T`. Declare it as a constant, list it in the game's
/// outline, and read it from the cell's settings.
///
/// ```
/// use playlab::game::Parameter;
///
/// const SIDES: Parameter<usize> = Parameter::whole("sides", 2..=100, Some(6), "faces of the die");
/// assert_eq!(SIDES.declare().path(), "sides");
/// ```
#[derive(Debug)]
pub struct Parameter<T> {
    pub(super) declaration: Declaration,
    pub(super) read: fn(&Value) -> Option<T>,
}

/// A [`Parameter`] without its type, for listing with others.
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

/// An enum whose variants an experiment chooses by name. Derive the two traits with `strum`.
pub trait Choice: VariantArray + VariantNames + Copy {}

impl<T: VariantArray + VariantNames + Copy> Choice for T {}

impl Parameter<bool> {
    /// True or false.
    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Domain::Flag { default }, help, Value::flag)
    }
}

impl<T: TryFrom<i64>> Parameter<T> {
    /// A whole number. `range` must fit in `T`.
    pub const fn whole(
        name: &'static str,
        range: RangeInclusive<i64>,
        default: Option<i64>,
        help: &'static str,
    ) -> Self {
        let domain = Domain::Whole { min: *range.start(), max: *range.end(), default };
        Self::new(name, domain, help, |value| value.whole()?.try_into().ok())
    }
}

impl Parameter<f64> {
    /// Any number in a range.
    pub const fn number(
        name: &'static str,
        range: RangeInclusive<f64>,
        default: f64,
        help: &'static str,
    ) -> Self {
        let domain =
            Domain::Number { min: *range.start(), max: *range.end(), default: Some(default) };
        Self::new(name, domain, help, Value::number)
    }
}

impl<T: Choice> Parameter<T> {
    /// One of an enum's variants. The first is the default.
    pub const fn choice(name: &'static str, help: &'static str) -> Self {
        let domain = Domain::Choice { names: <T as VariantNames>::VARIANTS };
        Self::new(name, domain, help, |value| {
            let position = <T as VariantNames>::VARIANTS
                .iter()
                .position(|&name| Some(name) == value.text())?;
            Some(<T as VariantArray>::VARIANTS[position])
        })
    }
}

impl Parameter<Arc<str>> {
    /// A path relative to the experiment file, or one of the `built_in` names, of which the first
    /// is the default.
    pub const fn file(
        name: &'static str,
        built_in: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self::new(name, Domain::File { built_in }, help, Value::shared_text)
    }

    /// Any text, with no default.
    pub const fn text(name: &'static str, example: &'static str, help: &'static str) -> Self {
        Self::new(name, Domain::Text { example }, help, Value::shared_text)
    }

    pub(crate) const fn one_of(
        name: &'static str,
        names: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self::new(name, Domain::Choice { names }, help, Value::shared_text)
    }

    pub(crate) const fn huge(name: &'static str, default: i64, help: &'static str) -> Self {
        Self::new(name, Domain::Huge { default }, help, |value| Some(value.to_string().into()))
    }
}

impl Parameter<Vec<i64>> {
    /// A list of different whole numbers. The game gets them in ascending order.
    pub const fn wholes(
        name: &'static str,
        range: RangeInclusive<i64>,
        default: &'static [i64],
        help: &'static str,
    ) -> Self {
        let domain = Domain::Wholes { min: *range.start(), max: *range.end(), default };
        Self::new(name, domain, help, |value| value.wholes().map(Vec::from))
    }
}

impl<T> Parameter<T> {
    const fn new(
        name: &'static str,
        domain: Domain,
        help: &'static str,
        read: fn(&Value) -> Option<T>,
    ) -> Self {
        let declaration = Declaration {
            table: None,
            name,
            domain,
            help,
            alias: None,
            kinds: &[],
            methods: &[],
            nominal: false,
            unless: None,
            presets: &[],
        };
        Self { declaration, read }
    }

    /// Puts it in a table, as `centre` is in `policy`.
    #[must_use]
    pub const fn within(mut self, table: &'static str) -> Self {
        self.declaration.table = Some(table);
        self
    }

    /// Gives it only to tables whose `kind` is one of these.
    #[must_use]
    pub const fn for_kinds(mut self, kinds: &'static [&'static str]) -> Self {
        self.declaration.kinds = kinds;
        self
    }

    /// Says that only these methods heed it.
    #[must_use]
    pub const fn for_methods(mut self, methods: &'static [Method]) -> Self {
        self.declaration.methods = methods;
        self
    }

    /// Accepts another spelling of its name.
    #[must_use]
    pub const fn also_spelt(mut self, alias: &'static str) -> Self {
        self.declaration.alias = Some(alias);
        self
    }

    /// Says that its numbers are only names, so that no figure joins them with a line.
    #[must_use]
    pub const fn nominal(mut self) -> Self {
        self.declaration.nominal = true;
        self
    }

    /// Says that it has no value when the parameter at this path has one.
    #[must_use]
    pub const fn unless(mut self, path: &'static str) -> Self {
        self.declaration.unless = Some(path);
        self
    }

    pub(crate) const fn with_presets(mut self, presets: &'static [(&'static str, i64)]) -> Self {
        self.declaration.presets = presets;
        self
    }

    /// Its entry for the game's outline.
    pub const fn declare(&self) -> Declaration {
        self.declaration
    }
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
        match (
            self.presets.iter().find(|(name, _)| kind.and_then(Value::text) == Some(name)),
            self.domain,
        ) {
            (Some(&(_, position)), Domain::Choice { names }) => {
                Some(Value::Text(names[position as usize].into()))
            }
            (Some(&(_, number)), _) => Some(Value::Whole(number)),
            (None, domain) => domain.default(),
        }
    }

    /// The kinds and methods that it is limited to, in words.
    pub(crate) fn scope(&self) -> Option<String> {
        let kinds = (!self.kinds.is_empty()).then(|| format!("for kind {}", self.kinds.join(", ")));
        let methods: Vec<&str> = self.methods.iter().map(|method| method.name()).collect();
        let methods = (!methods.is_empty()).then(|| format!("affects {}", methods.join(", ")));
        kinds.into_iter().chain(methods).reduce(|kinds, methods| format!("{kinds}; {methods}"))
    }

    pub(crate) fn affects(&self, method: Method) -> bool {
        self.methods.is_empty() || self.methods.contains(&method)
    }
}
