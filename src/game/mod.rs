//! What the runner needs to know of a game.
//!
//! A [`Game`] declares its [`Parameter`]s and turns one cell's [`Settings`] into [`Work`]: trials
//! to sample, or an answer to compute. Grids, statistics and reports are the runner's business.

mod answer;
mod catalog;
mod declaration;
mod domain;
mod engines;
mod listing;
mod method;
mod metric;
mod monitor;
mod nature;
mod parameter;
mod replay;
mod settings;
mod value;
mod variant;
mod work;

pub(crate) use answer::MoveValue;
pub use answer::{Answer, Quantity};
pub use catalog::Catalog;
pub(crate) use catalog::FIXED_COLUMNS;
pub use declaration::Declaration;
pub(crate) use domain::Domain;
pub(crate) use engines::Engines;
pub(crate) use listing::{Constants, Listing};
pub use method::Method;
pub use metric::{Better, Metric, Scale};
pub(crate) use metric::{IDENTIFIED_TRIALS, Role};
pub use monitor::{Monitor, Stop};
pub use nature::Nature;
pub(crate) use parameter::Choice;
pub use parameter::Parameter;
pub use replay::Replay;
pub(crate) use settings::Setting;
pub use settings::Settings;
pub(crate) use value::Value;
pub use variant::Variant;
pub use work::{Columns, Computation, Sampler, Work};

use crate::input::Problem;

/// A game that experiments can name.
pub trait Game: Send + Sync {
    /// All that can be said of the game before any parameter has a value.
    fn outline(&self) -> Outline;

    /// Checks that the settings make sense together, and readies the work. It is called for every
    /// cell before anything runs, so it should be quick.
    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem>;

    /// The cells to make instead of this one, if its settings name a file of several.
    fn variants(&self, _settings: &Settings<'_>) -> Result<Option<Vec<Variant>>, Problem> {
        Ok(None)
    }

    /// What kind of game these settings make, for the report's verdict.
    fn nature(&self, _settings: &Settings<'_>) -> Option<Nature> {
        None
    }
}

/// A game's declarations: the one source for validation, `playlab games` and `playlab new`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// The name that experiment files use, in lower case.
    pub name: &'static str,
    /// What the game is, in a sentence.
    pub about: &'static str,
    /// The ways in which it can be studied.
    pub methods: Vec<Method>,
    /// Its parameters, each after any that it depends on.
    pub parameters: Vec<Declaration>,
    /// Its metrics, the most telling first. A cell's [`Work`] says which of them it has.
    pub metrics: Vec<Metric>,
    /// What every report on it should say of its assumptions.
    pub caveat: Option<&'static str>,
    pub(crate) constants: Option<Constants>,
}

impl Outline {
    /// Gathers a game's declarations.
    pub fn new(
        name: &'static str,
        about: &'static str,
        methods: impl Into<Vec<Method>>,
        parameters: impl Into<Vec<Declaration>>,
        metrics: impl Into<Vec<Metric>>,
    ) -> Self {
        Self {
            name,
            about,
            methods: methods.into(),
            parameters: parameters.into(),
            metrics: metrics.into(),
            caveat: None,
            constants: None,
        }
    }

    pub(crate) fn with_constants(self, constants: Constants) -> Self {
        Self { constants: Some(constants), ..self }
    }

    /// Adds a paragraph on the game's assumptions to its reports.
    #[must_use]
    pub fn caveat(self, caveat: &'static str) -> Self {
        Self { caveat: Some(caveat), ..self }
    }
}
