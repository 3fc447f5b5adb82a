//! Typed columns, in no particular file format.

use std::sync::Arc;

#[derive(Debug, Default, PartialEq)]
pub struct Frame {
    pub columns: Vec<Column>,
}

#[derive(Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub values: Values,
}

#[derive(Debug, PartialEq)]
pub enum Values {
    Flags(Vec<Option<bool>>),
    Wholes(Vec<Option<i64>>),
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<Arc<str>>>),
}

/// Does the same to a column of any type. `$variant` makes another of that type.
macro_rules! each_type {
    ($values:expr, |$list:ident, $variant:pat_param| $body:expr) => {
        match $values {
            Values::Flags($list) => {
                let $variant = Values::Flags;
                $body
            }
            Values::Wholes($list) => {
                let $variant = Values::Wholes;
                $body
            }
            Values::Numbers($list) => {
                let $variant = Values::Numbers;
                $body
            }
            Values::Texts($list) => {
                let $variant = Values::Texts;
                $body
            }
        }
    };
}

impl Frame {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&Values> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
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

    /// Keeps the rows that are marked.
    pub fn retain(&mut self, kept: &[bool]) {
        for Column { values, .. } in &mut self.columns {
            let mut kept = kept.iter();
            each_type!(values, |list, _| list.retain(|_| kept.next() == Some(&true)));
        }
    }

    /// Removes up to `count` rows from the front, and gives them.
    pub fn take_first(&mut self, count: usize) -> Self {
        let count = count.min(self.rows());
        let front = |Column { name, values }: &mut Column| Column {
            name: name.clone(),
            values: each_type!(values, |list, variant| variant(list.drain(..count).collect())),
        };
        Self { columns: self.columns.iter_mut().map(front).collect() }
    }

    /// Adds the rows of a frame with the same columns.
    pub fn append(&mut self, other: Self) {
        for (ours, theirs) in self.columns.iter_mut().zip(other.columns) {
            match (&mut ours.values, theirs.values) {
                (Values::Flags(ours), Values::Flags(theirs)) => ours.extend(theirs),
                (Values::Wholes(ours), Values::Wholes(theirs)) => ours.extend(theirs),
                (Values::Numbers(ours), Values::Numbers(theirs)) => ours.extend(theirs),
                (Values::Texts(ours), Values::Texts(theirs)) => ours.extend(theirs),
                _ => unreachable!("a column has one type"),
            }
        }
    }

    /// A name that is taken, as by a script's parameter, gets a `_` after it.
    fn with(mut self, name: &str, values: Values) -> Self {
        if self.get(name).is_some() {
            return self.with(&format!("{name}_"), values);
        }
        self.columns.push(Column { name: name.to_owned(), values });
        self
    }
}

impl Values {
    fn len(&self) -> usize {
        each_type!(self, |list, _| list.len())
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
