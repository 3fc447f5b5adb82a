//! A table of text, and how a terminal shows it.

use std::iter::once;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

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
    pub(super) rows: Vec<Vec<TableEntry>>,
}

#[derive(Clone, Debug, Default)]
pub struct TableEntry {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Plain,
    Strong,
    /// A link to a path, from the page's own folder.
    Link(String),
}

impl<T: Into<String>> From<T> for TableEntry {
    fn from(text: T) -> Self {
        Self { text: text.into(), style: Style::Plain }
    }
}

impl TableEntry {
    pub fn strong_if(text: impl Into<String>, strong: bool) -> Self {
        Self { text: text.into(), style: if strong { Style::Strong } else { Style::Plain } }
    }
}

impl TextTable {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { headings: headings.into_iter().map_into().collect(), ..Self::default() }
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
        let mut texts = self
            .rows
            .iter()
            .map(|row| &*row[column].text)
            .filter(|text| !["", "–", "unsolved"].contains(text));
        texts.all(is_number)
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

/// The text with a space for each line break or other control character.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}
