//! One parameter as the runner sees it: its name, the values that it may take, and its default.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::{fmt, mem};

use itertools::Itertools;

use super::Method;

/// A parameter's entry in a [`Definition`](super::Definition). A game in Rust gets one from each
/// [`Parameter`](super::Parameter); a game that is read from a file builds its own.
///
/// ```
/// use playlab::game::Field;
///
/// let sides = format!("sides_of_{}", "red");
/// assert_eq!(Field::whole(&sides, 2..=100, Some(6), "faces of the die").name(), "sides_of_red");
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: Arc<str>,
    pub(crate) domain: Domain,
    pub(crate) default: Option<Value>,
    pub(crate) help: Arc<str>,
    /// What reports call it, if not by its name.
    pub(crate) title: Option<Arc<str>>,
    /// What one is called, if it counts things.
    pub(crate) unit: Option<Arc<str>>,
    pub(crate) alias: Option<Arc<str>>,
    /// The methods that it affects; empty for all.
    pub(crate) methods: Vec<Method>,
    /// Whether its numbers are only names, with no order.
    pub(crate) nominal: bool,
    /// The path of another parameter, whose value takes this one's place.
    pub(crate) unless: Option<Arc<str>>,
}

impl Field {
    pub(super) fn new(name: &str, domain: Domain, default: Option<Value>, help: &str) -> Self {
        let (name, help) = (name.into(), help.into());
        Self {
            name,
            domain,
            default,
            help,
            title: None,
            unit: None,
            alias: None,
            methods: Vec::new(),
            nominal: false,
            unless: None,
        }
    }

    /// True or false.
    pub fn flag(name: &str, default: bool, help: &str) -> Self {
        Self::new(name, Domain::Flag, Some(Value::Flag(default)), help)
    }

    /// A whole number.
    pub fn whole(name: &str, range: RangeInclusive<i64>, default: Option<i64>, help: &str) -> Self {
        let (min, max) = range.into_inner();
        Self::new(name, Domain::Whole { min, max }, default.map(Value::Whole), help)
    }

    /// Any number in a range.
    pub fn number(
        name: &str,
        range: RangeInclusive<f64>,
        default: Option<f64>,
        help: &str,
    ) -> Self {
        let (min, max) = range.into_inner();
        Self::new(
            name,
            Domain::Number { min, max },
            default.map(|default| Value::Number(default + 0.0)),
            help,
        )
    }

    /// One of `names`. The first is the default.
    pub fn one_of(
        name: &str,
        names: impl IntoIterator<Item = impl Into<Arc<str>>>,
        help: &str,
    ) -> Self {
        let names: Arc<[Arc<str>]> = names.into_iter().map_into().collect();
        let default = names.first().cloned().map(Value::Text);
        Self::new(name, Domain::Choice { names }, default, help)
    }

    /// Any text, such as the name of a file.
    pub fn text(name: &str, default: Option<&str>, help: &str) -> Self {
        let domain = Domain::Text { example: default.unwrap_or_default().into() };
        Self::new(name, domain, default.map(|text| Value::Text(text.into())), help)
    }

    /// Says that only these methods heed it.
    #[must_use]
    pub fn for_methods(self, methods: &[Method]) -> Self {
        Self { methods: methods.into(), ..self }
    }

    /// Says that it counts things, of which one is called `unit`.
    pub(crate) fn counting(self, unit: &str) -> Self {
        Self { unit: Some(unit.into()), ..self }
    }

    /// The same with another default, as one kind of a table may have.
    pub(crate) fn with_default(self, default: Value) -> Self {
        Self { default: Some(default), ..self }
    }

    /// Its key.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn affects(&self, method: Method) -> bool {
        self.methods.is_empty() || self.methods.contains(&method)
    }

    /// Its default, or else some value to show.
    pub(crate) fn example(&self) -> Value {
        self.default.clone().unwrap_or_else(|| match &self.domain {
            &Domain::Whole { min, .. } => Value::Whole(min),
            &Domain::Number { min, max } => Value::Number(0f64.clamp(min, max)),
            Domain::Text { example } => Value::Text(example.clone()),
            Domain::Choice { names } => Value::Text(names.first().cloned().unwrap_or_default()),
            _ => Value::Text("".into()),
        })
    }
}

