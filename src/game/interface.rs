//! The trait that every game implements.

use super::{Definition, Method, Nature, Regimen, Settings, Variant, Work};
use crate::input::Problem;

/// A game that experiments can name.
///
/// ```
/// use playlab::game::*;
/// use playlab::{Experiment, Overrides, Problem, Results};
///
/// const SIDES: Parameter<u32> = Parameter::whole("sides", 2..=20, Some(6), "faces of the die");
/// const ROLL: Metric = Metric::new("roll", Scale::Whole, "the number rolled");
///
/// struct Die;
///
/// impl Game for Die {
///     fn definition(&self) -> Definition {
///         Definition::new("die", "One roll.", [Method::Exact], [ROLL]).fields([SIDES.field()])
///     }
///
///     fn prepare(&self, _: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
///         Ok(Work::Compute(Box::new(MeanRoll { sides: settings.get(&SIDES) })))
///     }
/// }
///
/// struct MeanRoll {
///     sides: u32,
/// }
///
/// impl Computation for MeanRoll {
///     fn metrics(&self) -> Vec<Metric> {
///         vec![ROLL]
///     }
///
///     fn compute(&self, _: Monitor<'_>) -> Result<Answer, Stop> {
///         Ok(Answer::new([Quantity::ratio(self.sides + 1, 2)]))
///     }
/// }
///
/// let (text, catalog) = ("game = 'die'\nmethod = 'exact'", Catalog::default().with(Die));
/// let mut experiment = Experiment::parse(text, "e.toml".as_ref(), &catalog, &Overrides::default())?;
/// assert_eq!(Results::compute(&mut experiment)?.estimate(0, "roll").unwrap().value, 3.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A game must implement both `definition` and `prepare`:
///
/// ```compile_fail,E0046
/// use playlab::Problem;
/// use playlab::game::{Game, Method, Settings, Work};
///
/// struct Nameless;
///
/// impl Game for Nameless {
///     fn prepare(&self, _: Method, _: &Settings<'_>) -> Result<Work, Problem> {
///         Err(Problem::new("nothing to play"))
///     }
/// }
/// ```
pub trait Game: Send + Sync {
    /// The game's name, methods, parameters and metrics.
    fn definition(&self) -> Definition;

    /// Checks that the settings make sense together, and returns the cell's work. This is called
    /// for every cell before anything runs, so it should be quick.
    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem>;

    /// The cells that replace this one, if its settings name a file of several setups. Other crates
    /// cannot name [`Variant`], so only the built-in games override this.
    #[doc(hidden)]
    fn variants(&self, _settings: &Settings<'_>) -> Result<Option<Vec<Variant>>, Problem> {
        Ok(None)
    }

    /// A simulated cell's game with hints from a player of this `regimen`, if the game has such
    /// players. If it `fills_seats`, that player is also every opponent. Other crates cannot name
    /// [`Regimen`], so only scripts override this.
    #[doc(hidden)]
    fn coached(
        &self,
        _settings: &Settings<'_>,
        _regimen: &Regimen,
        _fills_seats: bool,
    ) -> Result<Option<Work>, Problem> {
        Ok(None)
    }

    /// What kind of game these settings make, for the report's verdict.
    fn nature(&self, _settings: &Settings<'_>) -> Option<Nature> {
        None
    }
}
