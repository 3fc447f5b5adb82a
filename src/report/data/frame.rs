//! Typed columns, in no particular file format.

use std::sync::Arc;

#[derive(Debug, Default, PartialEq)]
pub struct Frame(pub Vec<(String, Values)>);

#[derive(Debug, PartialEq)]
pub enum Values {
    Flags(Vec<Option<bool>>),
    Wholes(Vec<Option<i64>>),
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<Arc<str>>>),
}

impl Frame {
    pub fn rows(&self) -> usize {
        self.0.first().map_or(0, |(_, values)| values.len())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn flags(self, name: &str, values: impl Iterator<Item = Option<bool>>) -> Self {
        self.with(name, Values::Flags(values.collect()))
    }

    pub fn wholes<T: TryInto<i64>>(
        self,
        name: &str,
        values: impl Iterator<Item = Option<T>>,
    ) -> Self {
        self.with(name, Values::Wholes(values.map(|value| value?.try_into().ok()).collect()))
    }

    pub fn numbers(self, name: &str, values: impl Iterator<Item = Option<f64>>) -> Self {
        self.with(name, Values::Numbers(values.collect()))
    }

    pub fn texts<T: Into<Arc<str>>>(
        self,
        name: &str,
        values: impl Iterator<Item = Option<T>>,
    ) -> Self {
        self.with(name, Values::Texts(values.map(|value| value.map(Into::into)).collect()))
    }

    fn with(mut self, name: &str, values: Values) -> Self {
        self.0.push((name.to_owned(), values));
        self
    }
}

impl Values {
    fn len(&self) -> usize {
        match self {
            Self::Flags(values) => values.len(),
            Self::Wholes(values) => values.len(),
            Self::Numbers(values) => values.len(),
            Self::Texts(values) => values.len(),
        }
    }

    /// One value as text that reads back exactly.
    pub fn text(&self, row: usize) -> Option<String> {
        match self {
            Self::Flags(values) => values[row].map(|flag| flag.to_string()),
            Self::Wholes(values) => values[row].map(|whole| whole.to_string()),
            Self::Numbers(values) => values[row].map(|number| format!("{number:?}")),
            Self::Texts(values) => values[row].as_deref().map(str::to_owned),
        }
    }
}
