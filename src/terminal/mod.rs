//! What commands share, the games' own among them: arguments, messages and progress.

pub mod inputs;
pub mod output;
pub mod person;
pub mod progress;

use std::path::Path;
use std::slice;

use self::output::say;
use self::progress::Bar;
use crate::experiment::{Cell, Experiment};
use crate::run::{self, Access, PlayerCache, Trainer};
use crate::store::{open_players, read_players};

/// Gives a cell under `[tune]` the values that a run would give it. Any players that the search
/// trains go in the cache of the output folder `out`.
pub fn tune_first(
    experiment: &mut Experiment,
    cell: u64,
    out: Option<&Path>,
) -> anyhow::Result<()> {
    if experiment.tune.as_ref().is_some_and(|tune| tune.cell as u64 == cell) {
        say(
            "note: this cell is tuned first; to skip that, paste the report's values into the file",
        );
        let out = out.filter(|_| experiment.cells[cell as usize].trains());
        let cache =
            out.map_or(Ok(PlayerCache::default()), |out| open_players(out, Access::Write))?;
        let bar = Bar::new(experiment);
        run::tune(experiment, None, Trainer { cache: &cache, progress: &bar })?;
    }
    Ok(())
}

/// Equips a cell's trained players from the cache of the output folder `out`, or trains them for it.
pub fn train_first(experiment: &Experiment, cell: &Cell, out: &Path) -> anyhow::Result<()> {
    let known = read_players(out);
    if cell
        .trainees()
        .iter()
        .all(|trainee| trainee.training().is_some() || known.recall(&**trainee))
    {
        return Ok(());
    }
    say(&format!("note: a player is trained first, and kept in the cache of {}", out.display()));
    let (cache, bar) = (open_players(out, Access::Write)?, Bar::new(experiment));
    Trainer { cache: &cache, progress: &bar }.train(slice::from_ref(cell))
}

/// Chooses a diagnosed cell's players as a run would. Any training goes in the cache of `out`.
pub fn cast_first(experiment: &Experiment, cell: &Cell, out: &Path) -> anyhow::Result<()> {
    if cell.schedule().is_none() {
        return Ok(());
    }
    let (cache, bar) =
        (open_players(out, Access::Write)?, Bar::of(experiment, run::cast_units(cell)));
    run::cast(cell, Trainer { cache: &cache, progress: &bar })
}
