//! The values that a parameter may take, and the value that it has.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::{fmt, mem};

use itertools::Itertools;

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
    /// A list of `count` numbers, each from `-max` to `max`.
    Numbers {
        count: usize,
        max: f64,
    },
    /// A whole number, or text that only the game can read.
    WholeOrText,
    /// A list of any length, whose order counts.
    List(Items),
}

/// What a list may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Items {
    Numbers,
    Texts,
    Either,
}

impl Domain {
    /// The range allowed, if the values are numbers.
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
            Self::List(Items::Numbers) => "a list of numbers".to_owned(),
            Self::List(Items::Texts) => "a list of texts".to_owned(),
            Self::List(Items::Either) => "a list of numbers or texts".to_owned(),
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
    /// Each item is a [`Self::Number`] or a [`Self::Text`].
    List(Arc<[Value]>),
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

    pub fn list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The value as TOML.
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
        (self.flag(), self.number().map(f64::to_bits), self.text()).hash(state);
        (self.wholes(), self.list()).hash(state);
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
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::toml).format(", ")),
        }
    }
}
