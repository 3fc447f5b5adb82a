//! What the runner needs to know of a game.
//!
//! A [`Game`] gives its [`Definition`], and turns one cell's [`Settings`] into [`Work`]: trials to
//! sample, or an answer to compute. Grids, statistics and reports are the runner's business.

mod answer;
mod catalog;
mod constants;
mod definition;
mod diagnosis;
mod field;
mod findings;
mod guest;
mod metric;
mod parameter;
mod repeats;
mod replay;
mod settings;
mod work;

pub use answer::{Answer, Quantity};
pub(crate) use answer::{MoveValue, Reading, StrategyRow};
pub use catalog::{Catalog, Loader};
pub(crate) use catalog::{FIXED_COLUMNS, Listed, Listing};
pub(crate) use constants::formula_constants;
pub(crate) use definition::Written;
pub use definition::{Definition, Method, ParameterTable, Seats, TableKind};
pub(crate) use diagnosis::{
    Course, Diagnosis, Examiner, Example, Fault, FaultKind, OptionRecord, Remedy, Rung,
};
pub use field::Field;
pub(crate) use field::{Domain, Value};
pub(crate) use findings::Observed;
pub use findings::{Findings, FindingsTable, Nature, Observation, Study};
pub(crate) use guest::{Guest, Question, check_seat};
pub use metric::{Better, Metric, Role, Scale};
pub(crate) use parameter::Choice;
pub use parameter::Parameter;
pub use repeats::Repeats;
pub(crate) use replay::MAX_SCENES;
pub use replay::{Board, Piece, Replay, Scene, Shape, Step, Tone};
pub(crate) use settings::Setting;
pub use settings::{Settings, Variant};
pub use work::{Columns, Computation, Monitor, Sampler, Stop, Work};

use crate::input::Problem;

/// A game that experiments can name.
pub trait Game: Send + Sync {
    /// All that can be said of the game before any parameter has a value.
    fn definition(&self) -> Definition;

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
