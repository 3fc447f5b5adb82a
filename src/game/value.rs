//! A parameter's value.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

/// A checked value. Numbers are finite and never −0, so equal values hash alike.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Number(f64),
    Text(Arc<str>),
    Wholes(Arc<[i64]>),
    /// A number that only the game can read.
    Huge(Arc<str>),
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
            Self::Text(text) | Self::Huge(text) => text.fmt(f),
            Self::Wholes(wholes) => write!(f, "{wholes:?}"),
        }
    }
}
