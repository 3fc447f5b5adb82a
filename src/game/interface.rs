//! The trait that every game implements.

use super::{Definition, Method, Nature, Settings, Variant, Work};
use crate::input::Problem;

/// A game that experiments can name.
pub trait Game: Send + Sync {
    /// All that can be said of the game before any parameter has a value.
    fn definition(&self) -> Definition;

    /// Checks that the settings make sense together, and readies the work. It is called for every
    /// cell before anything runs, so it should be quick.
    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem>;

    /// The cells that replace this one, if its settings name a file of several setups. Other crates
    /// cannot name [`Variant`], so only the built-in games override this.
    #[doc(hidden)]
    fn variants(&self, _settings: &Settings<'_>) -> Result<Option<Vec<Variant>>, Problem> {
        Ok(None)
    }

    /// What kind of game these settings make, for the report's verdict.
    fn nature(&self, _settings: &Settings<'_>) -> Option<Nature> {
        None
    }
}
