//! The buffer in which a sampler returns its trials.

use super::by_key::{ByKey, MetricKey};

/// The metrics of some trials, a column for each. True is 1, false is 0, and a missing value is NaN.
///
/// ```
/// use playlab::game::Columns;
///
/// let mut rows = Columns::new(2, 10);
/// rows.push([true.into(), 12.0]);
/// rows.push([false.into(), 7.0]);
/// assert_eq!(rows.column(0), [1.0, 0.0]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    pub(crate) values: Vec<Vec<f64>>,
    /// For each key of a metric, the rows that counted it, in order, each with its amount.
    pub(crate) by_key: ByKey<Vec<(u32, f64)>>,
}

impl Columns {
    /// Empty columns for this many metrics, with room for `rows` trials.
    pub fn new(metrics: usize, rows: usize) -> Self {
        Self::of((0..metrics).map(|_| Vec::with_capacity(rows)).collect())
    }

    pub(crate) fn of(values: Vec<Vec<f64>>) -> Self {
        Self { values, by_key: ByKey::default() }
    }

    /// Adds a trial: a value for each metric, in order.
    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = f64>) {
        for (column, value) in self.values.iter_mut().zip(row) {
            column.push(value);
        }
    }

    /// Adds what the last trial counted under one key.
    pub(crate) fn push_key(&mut self, key: MetricKey, amount: f64) {
        let row = self.values[key.metric].len() as u32 - 1;
        self.by_key.entry(key).or_default().push((row, amount));
    }

    /// Adds rows with every value missing, for trials that end out of order. Returns the index of
    /// the first new row.
    pub(crate) fn extend_missing(&mut self, rows: usize) -> usize {
        let first = self.values.first().map_or(0, Vec::len);
        self.values.iter_mut().for_each(|column| column.resize(first + rows, f64::NAN));
        first
    }

    /// Fills in a row that is already there.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, row: impl IntoIterator<Item = f64>) {
        for (column, value) in self.values.iter_mut().zip(row) {
            column[index] = value;
        }
    }

    /// Whether every column has this many rows.
    pub(crate) fn has_rows(&self, rows: usize) -> bool {
        self.values.iter().all(|column| column.len() == rows)
    }

    /// One metric's values, a trial each.
    pub fn column(&self, metric: usize) -> &[f64] {
        &self.values[metric]
    }
}
