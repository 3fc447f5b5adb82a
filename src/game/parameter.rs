//! Parameters as constants: each one's name, range, default, help and Rust type, written once.

use std::ops::RangeInclusive;
use std::sync::Arc;

use strum::{VariantArray, VariantNames};

use super::{Domain, Field, Method, Value};

/// A parameter whose values are of type `T`. Declare it as a constant, list its [field](Self::field)
/// in the game's definition, and read it from the cell's settings.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// const SIDES: Parameter<u32> = Parameter::whole("sides", 2..=20, Some(6), "faces of the die");
/// let pig = pig.fields([SIDES.field()]);
///
/// assert_eq!(run(&pig, "", |settings| settings.get(&SIDES).into()), Ok(6.0));
/// assert_eq!(run(&pig, "params.sides = 8", |settings| settings.get(&SIDES).into()), Ok(8.0));
/// ```
#[derive(Debug)]
pub struct Parameter<T> {
    name: &'static str,
    domain: Domain<&'static str, &'static [&'static str]>,
    default: Literal,
    help: &'static str,
    title: Option<&'static str>,
    unit: Option<&'static str>,
    alias: Option<&'static str>,
    methods: &'static [Method],
    nominal: bool,
    unless: Option<&'static str>,
    pub(super) read: fn(&Value) -> Option<T>,
}

/// A default, as a constant can hold it.
#[derive(Clone, Copy, Debug)]
enum Literal {
    Flag(bool),
    Whole(Option<i64>),
    Number(f64),
    Text(Option<&'static str>),
    Wholes(&'static [i64]),
}

impl Literal {
    const fn first_of(names: &[&'static str]) -> Self {
        Self::Text(names.first().copied())
    }
}

/// An enum whose variants an experiment chooses by name. Derive the two traits with `strum`.
pub(crate) trait Choice: VariantArray + VariantNames + Copy {}

impl<T: VariantArray + VariantNames + Copy> Choice for T {}

impl Parameter<bool> {
    /// True or false.
    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Domain::Flag, Literal::Flag(default), help, Value::flag)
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
        let domain = Domain::Whole { min: *range.start(), max: *range.end() };
        Self::new(name, domain, Literal::Whole(default), help, |value| {
            value.whole()?.try_into().ok()
        })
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
        let domain = Domain::Number { min: *range.start(), max: *range.end() };
        Self::new(name, domain, Literal::Number(default), help, Value::number)
    }
}

impl<T> Parameter<T> {
    /// One of an enum's variants. The first is the default.
    pub(crate) const fn choice(name: &'static str, help: &'static str) -> Self
    where
        T: Choice,
    {
        let names = <T as VariantNames>::VARIANTS;
        Self::new(name, Domain::Choice { names }, Literal::first_of(names), help, |value| {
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
        Self::new(
            name,
            Domain::File { built_in },
            Literal::first_of(built_in),
            help,
            Value::shared_text,
        )
    }

    /// Any text, with no default.
    pub const fn text(name: &'static str, example: &'static str, help: &'static str) -> Self {
        Self::new(name, Domain::Text { example }, Literal::Text(None), help, Value::shared_text)
    }

    /// One of `names`, in the spelling given here. The first is the default.
    pub const fn one_of(
        name: &'static str,
        names: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self::new(
            name,
            Domain::Choice { names },
            Literal::first_of(names),
            help,
            Value::shared_text,
        )
    }

    /// A whole number, or any text. The game gets text either way.
    pub(crate) const fn whole_or_text(
        name: &'static str,
        default: i64,
        help: &'static str,
    ) -> Self {
        Self::new(name, Domain::WholeOrText, Literal::Whole(Some(default)), help, |value| {
            Some(value.to_string().into())
        })
    }
}

impl Parameter<Arc<[f64]>> {
    /// A list of `count` numbers from `-max` to `max`, with no default.
    pub(crate) const fn numbers(
        name: &'static str,
        count: usize,
        max: f64,
        help: &'static str,
    ) -> Self {
        Self::new(name, Domain::Numbers { count, max }, Literal::Text(None), help, Value::numbers)
    }
}

impl Parameter<Vec<i64>> {
    /// A list of different whole numbers. The game gets them in ascending order.
    pub(crate) const fn wholes(
        name: &'static str,
        range: RangeInclusive<i64>,
        default: &'static [i64],
        help: &'static str,
    ) -> Self {
        let domain = Domain::Wholes { min: *range.start(), max: *range.end() };
        Self::new(name, domain, Literal::Wholes(default), help, |value| {
            value.wholes().map(Vec::from)
        })
    }
}

impl<T> Parameter<T> {
    const fn new(
        name: &'static str,
        domain: Domain<&'static str, &'static [&'static str]>,
        default: Literal,
        help: &'static str,
        read: fn(&Value) -> Option<T>,
    ) -> Self {
        Self {
            name,
            domain,
            default,
            help,
            title: None,
            unit: None,
            alias: None,
            methods: &[],
            nominal: false,
            unless: None,
            read,
        }
    }

    /// Says that the parameter affects only these methods.
    #[must_use]
    pub(crate) const fn for_methods(mut self, methods: &'static [Method]) -> Self {
        self.methods = methods;
        self
    }

    /// Gives the parameter a plain name for reports.
    #[must_use]
    pub const fn titled(mut self, title: &'static str) -> Self {
        self.title = Some(title);
        self
    }

    /// Says what the parameter counts, so that reports write `1 wolf` and `3 wolves`.
    #[must_use]
    pub(crate) const fn counting(mut self, one: &'static str) -> Self {
        self.unit = Some(one);
        self
    }

    /// Accepts another spelling of the parameter's name.
    #[must_use]
    pub(crate) const fn also_spelt(mut self, alias: &'static str) -> Self {
        self.alias = Some(alias);
        self
    }

    /// Says that the numbers are only labels, so that no figure joins them with a line.
    #[must_use]
    pub(crate) const fn nominal(mut self) -> Self {
        self.nominal = true;
        self
    }

    /// Says that this parameter has no value while the one at `path` has one.
    #[must_use]
    pub(crate) const fn unless(mut self, path: &'static str) -> Self {
        self.unless = Some(path);
        self
    }

    /// The parameter's entry for the game's definition.
    pub fn field(&self) -> Field {
        let owned = |names: &[&str]| names.iter().map(|&name| Arc::from(name)).collect();
        let domain = match self.domain {
            Domain::Flag => Domain::Flag,
            Domain::Whole { min, max } => Domain::Whole { min, max },
            Domain::Number { min, max } => Domain::Number { min, max },
            Domain::Choice { names } => Domain::Choice { names: owned(names) },
            Domain::File { built_in } => Domain::File { built_in: owned(built_in) },
            Domain::Text { example } => Domain::Text { example: example.into() },
            Domain::Wholes { min, max } => Domain::Wholes { min, max },
            Domain::Numbers { count, max } => Domain::Numbers { count, max },
            Domain::WholeOrText => Domain::WholeOrText,
            Domain::List(items) => Domain::List(items),
        };
        let default = match self.default {
            Literal::Flag(flag) => Some(Value::Flag(flag)),
            Literal::Whole(whole) => whole.map(Value::Whole),
            Literal::Number(number) => Some(Value::Number(number)),
            Literal::Text(text) => text.map(|text| Value::Text(text.into())),
            Literal::Wholes(wholes) => Some(Value::Wholes(wholes.into())),
        };
        Field {
            title: self.title.map(Arc::from),
            unit: self.unit.map(Arc::from),
            alias: self.alias.map(Arc::from),
            methods: self.methods.into(),
            nominal: self.nominal,
            unless: self.unless.map(Arc::from),
            ..Field::new(self.name, domain, default, self.help)
        }
    }

    /// The parameter's key.
    pub(crate) const fn name(&self) -> &'static str {
        self.name
    }
}
