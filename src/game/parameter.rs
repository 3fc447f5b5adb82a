//! Parameters: each one's name, range, default and help, written once.

use std::ops::RangeInclusive;
use std::sync::Arc;

use strum::{VariantArray, VariantNames};

use super::{Declaration, Domain, Method, Value};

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

/// An enum whose variants an experiment chooses by name. Derive the two traits with `strum`.
pub(crate) trait Choice: VariantArray + VariantNames + Copy {}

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

impl<T> Parameter<T> {
    /// One of an enum's variants. The first is the default.
    pub(crate) const fn choice(name: &'static str, help: &'static str) -> Self
    where
        T: Choice,
    {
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

    /// One of `names`, in the spelling given here. The first is the default.
    pub const fn one_of(
        name: &'static str,
        names: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self::new(name, Domain::Choice { names }, help, Value::shared_text)
    }

    /// A whole number, or text for one that is too large. The game gets text either way.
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
