//! Shanghai, or Mahjong solitaire: clear a stack of tiles by taking free ones in matching pairs.
//!
//! Besides the game, this module exports only what its commands in `cli/shanghai/` need.

mod blockers;
mod blunder;
mod board;
mod deal;
mod dealer;
mod deals_file;
mod fair;
pub mod layout;
mod learned;
mod lockstep;
mod lookup;
mod playout;
mod policy;
#[cfg(test)]
mod reference;
mod replay;
mod reverse;
mod seen;
pub mod sketch;
mod solver;
mod surroundings;
mod tableau;
#[cfg(test)]
mod tests;
mod view;

pub use self::board::Board;
pub use self::dealer::DEAL;
use self::dealer::Dealer;
use self::layout::LAYOUT;
pub use self::learned::{BATCH, Checkpoint, Network, Training, TrainingPlan};
use self::playout::Playout;
use self::solver::Solving;
use crate::game::{Definition, Game, Method, Nature, Settings, Work};
use crate::input::{Problem, Source};

pub struct Shanghai;

impl Game for Shanghai {
    fn definition(&self) -> Definition {
        let about =
            "Mahjong solitaire: clear a stack of tiles by taking free ones in matching pairs.";
        let metrics = [&playout::METRICS[..], &solver::METRICS].concat();
        Definition::new("shanghai", about, [Method::Simulate, Method::Solve], metrics)
            .fields([LAYOUT.field()])
            .fields(dealer::parameters())
            .table(policy::table())
            .fields(playout::parameters())
            .fields(solver::parameters())
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature { two_players: false, open: false, no_chance: false, bounded: true })
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let name = settings.get(&LAYOUT);
        let build = || {
            Ok(Board::new(layout::only(
                &name,
                layout::open(&name, |file| settings.files.read(file, Source::read_lossy))?,
            )?))
        };
        let board =
            settings.once(&name, build).map_err(|problem| settings.blame(&LAYOUT, problem))?;
        let dealer = Dealer::read(settings, &board)?;
        Ok(Work::Sample(match method {
            Method::Solve => Box::new(Solving::read(settings, board, dealer)),
            _ => Box::new(Playout::read(settings, board, dealer)?),
        }))
    }
}
