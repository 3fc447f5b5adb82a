//! `[[tables]]`: a table of the author's own design.

use super::wording::Wording;
use crate::experiment::question::{Aim, Goal};
use crate::experiment::schema::Factor;

#[derive(Debug)]
pub struct OwnTable {
    /// The stem of the table's file names.
    pub name: String,
    pub caption: Option<Wording>,
    /// For LaTeX's `\ref`.
    pub label: Option<String>,
    pub cells: Vec<usize>,
    /// The factors among these columns tell every row from the others.
    pub columns: Vec<Column>,
    /// A factor to spread across the table: each column of values is repeated for each level.
    pub across: Option<Factor>,
    pub mark_in: MarkIn,
    /// The width of the page's text, in millimetres, which the table must fit.
    pub width: Option<f64>,
}

#[derive(Debug)]
pub struct Column {
    pub content: Content,
    pub heading: Option<String>,
}

#[derive(Debug)]
pub enum Content {
    Factor(Factor),
    Trials,
    Values(Values),
}

#[derive(Debug)]
pub struct Values {
    pub metric: String,
    pub of: Aim,
    pub decimals: Option<usize>,
    pub interval: IntervalStyle,
    pub mark: Option<Goal>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum IntervalStyle {
    /// The interval's two ends, in brackets.
    #[default]
    Range,
    /// Half the interval's width.
    PlusMinus,
    /// The standard error.
    Se,
    None,
}

/// Whether the best value is marked in each row or in each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum MarkIn {
    Row,
    Column,
}

impl Column {
    pub fn factor(&self) -> Option<&Factor> {
        if let Content::Factor(factor) = &self.content { Some(factor) } else { None }
    }

    pub fn values(&self) -> Option<&Values> {
        if let Content::Values(values) = &self.content { Some(values) } else { None }
    }
}
