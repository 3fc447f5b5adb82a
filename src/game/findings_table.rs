//! A table of text that a game hands to the report.

/// A small table of text.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct FindingsTable {
    /// The stem of its file, where tables are also written alone.
    pub name: String,
    /// One for each column.
    pub headings: Vec<String>,
    /// Each as long as the headings.
    pub rows: Vec<Vec<String>>,
    /// A paragraph to go under it.
    pub note: Option<String>,
}
