//! Typed columns, in no particular file format.

use std::sync::Arc;

#[derive(Debug, Default, PartialEq)]
pub struct Frame {
    pub columns: Vec<Column>,
}

#[derive(Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub values: ColumnData,
}

#[derive(Debug, PartialEq)]
pub enum ColumnData {
    Flags(Vec<Option<bool>>),
    Wholes(Vec<Option<i64>>),
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<Arc<str>>>),
}

/// Evaluates `$body` on a column's `$list`, whatever its type. `$variant` is that type's constructor.
macro_rules! each_type {
    ($values:expr, |$list:ident, $variant:pat_param| $body:expr) => {
        match $values {
            ColumnData::Flags($list) => {
                let $variant = ColumnData::Flags;
                $body
            }
            ColumnData::Wholes($list) => {
                let $variant = ColumnData::Wholes;
                $body
            }
            ColumnData::Numbers($list) => {
                let $variant = ColumnData::Numbers;
                $body
            }
            ColumnData::Texts($list) => {
                let $variant = ColumnData::Texts;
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

    pub fn get(&self, name: &str) -> Option<&ColumnData> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
    }

    pub fn flags(self, name: &str, values: impl Iterator<Item = Option<bool>>) -> Self {
        self.with(name, ColumnData::Flags(values.collect()))
    }

    pub fn wholes<T: TryInto<i64>>(
        self,
        name: &str,
        values: impl Iterator<Item = Option<T>>,
    ) -> Self {
        self.with(name, ColumnData::Wholes(values.map(|value| value?.try_into().ok()).collect()))
    }

    pub fn numbers(self, name: &str, values: impl Iterator<Item = Option<f64>>) -> Self {
        self.with(name, ColumnData::Numbers(values.collect()))
    }

    pub fn texts<T: Into<Arc<str>>>(
        self,
        name: &str,
        values: impl Iterator<Item = Option<T>>,
    ) -> Self {
        self.with(name, ColumnData::Texts(values.map(|value| value.map(Into::into)).collect()))
    }

    /// Keeps the rows for which `kept` is true.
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
                (ColumnData::Flags(ours), ColumnData::Flags(theirs)) => ours.extend(theirs),
                (ColumnData::Wholes(ours), ColumnData::Wholes(theirs)) => ours.extend(theirs),
                (ColumnData::Numbers(ours), ColumnData::Numbers(theirs)) => ours.extend(theirs),
                (ColumnData::Texts(ours), ColumnData::Texts(theirs)) => ours.extend(theirs),
                _ => unreachable!("a column has one type"),
            }
        }
    }

    /// Adds a column. If the name is taken, say by a script's parameter, a `_` is appended.
    fn with(mut self, name: &str, values: ColumnData) -> Self {
        if self.get(name).is_some() {
            return self.with(&format!("{name}_"), values);
        }
        self.columns.push(Column { name: name.to_owned(), values });
        self
    }
}

impl ColumnData {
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
