//! One cell's parameter values, as its game sees them.

use std::any::Any;
use std::str::FromStr;
use std::sync::Arc;

use super::parameter_table::KIND;
use super::{Listed, Parameter, Stat, Trainee, Value};
use crate::input::{Files, Place, Problem, Source};

/// A parameter's value, with the place where it was written. A default has no place.
#[derive(Clone, Debug)]
pub struct Setting {
    pub value: Value,
    pub place: Option<Place>,
}

/// The values of one cell's parameters, each already within its declared range.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// const LIMIT: Parameter<u32> = Parameter::whole("limit", 1..=100, None, "when to bank");
/// let pig = pig.fields([LIMIT.field()]);
///
/// // The parameter has no default, so it may have no value.
/// let limit = |settings: &Settings<'_>| settings.optional(&LIMIT).unwrap_or(0).into();
/// assert_eq!(run(&pig, "params.limit = 20", limit), Ok(20.0));
/// assert_eq!(run(&pig, "", limit), Ok(0.0));
/// ```
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub(super) game: &'a str,
    pub(super) parameters: &'a [Listed],
    /// One for each of `parameters`; `None` where a parameter has no value or does not apply.
    pub(super) values: &'a [Option<Setting>],
    pub(crate) files: &'a Files,
    /// Trained players for similar rules, from which the cell's own are to start.
    pub(crate) origins: &'a [Arc<dyn Trainee>],
    /// The table in which names are looked up.
    pub(super) table: Option<&'a str>,
}

impl<'a> Settings<'a> {
    /// The settings within a [`ParameterTable`](super::ParameterTable).
    #[must_use]
    pub fn table(&self, name: &'a str) -> Self {
        Self { table: Some(name), ..*self }
    }

    /// The settings outside any table.
    #[must_use]
    pub(crate) fn top(&self) -> Self {
        Self { table: None, ..*self }
    }

    /// This table's `kind`, parsed as the game's own enum of kinds or as a `String`.
    pub fn kind<K: FromStr>(&self) -> Result<K, Problem> {
        let kind = self.text(KIND).unwrap_or_default();
        kind.parse().map_err(|_| {
            let fault = format!("{} declares the kind `{kind}`, and does not handle it", self.game);
            self.blame_kind(
                Problem::new(fault).help("this is a fault in the game's code; choose another kind"),
            )
        })
    }

    /// The value of a parameter that has a default and applies to this cell.
    ///
    /// # Panics
    /// If it has no value; use [`Self::optional`] for such a parameter.
    pub fn get<T>(&self, parameter: &Parameter<T>) -> T {
        self.optional(parameter)
            .unwrap_or_else(|| panic!("`{}` has no value in this cell", parameter.name()))
    }

    /// The value of a parameter, if it has one in this cell.
    pub fn optional<T>(&self, parameter: &Parameter<T>) -> Option<T> {
        (parameter.read)(self.value(parameter.name())?)
    }

    /// The value of a [`Field`](super::Field) that is true or false.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.value(name)?.flag()
    }

    /// The value of a field that is a whole number.
    pub fn whole(&self, name: &str) -> Option<i64> {
        self.value(name)?.whole()
    }

    /// The value of a field that is any number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.value(name)?.number()
    }

    /// The value of a field that is text, or a choice.
    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.value(name)?.text()
    }

    /// Where a field's value was written, unless it is the default.
    pub(crate) fn place(&self, name: &str) -> Option<&'a Place> {
        self.values[self.position(name)?].as_ref()?.place.as_ref()
    }

    /// Whether the user wrote a value, as opposed to leaving the default.
    pub(crate) fn is_written<T>(&self, parameter: &Parameter<T>) -> bool {
        self.place(parameter.name()).is_some()
    }

    /// Points `problem` at the line that set `parameter`. If the problem already has another place,
    /// that line is named in its help.
    pub fn blame<T>(&self, parameter: &Parameter<T>, problem: Problem) -> Problem {
        self.blame_field(parameter.name(), problem)
    }

    /// Points `problem` at the line that set this table's `kind`, unless it already has a place.
    pub(crate) fn blame_kind(&self, problem: Problem) -> Problem {
        self.place(KIND).into_iter().fold(problem, Problem::at)
    }

    /// [`Self::blame`] for a [`Field`](super::Field), by name.
    pub fn blame_field(&self, name: &str, problem: Problem) -> Problem {
        let (Some(index), Some(place)) = (self.position(name), self.place(name)) else {
            return problem;
        };
        match problem.place() {
            Some(other) if other.to_string() != place.to_string() => {
                problem.help(format!("`{}` is set at {place}", self.parameters[index].path))
            }
            _ => problem.at(place),
        }
    }

    /// The text of a file, named relative to the experiment. Its hash goes into the manifest.
    pub fn read(&self, name: &str) -> Result<Arc<Source>, Problem> {
        self.files.read(name, Source::read)
    }

    /// Builds a value once, and shares it among all the cells that ask for the same type and `key`.
    pub fn once<T: Any + Send + Sync>(
        &self,
        key: &str,
        build: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<Arc<T>, Problem> {
        self.files.once(key, build)
    }

    /// The game's name, which for a game from a file is its path.
    pub(crate) fn game(&self) -> &'a str {
        self.game
    }

    pub(crate) fn value(&self, name: &str) -> Option<&'a Value> {
        Some(&self.values[self.position(name)?].as_ref()?.value)
    }

    /// Whether the experiment sets anything in this table.
    pub(crate) fn is_set(&self) -> bool {
        let mut settings = self.parameters.iter().zip(self.values);
        settings.any(|(listed, setting)| {
            listed.table.as_deref() == self.table
                && setting.as_ref().is_some_and(|setting| setting.place.is_some())
        })
    }

    /// The same, for a cell whose trained players are to start from these.
    pub(crate) fn starting_from(self, origins: &'a [Arc<dyn Trainee>]) -> Self {
        Self { origins, ..self }
    }

    /// Whether the game has this table.
    pub(crate) fn exists(&self) -> bool {
        self.parameters.iter().any(|listed| listed.table.as_deref() == self.table)
    }

    /// The stats of a card list that the experiment sets, each with its value and its place.
    pub(crate) fn stats(&self, list: &str) -> Vec<(&'a Stat, &'a Value, &'a Place)> {
        let set = |(listed, setting): (&'a Listed, &'a Option<Setting>)| {
            let stat = listed.field.stat.as_deref().filter(|stat| *stat.list == *list)?;
            let Setting { value, place } = setting.as_ref()?;
            Some((stat, value, place.as_ref()?))
        };
        self.parameters.iter().zip(self.values).filter_map(set).collect()
    }

    fn position(&self, name: &str) -> Option<usize> {
        let mut parameters = self.parameters.iter();
        parameters
            .position(|listed| *listed.field.name == *name && listed.table.as_deref() == self.table)
    }
}
