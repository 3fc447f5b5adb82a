//! Parameters that are grouped under one key, such as a player's.

use std::sync::Arc;

use super::{Field, Method};
use crate::input::Place;

/// The key that says what else a table holds.
pub const KIND: &str = "kind";

/// Parameters under one key, such as a player's. Read them through
/// [`Settings::table`](super::Settings::table).
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// const LIMIT: Parameter<u32> = Parameter::whole("limit", 1..=100, Some(20), "when to bank");
/// let pig = pig.table(ParameterTable::new("player", [LIMIT.field()]));
///
/// let limit = |settings: &Settings<'_>| settings.table("player").get(&LIMIT).into();
/// assert_eq!(run(&pig, "params.player.limit = 25", limit), Ok(25.0));
/// ```
#[derive(Clone, Debug)]
pub struct ParameterTable {
    pub(super) name: Arc<str>,
    /// The fields that every kind has, including the key `kind` itself.
    pub(super) shared: Vec<Field>,
    pub(super) kinds: Vec<TableKind>,
    /// The methods that the table affects; empty to leave that to each field.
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

    /// A table whose other keys depend on its key `kind`. The first kind is the default, and `help`
    /// describes the choice.
    pub fn of_kinds(name: &str, help: &str, kinds: impl IntoIterator<Item = TableKind>) -> Self {
        let kinds: Vec<TableKind> = kinds.into_iter().collect();
        let choice = Field::one_of(KIND, kinds.iter().map(|kind| kind.name.clone()), help);
        Self { kinds, ..Self::new(name, [choice]) }
    }

    /// Removes the default kind, so that a table which the experiment leaves out has no kind.
    #[must_use]
    pub(crate) fn optional(mut self) -> Self {
        self.kind_fields().for_each(|kind| kind.default = None);
        self
    }

    /// The same for one method alone, which then chooses for itself.
    #[must_use]
    pub(crate) fn left_to(mut self, method: Method) -> Self {
        self.kind_fields().for_each(|kind| kind.left_to = Some(method));
        self
    }

    fn kind_fields(&mut self) -> impl Iterator<Item = &mut Field> {
        self.shared.iter_mut().filter(|field| *field.name == *KIND)
    }

    /// Adds a field that every kind has.
    #[must_use]
    pub(crate) fn field(mut self, field: Field) -> Self {
        self.shared.push(field);
        self
    }

    /// The same table under another name.
    pub(crate) fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Says that the table affects only these methods.
    #[must_use]
    pub(crate) fn for_methods(self, methods: &[Method]) -> Self {
        Self { methods: methods.into(), ..self }
    }
}

/// One value of a table's `kind`, with the fields that go with it. Several kinds may have a field
/// of one name and type, each with its own range and default.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// const LIMIT: Parameter<u32> = Parameter::whole("limit", 1..=100, Some(20), "when to bank");
/// let kinds = [TableKind::new("reckless", []), TableKind::new("careful", [LIMIT.field()])];
/// let pig = pig.table(ParameterTable::of_kinds("player", "how to play", kinds));
///
/// let limit = |settings: &Settings<'_>| {
///     let player = settings.table("player");
///     if player.kind::<String>().unwrap() == "careful" { player.get(&LIMIT).into() } else { 100.0 }
/// };
/// assert_eq!(run(&pig, "params.player = 'careful'", limit), Ok(20.0));
/// assert_eq!(run(&pig, "params.player = 'reckless'", limit), Ok(100.0));
/// ```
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

    /// Lets the user add numbers to this kind, under names of their choosing. `more_fields` finds
    /// them in the experiment.
    pub(crate) fn open(self, more_fields: fn(&Written) -> Vec<Field>) -> Self {
        Self { more_fields: Some(more_fields), ..self }
    }
}

/// Every key written in an experiment, in lower case and without the names of its tables. A key
/// whose value is text comes with that text and its place.
pub type Written = [(String, Option<(String, Place)>)];
