//! A table of text, and how a terminal shows it.

use std::iter::once;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::digits::Digits;
use crate::english::one_line;
use crate::stats::Estimate;

/// The heading of the column of cell numbers. LaTeX leaves that column out.
pub const NUMBER: &str = "no.";

#[derive(Clone, Debug, Default)]
pub struct TextTable {
    pub caption: Option<String>,
    /// For LaTeX's `\ref`.
    pub label: Option<String>,
    /// The width of the printed text that the table must fit, in millimetres.
    pub width: Option<f64>,
    pub(super) headings: Vec<String>,
    /// By column, its heading in two tiers, for the formats that have them.
    tiers: Vec<Option<Tiers>>,
    pub(super) rows: Vec<Vec<TableEntry>>,
}

/// A heading that spans the neighbouring columns that share it, and one column's own under that.
#[derive(Clone, Debug)]
pub struct Tiers {
    pub span: Option<String>,
    pub own: String,
}

#[derive(Clone, Debug, Default)]
pub struct TableEntry {
    pub text: String,
    pub style: Style,
    /// What a reader sorts by, where the text is a rounded number.
    pub value: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Plain,
    Strong,
    /// A link to a path, from the page's own folder.
    Link(String),
    /// The same for a game's file. A web page that holds the game leads to that instead.
    Game(String),
}

impl<T: Into<String>> From<T> for TableEntry {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl TableEntry {
    /// `text` is `value`, rounded.
    pub fn number(text: impl Into<String>, value: impl Into<Option<f64>>) -> Self {
        Self { value: value.into(), ..text.into().into() }
    }

    pub fn rounded(value: f64, digits: Digits) -> Self {
        Self::number(digits.number(value), value)
    }

    /// An estimate as `write` has it. The entry is empty if there is none.
    pub fn of(
        estimate: impl Into<Option<Estimate>>,
        write: impl FnOnce(Estimate) -> String,
    ) -> Self {
        estimate
            .into()
            .map(|estimate| Self::number(write(estimate), estimate.value))
            .unwrap_or_default()
    }

    #[must_use]
    pub fn or(self, text: &str) -> Self {
        if self.text.is_empty() { text.into() } else { self }
    }

    #[must_use]
    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    #[must_use]
    pub fn strong_if(self, is_strong: bool) -> Self {
        if is_strong { self.styled(Style::Strong) } else { self }
    }
}

impl TextTable {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { headings: headings.into_iter().map_into().collect(), ..Self::default() }
    }

    #[must_use]
    pub fn with_tiers(self, tiers: impl IntoIterator<Item = Option<Tiers>>) -> Self {
        Self { tiers: tiers.into_iter().collect(), ..self }
    }

    fn tiers_of(&self, column: usize) -> Option<&Tiers> {
        self.tiers.get(column)?.as_ref()
    }

    /// The upper tier of the headings, each with its number of columns. `None` if there is just one tier.
    pub(super) fn spans(&self) -> Option<Vec<(Option<&str>, usize)>> {
        let spans = (0..self.headings.len()).map(|column| self.tiers_of(column)?.span.as_deref());
        let spans = spans.dedup_with_count().map(|(columns, span)| (span, columns)).collect_vec();
        spans.iter().any(|(span, _)| span.is_some()).then_some(spans)
    }

    /// A column's heading under any [span](Self::spans).
    pub(super) fn subheading(&self, column: usize) -> &str {
        self.tiers_of(column).map_or(&self.headings[column], |tiers| &tiers.own)
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<TableEntry>>) {
        self.rows.push(row.into_iter().map_into().collect());
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Drops the columns that are empty in every row.
    #[must_use]
    pub fn without_blank_columns(self) -> Self {
        let has_text = |&column: &usize| self.rows.iter().any(|row| !row[column].text.is_empty());
        self.with_columns(&(0..self.headings.len()).filter(has_text).collect_vec())
    }

    pub(super) fn with_columns(&self, columns: &[usize]) -> Self {
        Self {
            headings: columns.iter().map(|&column| self.headings[column].clone()).collect(),
            rows: self
                .rows
                .iter()
                .map(|row| columns.iter().map(|&column| row[column].clone()).collect())
                .collect(),
            tiers: columns.iter().map(|&column| self.tiers_of(column).cloned()).collect(),
            caption: self.caption.clone(),
            label: self.label.clone(),
            width: self.width,
        }
    }

    /// Each column's heading and texts.
    pub fn columns(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        let texts = |column: usize| self.rows.iter().map(move |row| &*row[column].text);
        self.headings.iter().enumerate().map(move |(column, heading)| (&**heading, texts(column)))
    }

    /// Whether a column holds numbers, which line up on the right.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let is_number = |text: &str| {
            let unsigned = text.trim_start_matches(['+', '-', '−', '±', '<', ' ']);
            // Text with two words or more, such as `2 wolves, no seer`, is a name.
            let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2);
            unsigned.starts_with(|c: char| c.is_ascii_digit()) && words.count() < 2
        };
        let mut entries = self.rows.iter().map(|row| &row[column]);
        entries.all(|entry| {
            entry.value.is_some()
                || ["", "–", "unsolved"].contains(&&*entry.text)
                || is_number(&entry.text)
        })
    }

    /// Aligned columns, for a terminal.
    pub fn plain(&self) -> String {
        let headings = self.headings.iter().map(|heading| one_line(heading)).collect_vec();
        let rows =
            self.rows.iter().map(|row| row.iter().map(|entry| one_line(&entry.text)).collect());
        let mut lines = once(headings).chain(rows).collect_vec();
        for column in 0..self.headings.len() {
            let width = lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
            let is_numeric = self.is_numeric(column);
            for line in &mut lines {
                let text = &mut line[column];
                let padding = " ".repeat(width - text.width());
                text.insert_str(if is_numeric { 0 } else { text.len() }, &padding);
            }
        }
        lines.iter().map(|line| line.join("  ").trim_end().to_owned()).join("\n")
    }
}