/// The values that a parameter may take. A constant holds its text as `&'static str`.
#[derive(Clone, Copy, Debug)]
pub enum Domain<Text = Arc<str>, Names = Arc<[Arc<str>]>> {
    Flag,
    Whole {
        min: i64,
        max: i64,
    },
    Number {
        min: f64,
        max: f64,
    },
    Choice {
        names: Names,
    },
    File {
        built_in: Names,
    },
    Text {
        example: Text,
    },
    /// A set of whole numbers.
    Wholes {
        min: i64,
        max: i64,
    },
    /// So many numbers, each no larger than `max` either way.
    Numbers {
        count: usize,
        max: f64,
    },
    /// A whole number, or text that only the game can read.
    WholeOrText,
}

impl Domain {
    /// The numbers allowed, if its values are numbers.
    pub fn numbers(&self) -> Option<RangeInclusive<f64>> {
        match *self {
            Self::Number { min, max } => Some(min..=max),
            Self::Whole { min, max } => Some(min as f64..=max as f64),
            _ => None,
        }
    }

    /// The values allowed, in words.
    pub fn describe(&self) -> String {
        match self {
            Self::Flag => "true or false".to_owned(),
            Self::Whole { min: i64::MIN, max: i64::MAX } => "a whole number".to_owned(),
            Self::Whole { min: i64::MIN, max } => format!("a whole number up to {max}"),
            Self::Whole { min, max: i64::MAX } => format!("a whole number from {min} up"),
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Number { min, max } => match (min.is_finite(), max.is_finite()) {
                (true, true) => format!("a number from {min} to {max}"),
                (true, false) => format!("a number from {min} up"),
                (false, true) => format!("a number up to {max}"),
                (false, false) => "a number".to_owned(),
            },
            Self::Choice { names } => format!("one of {}", names.join(", ")),
            Self::Text { example } => format!("text such as \"{example}\""),
            Self::Wholes { min, max } => format!("a list of whole numbers from {min} to {max}"),
            Self::Numbers { count, max } => {
                format!("a list of {count} numbers from -{max} to {max}")
            }
            Self::WholeOrText => "a whole number, or text".to_owned(),
            Self::File { built_in } if built_in.is_empty() => "a file's path".to_owned(),
            Self::File { built_in } => format!("a file's path, or one of {}", built_in.join(", ")),
        }
    }
}

/// A checked value. Numbers are finite and never −0, so equal values hash alike.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Number(f64),
    Text(Arc<str>),
    Wholes(Arc<[i64]>),
    Numbers(Arc<[f64]>),
}

impl Value {
    pub fn flag(&self) -> Option<bool> {
        match *self {
            Self::Flag(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn whole(&self) -> Option<i64> {
        match *self {
            Self::Whole(whole) => Some(whole),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn shared_text(&self) -> Option<Arc<str>> {
        self.text().map(Arc::from)
    }

    pub fn wholes(&self) -> Option<&[i64]> {
        match self {
            Self::Wholes(wholes) => Some(wholes),
            _ => None,
        }
    }

    pub fn numbers(&self) -> Option<Arc<[f64]>> {
        if let Self::Numbers(numbers) = self { Some(Arc::clone(numbers)) } else { None }
    }

    /// As an experiment file would have it.
    pub fn toml(&self) -> String {
        match self {
            Self::Text(text) => toml::Value::from(&**text).to_string(),
            _ => self.to_string(),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        mem::discriminant(self).hash(state);
        (self.flag(), self.number().map(f64::to_bits), self.text(), self.wholes()).hash(state);
        self.numbers()
            .iter()
            .flat_map(|numbers| numbers.iter())
            .for_each(|number| number.to_bits().hash(state));
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(whole) => whole.fmt(f),
            Self::Number(number) if *number != 0.0 && !(1e-6..1e15).contains(&number.abs()) => {
                write!(f, "{number:e}")
            }
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Wholes(wholes) => write!(f, "{wholes:?}"),
            Self::Numbers(numbers) => write!(f, "[{}]", numbers.iter().format(", ")),
        }
    }
}
