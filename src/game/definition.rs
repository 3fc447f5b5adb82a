//! What a game says of itself before any parameter has a value.

use std::sync::Arc;

use super::{Field, Findings, Method, Metric, ParameterTable, Seats, Study};

/// A game's declarations: the one source for validation, columns, `playlab games` and `playlab new`.
///
/// ```
#[doc = include_str!("run.doctest")]
/// const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE])
///     .fields([Field::whole("sides", 2..=20, Some(6), "faces of the die")]);
///
/// assert!(run(&pig, "params.sides = 20", |_| 0.0).is_ok());
/// assert!(run(&pig, "params.sides = 21", |_| 0.0).unwrap_err().contains("from 2 to 20"));
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: Arc<str>,
    pub(crate) about: String,
    pub(crate) methods: Vec<Method>,
    pub(super) entries: Vec<FieldOrTable>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) caveat: Option<String>,
    pub(crate) seats: Option<Seats>,
    pub(crate) judge: Option<fn(&Study<'_>) -> Option<Findings>>,
    /// The TOML of the experiment that runs when a game's own file is given in place of an
    /// experiment.
    pub(crate) by_itself: String,
    /// The TOML of the experiment that `playlab play` uses when it is given only a game.
    pub(crate) at_table: String,
    /// Parameters, each with the other words that people use for it.
    pub(crate) synonyms: &'static [(&'static str, &'static [&'static str])],
}

/// An entry directly under `[params]`.
#[derive(Clone, Debug)]
pub(super) enum FieldOrTable {
    Field(Field),
    Table(ParameterTable),
}

impl Definition {
    /// `name` is what experiment files call the game, and `about` describes it in a sentence. Put
    /// the most important of the `metrics` first. Each cell's [`Work`](super::Work) says which of
    /// them it measures.
    pub fn new(
        name: &str,
        about: &str,
        methods: impl Into<Vec<Method>>,
        metrics: impl Into<Vec<Metric>>,
    ) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            methods: methods.into(),
            entries: Vec::new(),
            metrics: metrics.into(),
            caveat: None,
            seats: None,
            judge: None,
            by_itself: String::new(),
            at_table: String::new(),
            synonyms: &[],
        }
    }

    /// Adds parameters. Their order is that of the columns.
    #[must_use]
    pub fn fields(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.entries.extend(fields.into_iter().map(FieldOrTable::Field));
        self
    }

    /// Adds a table of parameters.
    #[must_use]
    pub fn table(mut self, table: ParameterTable) -> Self {
        self.entries.push(FieldOrTable::Table(table));
        self
    }

    /// Adds a paragraph on the game's assumptions to its reports.
    #[must_use]
    pub(crate) fn caveat(self, caveat: &str) -> Self {
        Self { caveat: Some(caveat.into()), ..self }
    }

    /// Lets the game be played in tournaments.
    #[must_use]
    pub fn seats(self, seats: Seats) -> Self {
        Self { seats: Some(seats), ..self }
    }

    /// Gives reports a verdict on each set of rules that was solved or diagnosed.
    #[must_use]
    pub fn judged_by(self, judge: fn(&Study<'_>) -> Option<Findings>) -> Self {
        Self { judge: Some(judge), ..self }
    }

    pub(crate) fn synonyms(self, synonyms: &'static [(&str, &[&str])]) -> Self {
        Self { synonyms, ..self }
    }

    pub(crate) fn at_table(self, toml: String) -> Self {
        Self { at_table: toml, ..self }
    }

    pub(crate) fn by_itself(self, toml: String) -> Self {
        Self { by_itself: toml, ..self }
    }
}
