//! What commands share, the games' own among them: arguments, messages and progress.

pub mod inputs;
pub mod output;
pub mod person;
pub mod progress;

use self::output::say;
use self::progress::Bar;
use crate::experiment::Experiment;
use crate::run::settle;

/// Gives a cell under `[tune]` the values that a run would give it.
pub fn tune_first(experiment: &mut Experiment, cell: u64) -> anyhow::Result<()> {
    if experiment.tune.as_ref().is_some_and(|tune| tune.cell as u64 == cell) {
        say(
            "note: this cell is tuned first; to skip that, paste the report's values into the file",
        );
        let bar = Bar::new(experiment);
        settle(experiment, None, &bar)?;
    }
    Ok(())
}
