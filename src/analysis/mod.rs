//! From the outcomes of cells to findings that involve several: comparisons, claims and ratings.

mod best;
mod by_key;
mod claim;
mod comparison;
mod matchups;
mod results;
mod standings;
mod studies;
mod team;

pub use self::best::Contender;
pub use self::by_key::key_order;
pub use self::claim::ClaimVerdict;
pub use self::comparison::{Comparison, Sign};
pub use self::results::{Contest, Judged, Results};
pub use self::standings::Standings;
pub use self::team::recognise_team;
use crate::error::Error;
use crate::experiment::Experiment;
use crate::run::{self, Outcome, PlayerCache, Runner};

impl<'a> Results<'a> {
    /// Runs every cell on rayon's current pool, and writes nothing. A cell under `[tune]` is
    /// given its winning values first, and players that learn are trained.
    pub fn compute(experiment: &'a mut Experiment) -> Result<Self, Error> {
        run::settle(experiment, None, &PlayerCache::default(), &()).map_err(Error)?;
        Ok(Self::new(experiment, Runner::new(experiment, None, &()).run().map_err(Error)?))
    }

    pub(crate) fn new(experiment: &'a Experiment, outcomes: Vec<Outcome>) -> Self {
        let comparisons = comparison::compare(&experiment.cells, &outcomes);
        let verdicts = experiment
            .claims
            .iter()
            .map(|claim| {
                ClaimVerdict::of(claim, &experiment.cells[claim.cell], &outcomes[claim.cell])
            })
            .collect();
        let standings = standings::standings(experiment, &outcomes);
        let results = Self {
            experiment,
            outcomes,
            comparisons,
            verdicts,
            standings,
            judged: Vec::new(),
            contests: Vec::new(),
        };
        Self { judged: studies::judge(&results), contests: results.hold_contests(), ..results }
    }
}
