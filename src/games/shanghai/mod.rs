//! Shanghai, or Mahjong solitaire: clear a stack of tiles by taking free ones in matching pairs.

mod board;
mod deal;
mod dealer;
mod deals_file;
mod hold;
pub mod layout;
mod playout;
mod policy;
#[cfg(test)]
mod reference;
mod replay;
mod scan;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::board::Board;
use self::dealer::Dealer;
use self::layout::Layout;
use self::playout::Playout;
use crate::game::{Game, Method, Nature, Outline, Parameter, Settings, Work};
use crate::input::Problem;

/// A tile's face, numbered from 0.
type Kind = u8;

/// A place for a tile, numbered from 0 in ascending order of (layer, y, x).
type Slot = u16;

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
        ];
        Outline::new(
            "shanghai",
            "Mahjong solitaire: clear a stack of tiles by taking free ones in matching pairs.",
            [Method::Simulate],
            parameters.concat(),
            playout::METRICS,
        )
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature { two_players: false, open: false, no_chance: false, bounded: true })
    }

    fn prepare(&self, _: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let name = settings.get(&LAYOUT);
        let build = || Ok(Board::new(Layout::load(&name, settings)?));
        let board =
            settings.once(&name, build).map_err(|problem| settings.blame(&LAYOUT, problem))?;
        let dealer = Dealer::read(settings, &board)?;
        Ok(Work::Sample(Box::new(Playout::read(settings, board, dealer)?)))
    }
}
