//! What a game says of itself before any parameter has a value.

use std::sync::Arc;

use super::{Field, Findings, Metric, Study, Value};
use crate::input::Place;

/// The key that says what else a table holds.
pub const KIND: &str = "kind";

/// A game's declarations: the one source for validation, columns, `playlab games` and `playlab new`.
///
/// ```
/// use playlab::game::{Definition, Field, Method, Metric, ParameterTable, Scale, TableKind};
///
/// let limit = Field::whole("limit", 1..=100, Some(20), "the total at which it stops");
/// let kinds = [TableKind::new("reckless", []), TableKind::new("careful", [limit])];
/// let metrics = [Metric::new("total", Scale::Whole, "the points banked")];
/// let definition = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], metrics)
///     .fields([Field::whole("sides", 2..=20, Some(6), "faces of the die")])
///     .table(ParameterTable::of_kinds("player", "when the player stops", kinds));
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: Arc<str>,
    pub(crate) about: String,
    pub(crate) methods: Vec<Method>,
    pub(super) entries: Vec<Entry>,
    pub(crate) metrics: Vec<Metric>,
    pub(crate) caveat: Option<String>,
    pub(crate) seats: Option<Seats>,
    pub(crate) judge: Option<fn(&Study<'_>) -> Option<Findings>>,
    /// TOML for the experiment that a game's file stands for, when it is run by itself.
    pub(crate) by_itself: String,
    /// The same for a person who sits down at it.
    pub(crate) at_table: String,
    /// Parameters, each with the other words that people use for it.
    pub(crate) synonyms: &'static [(&'static str, &'static [&'static str])],
}

/// What stands directly under `[params]`.
#[derive(Clone, Debug)]
pub(super) enum Entry {
    Field(Field),
    Table(ParameterTable),
}

impl Definition {
    /// `name` is what experiment files call the game, and `about` a sentence on it. The most telling
    /// of its `metrics` comes first; a cell's [`Work`](super::Work) says which of them it has.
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
        self.entries.extend(fields.into_iter().map(Entry::Field));
        self
    }

    /// Adds a table of parameters.
    #[must_use]
    pub fn table(mut self, table: ParameterTable) -> Self {
        self.entries.push(Entry::Table(table));
        self
    }

    /// Adds a paragraph on the game's assumptions to its reports.
    #[must_use]
    pub fn caveat(self, caveat: &str) -> Self {
        Self { caveat: Some(caveat.into()), ..self }
    }

    /// Lets it be played in tournaments.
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

/// Parameters under one key, such as a player's. Read them through
/// [`Settings::table`](super::Settings::table).
#[derive(Clone, Debug)]
pub struct ParameterTable {
    pub(super) name: Arc<str>,
    /// What it holds whatever its kind, the key `kind` included.
    pub(super) shared: Vec<Field>,
    pub(super) kinds: Vec<TableKind>,
    /// The methods that heed it; empty to leave that to each field.
    pub(super) methods: Vec<Method>,
}

impl ParameterTable {
    /// A table that always holds these fields.
    pub fn new(name: &str, fields: impl IntoIterator<Item = Field>) -> Self {
        Self {
            name: name.into(),
            shared: fields.into_iter().collect(),
            kinds: Vec::new(),
            methods: Vec::new(),
        }
    }

    /// A table whose key `kind`, which `help` explains, says what else it holds. The first kind is
    /// the default.
    pub fn of_kinds(name: &str, help: &str, kinds: impl IntoIterator<Item = TableKind>) -> Self {
        let kinds: Vec<TableKind> = kinds.into_iter().collect();
        let choice = Field::one_of(KIND, kinds.iter().map(|kind| kind.name.clone()), help);
        Self { kinds, ..Self::new(name, [choice]) }
    }

    /// Takes away its default kind, so that a table that nobody wrote has no kind at all.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.shared
            .iter_mut()
            .filter(|field| *field.name == *KIND)
            .for_each(|kind| kind.default = None);
        self
    }

    /// Adds a field that every kind has.
    #[must_use]
    pub fn field(mut self, field: Field) -> Self {
        self.shared.push(field);
        self
    }

    /// Says that only these methods heed it.
    #[must_use]
    pub fn for_methods(self, methods: &[Method]) -> Self {
        Self { methods: methods.into(), ..self }
    }
}

/// One value of a table's `kind`, with the fields that go with it. Several kinds may have a field
/// of one name and type, each with its own range and default.
#[derive(Clone, Debug)]
pub struct TableKind {
    pub(super) name: Arc<str>,
    pub(super) fields: Vec<Field>,
    pub(super) more_fields: Option<fn(&Written) -> Vec<Field>>,
}

impl TableKind {
    /// A kind with these fields.
    pub fn new(name: &str, fields: impl IntoIterator<Item = Field>) -> Self {
        Self { name: name.into(), fields: fields.into_iter().collect(), more_fields: None }
    }

    /// Lets it hold numbers under names of the user's own. `more_fields` finds them in the file.
    pub(crate) fn open(self, more_fields: fn(&Written) -> Vec<Field>) -> Self {
        Self { more_fields: Some(more_fields), ..self }
    }
}

/// Every key of an experiment, without its tables and in lower case, with its value if that is text.
pub type Written = [(String, Option<(String, Place)>)];

/// How a game's players are seated in a tournament. A match's result is the metric in the role of
/// [`Points`](super::Role::Points).
#[derive(Clone, Debug)]
pub struct Seats {
    pub(crate) tables: Vec<Arc<str>>,
    pub(crate) terms: Vec<(Arc<str>, Value)>,
    /// Further keys that a tournament takes, each with the term that then has no usual value.
    pub(crate) alternatives: Vec<(Arc<str>, Arc<str>)>,
}

impl Seats {
    /// The names of the tables that hold the players, in order of play.
    pub fn new(tables: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        Self {
            tables: tables.into_iter().map(Into::into).collect(),
            terms: Vec::new(),
            alternatives: Vec::new(),
        }
    }

    /// Sets a flag in every match, unless the file says otherwise.
    #[must_use]
    pub fn with_flag(mut self, name: &str, flag: bool) -> Self {
        self.terms.push((name.into(), Value::Flag(flag)));
        self
    }

    pub(crate) fn with_alternative(mut self, name: &str, term: &str) -> Self {
        self.alternatives.push((name.into(), term.into()));
        self
    }

    /// What `[tournament]` takes for this game.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.terms
            .iter()
            .map(|(key, _)| &**key)
            .chain(self.alternatives.iter().map(|(key, _)| &**key))
    }

    /// Sets a whole number in every match, unless the file says otherwise.
    #[must_use]
    pub fn with_whole(mut self, name: &str, whole: i64) -> Self {
        self.terms.push((name.into(), Value::Whole(whole)));
        self
    }
}

/// A way to answer a question about a game.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Play many trials.
    Simulate,
    /// Compute the same metrics with no sampling.
    Exact,
    /// Assume perfect play with everything visible.
    Solve,
    /// Count the game tree.
    Count,
    /// Look for faults in the rules, such as a seat that wins too often.
    Diagnose,
}

impl Method {
    /// The name that experiment files use.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn names(methods: &[Self]) -> Vec<&'static str> {
        methods.iter().map(|method| method.name()).collect()
    }
}
