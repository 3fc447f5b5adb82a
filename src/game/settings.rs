//! One cell's parameter values, as its game sees them.

use std::any::Any;
use std::sync::Arc;

use super::{Engines, Listing, Parameter, Value};
use crate::formula::Formula;
use crate::input::{Files, Place, Problem, Source};

/// A parameter's value, and where it was written unless it is the default.
#[derive(Clone, Debug)]
pub struct Setting {
    pub value: Value,
    pub place: Option<Place>,
}

/// The values of one cell's parameters, each already within its declared range.
pub struct Settings<'a> {
    pub(crate) listing: &'a Listing,
    /// In the order of the game's outline; `None` where a parameter has no value or does not apply.
    pub(crate) settings: &'a [Option<Setting>],
    pub(crate) files: &'a Files,
    pub(crate) engines: &'a Engines,
}

impl Settings<'_> {
    /// The value of a parameter that has a default and applies to this cell.
    ///
    /// # Panics
    /// If it has no value; use [`Self::optional`] for such a parameter.
    pub fn get<T>(&self, parameter: &Parameter<T>) -> T {
        let path = || parameter.declaration.path();
        self.optional(parameter).unwrap_or_else(|| panic!("`{}` has no value in this cell", path()))
    }

    /// The value of a parameter, if it has one in this cell.
    pub fn optional<T>(&self, parameter: &Parameter<T>) -> Option<T> {
        (parameter.read)(&self.setting(parameter)?.value)
    }

    /// Whether the user wrote a value, as opposed to leaving the default.
    pub fn is_written<T>(&self, parameter: &Parameter<T>) -> bool {
        self.place(parameter).is_some()
    }

    /// Points `problem` at the line that set `parameter`, unless it already has a place.
    pub fn blame<T>(&self, parameter: &Parameter<T>, problem: Problem) -> Problem {
        match (self.place(parameter), problem.place()) {
            (Some(place), Some(other)) if other.to_string() != place.to_string() => {
                problem.help(format!("`{}` is set at {place}", parameter.declaration.path()))
            }
            (Some(place), None) => problem.at(place),
            _ => problem,
        }
    }

    /// The text of a file, named relative to the experiment. Its hash goes into the manifest.
    pub fn read(&self, name: &str) -> Result<Arc<Source>, Problem> {
        self.files.read(name, Source::read)
    }

    pub(crate) fn read_legacy(&self, name: &str) -> Result<Arc<Source>, Problem> {
        self.files.read(name, Source::read_legacy)
    }

    /// A parameter's text as a formula, whose mistakes are shown at their column.
    pub(crate) fn formula<T>(&self, parameter: &Parameter<T>) -> Option<Result<Formula, Problem>> {
        Some(Formula::parse(self.setting(parameter)?.value.text()?, self.place(parameter)?))
    }

    /// The value of a constant that the user has set beside a formula.
    pub(crate) fn constant<T>(&self, formula: &Parameter<T>, name: &str) -> Option<f64> {
        let index = self.listing.position(&format!("{}.{name}", formula.declaration.table?))?;
        self.settings[index].as_ref()?.value.number()
    }

    /// Builds a value once for all the cells that ask for its type with the same `key`.
    pub fn once<T: Any + Send + Sync>(
        &self,
        key: &str,
        build: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<Arc<T>, Problem> {
        self.files.once(key, build)
    }

    /// The words of the command that an engine's name stands for, unless engines are left out.
    pub(crate) fn engine(&self, name: &str) -> Result<Option<Vec<String>>, Problem> {
        self.engines.command(name)
    }

    fn place<T>(&self, parameter: &Parameter<T>) -> Option<&Place> {
        self.setting(parameter)?.place.as_ref()
    }

    fn setting<T>(&self, parameter: &Parameter<T>) -> Option<&Setting> {
        let wanted = (parameter.declaration.table, parameter.declaration.name);
        let mut declared = self.listing.outline.parameters.iter();
        let index = declared.position(|declared| (declared.table, declared.name) == wanted)?;
        self.settings[index].as_ref()
    }
}
