//! How a game seats the players of a tournament.

use std::sync::Arc;

use super::Value;

/// The flag that is set in a match whose two entrants face a field: the other entrants, in the seats that
/// are left.
pub const FIELD: &str = "match_field";

/// The table of one entrant in the field, counted from 0.
pub fn field_table(number: usize) -> String {
    format!("{FIELD}_{}", number + 1)
}

/// How a game's players are seated in a tournament. A match's result is the metric in the role of
/// [`Points`](super::Role::Points).
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Share, "north's points").in_role(Role::Points);
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// let kinds = ["bold", "timid"].map(|kind| TableKind::new(kind, []));
/// let player = |seat| ParameterTable::of_kinds(seat, "how to play", kinds.clone());
/// let pig = pig.table(player("north")).table(player("south"));
///
/// let tournament = "tournament.players = ['bold', 'timid']";
/// assert!(run(&pig, tournament, |_| 0.5).unwrap_err().contains("no such seats"));
/// assert_eq!(run(&pig.seats(Seats::new(["north", "south"])), tournament, |_| 0.5), Ok(0.5));
/// ```
#[derive(Clone, Debug)]
pub struct Seats {
    pub(crate) tables: Vec<Arc<str>>,
    /// The parameters that every match sets, with their defaults.
    pub(crate) terms: Vec<(Arc<str>, Value)>,
    /// Further keys that `[tournament]` takes. Each is paired with the term whose default it
    /// replaces.
    pub(crate) alternatives: Vec<(Arc<str>, Arc<str>)>,
    /// Whether a game may have more seats than the two entrants of a match, and so room for a field.
    pub(crate) has_room: bool,
}

impl Seats {
    /// The names of the tables that hold the players, in order of play.
    pub fn new(tables: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        Self {
            tables: tables.into_iter().map(Into::into).collect(),
            terms: Vec::new(),
            alternatives: Vec::new(),
            has_room: false,
        }
    }

    /// Sets a flag in every match, unless the file says otherwise.
    #[must_use]
    pub(crate) fn with_flag(mut self, name: &str, flag: bool) -> Self {
        self.terms.push((name.into(), Value::Flag(flag)));
        self
    }

    pub(crate) fn with_alternative(mut self, name: &str, term: &str) -> Self {
        self.alternatives.push((name.into(), term.into()));
        self
    }

    /// The keys that `[tournament]` takes for this game.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.terms
            .iter()
            .map(|(key, _)| &**key)
            .chain(self.alternatives.iter().map(|(key, _)| &**key))
    }

    /// Sets a whole number in every match, unless the file says otherwise.
    #[must_use]
    pub(crate) fn with_whole(mut self, name: &str, whole: i64) -> Self {
        self.terms.push((name.into(), Value::Whole(whole)));
        self
    }
}
