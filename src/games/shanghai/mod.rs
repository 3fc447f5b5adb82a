//! Shanghai, or Mahjong solitaire: clear a stack of tiles by taking free ones in matching pairs.

mod board;
mod by_slot;
mod deal;
mod dealer;
mod deals_file;
mod hold;
mod kinds;
pub mod layout;
mod playout;
mod policy;
#[cfg(test)]
mod reference;
mod replay;
mod reverse;
mod scan;
pub mod sketch;
mod solver;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use self::board::Board;
use self::dealer::Dealer;
use self::playout::Playout;
pub use self::sketch::Facts;
use self::solver::Solving;
use crate::game::{Game, Method, Nature, Outline, Parameter, Settings, Work};
use crate::input::Problem;

const LAYOUT: Parameter<Arc<str>> =
    Parameter::file("layout", &layout::BUILT_IN_NAMES, "how the tiles are stacked");

pub struct Shanghai;

impl Game for Shanghai {
    fn outline(&self) -> Outline {
        let parameters = [
            vec![LAYOUT.declare()],
            dealer::parameters(),
            policy::parameters(),
            playout::parameters(),
            solver::parameters(),
        ];
        Outline::new(
            "shanghai",
            "Mahjong solitaire: clear a stack of tiles by taking free ones in matching pairs.",
            [Method::Simulate, Method::Solve],
            parameters.concat(),
            [&playout::METRICS[..], &solver::METRICS].concat(),
        )
        .with_constants(policy::CONSTANTS)
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature { two_players: false, open: false, no_chance: false, bounded: true })
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let name = settings.get(&LAYOUT);
        let build = || {
            Ok(Board::new(layout::only(
                &name,
                layout::open(&name, |file| settings.read_legacy(file))?,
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
