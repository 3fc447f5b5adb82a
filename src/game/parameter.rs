//! Parameters: each one's name, range, default and help, written once.

use std::ops::RangeInclusive;
use std::sync::Arc;

use strum::{VariantArray, VariantNames};

use super::{Method, Value};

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
}

/// The values that a parameter may take, with its default.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    Flag {
        default: bool,
    },
    Whole {
        min: i64,
        max: i64,
        default: Option<i64>,
    },
    Number {
        min: f64,
        max: f64,
        default: f64,
    },
    /// The first name is the default.
    Choice {
        names: &'static [&'static str],
    },
    /// The first built-in name, if there is one, is the default.
    File {
        built_in: &'static [&'static str],
    },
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
        let domain = Domain::Number { min: *range.start(), max: *range.end(), default };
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
        Self::new(name, Domain::File { built_in }, help, |value| value.text().map(Arc::from))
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

impl Domain {
    pub fn default(&self) -> Option<Value> {
        match *self {
            Self::Flag { default } => Some(Value::Flag(default)),
            Self::Whole { default, .. } => default.map(Value::Whole),
            Self::Number { default, .. } => Some(Value::Number(default)),
            Self::Choice { names } | Self::File { built_in: names } => {
                names.first().map(|&name| Value::Text(name.into()))
            }
        }
    }

    /// A value to show where there is no default.
    pub fn example(&self) -> Value {
        match *self {
            Self::Whole { min, .. } => Value::Whole(min),
            _ => Value::Text("".into()),
        }
    }

    /// The values allowed, in words.
    pub fn describe(&self) -> String {
        match *self {
            Self::Flag { .. } => "true or false".to_owned(),
            Self::Whole { min, max: i64::MAX, .. } => format!("a whole number from {min} up"),
            Self::Whole { min, max, .. } => format!("a whole number from {min} to {max}"),
            Self::Number { min, max, .. } => format!("a number from {min} to {max}"),
            Self::Choice { names } => format!("one of {}", names.join(", ")),
            Self::File { built_in: [] } => "a file's path".to_owned(),
            Self::File { built_in } => format!("a file's path, or one of {}", built_in.join(", ")),
        }
    }
}
