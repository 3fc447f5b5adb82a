//! A copy of one of the rules' own values, for showing it to a person.

use itertools::{Itertools, chain};

#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Number(f64),
    Word(String),
    Flag(bool),
    /// A list, a record or both. The fields are in order of their names.
    Table {
        items: Vec<Thing>,
        fields: Vec<(String, Thing)>,
    },
}

impl Default for Thing {
    fn default() -> Self {
        Self::Table { items: Vec::new(), fields: Vec::new() }
    }
}

impl Thing {
    pub fn items(&self) -> &[Self] {
        if let Self::Table { items, .. } = self { items } else { &[] }
    }

    pub fn fields(&self) -> &[(String, Self)] {
        if let Self::Table { fields, .. } = self { fields } else { &[] }
    }

    pub fn is_plain(&self) -> bool {
        !matches!(self, Self::Table { .. })
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// As a person would say it, such as `hearts 12` for a table with a suit and a rank.
    pub fn phrase(&self) -> String {
        match self {
            Self::Number(number) => format!("{}", (number * 1e4).round() / 1e4 + 0.0),
            Self::Word(word) => word.clone(),
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.to_owned(),
            Self::Table { items, fields } => match &fields[..] {
                [] if items.is_empty() => "nothing".to_owned(),
                [(_, word @ Self::Word(_)), (_, other @ (Self::Word(_) | Self::Number(_)))]
                | [(_, other @ Self::Number(_)), (_, word @ Self::Word(_))]
                    if items.is_empty() =>
                {
                    format!("{} {}", word.phrase(), other.phrase())
                }
                _ => chain(items.iter().map(Self::phrase), phrases(fields)).join(", "),
            },
        }
    }
}

/// Each field with its name, the words first. A flag is its name alone, and only if it is set.
pub fn phrases<'a>(
    fields: impl IntoIterator<Item = &'a (String, Thing)>,
) -> impl Iterator<Item = String> {
    let fields = fields.into_iter().sorted_by_key(|(_, value)| value.word().is_none());
    fields.filter_map(|(name, value)| match value {
        Thing::Flag(is_set) => is_set.then(|| name.replace('_', " ")),
        _ => Some(format!("{} {}", name.replace('_', " "), value.phrase())),
    })
}
