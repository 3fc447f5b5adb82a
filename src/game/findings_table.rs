//! A table of text that a game hands to the report.

/// A small table of text in a game's [`Findings`](super::Findings).
///
/// ```
/// use playlab::game::{Findings, FindingsTable};
///
/// let mut table = FindingsTable::default();
/// table.name = "openings".to_owned();
/// table.headings = vec!["move".to_owned(), "result".to_owned()];
/// table.rows.push(vec!["centre".to_owned(), "a draw".to_owned()]);
///
/// let mut findings = Findings::default();
/// findings.tables.push(table);
/// assert_eq!(findings.tables[0].rows[0], ["centre", "a draw"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct FindingsTable {
    /// The stem of the table's file name, where tables are also written as files.
    pub name: String,
    /// A heading for each column.
    pub headings: Vec<String>,
    /// Each row has a text for each heading.
    pub rows: Vec<Vec<String>>,
    /// A paragraph to go under the table.
    pub note: Option<String>,
}
