//! The values that a parameter may take.

use super::Value;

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
        default: Option<f64>,
    },
    /// The first name is the default.
    Choice {
        names: &'static [&'static str],
    },
    /// The first built-in name, if there is one, is the default.
    File {
        built_in: &'static [&'static str],
    },
    Text {
        example: &'static str,
    },
    /// A set of whole numbers.
    Wholes {
        min: i64,
        max: i64,
        default: &'static [i64],
    },
    /// A whole number, or text for one that is too large.
    Huge {
        default: i64,
    },
}

impl Domain {
    pub fn default(&self) -> Option<Value> {
        match *self {
            Self::Flag { default } => Some(Value::Flag(default)),
            Self::Whole { default, .. } => default.map(Value::Whole),
            Self::Number { default, .. } => default.map(Value::Number),
            Self::Huge { default } => Some(Value::Whole(default)),
            Self::Wholes { default, .. } => Some(Value::Wholes(default.into())),
            Self::Text { .. } => None,
            Self::Choice { names } | Self::File { built_in: names } => {
                names.first().map(|&name| Value::Text(name.into()))
            }
        }
    }

    /// A value to show where there is no default.
    pub fn example(&self) -> Value {
        match *self {
            Self::Whole { min, .. } => Value::Whole(min),
            Self::Text { example } => Value::Text(example.into()),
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
            Self::Text { example } => format!("text such as \"{example}\""),
            Self::Wholes { min, max, .. } => format!("a list of whole numbers from {min} to {max}"),
            Self::Huge { .. } => "a whole number from 0 up, or text".to_owned(),
            Self::File { built_in: [] } => "a file's path".to_owned(),
            Self::File { built_in } => format!("a file's path, or one of {}", built_in.join(", ")),
        }
    }
}
