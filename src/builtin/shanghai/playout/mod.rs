//! The method `simulate`: deal, let the policy play to the end, and measure.

mod game;
mod host;
mod sampler;

use std::sync::Arc;

#[cfg(test)]
pub use self::game::Detail;
pub use self::sampler::METRICS;
use super::board::{Board, Slot};
use super::dealer::Dealer;
use super::policy::{PLAYED, POLICY, Policy, formula_of};
use crate::game::{Field, Parameter, Settings};
use crate::input::Problem;

const RESHUFFLES: Parameter<usize> = Parameter::whole(
    "reshuffles",
    0..=1000,
    Some(0),
    "how often a stuck player may shuffle the remaining tiles",
)
.counting("reshuffle")
.for_methods(PLAYED);
const TRACK_CENTRE: Parameter<bool> =
    Parameter::flag("track_centre", false, "measure the move at which each centre slot goes")
        .also_spelt("track_center")
        .for_methods(PLAYED);
const TRACK_TOP: Parameter<bool> =
    Parameter::flag("track_top", false, "measure how the tiles under the last slot match")
        .for_methods(PLAYED);

const TRACK_BLUNDER: Parameter<bool> =
    Parameter::flag("track_blunder", false, "find the move that lost the game, with the solver")
        .for_methods(PLAYED);

pub fn parameters() -> Vec<Field> {
    vec![RESHUFFLES.field(), TRACK_CENTRE.field(), TRACK_TOP.field(), TRACK_BLUNDER.field()]
}

pub struct Playout {
    pub board: Arc<Board>,
    pub dealer: Dealer,
    pub policy: Policy,
    /// The policy's formula, if it has one.
    pub score: Option<Arc<str>>,
    pub reshuffles: usize,
    /// The slots under the last, if their matches are measured.
    pub under_top: Option<Vec<Slot>>,
    /// The centre slots, if their moves are measured.
    pub tracked: Vec<Slot>,
    pub tracks_blunder: bool,
}

impl Playout {
    pub fn read(
        settings: &Settings<'_>,
        board: Arc<Board>,
        dealer: Dealer,
    ) -> Result<Self, Problem> {
        let track = settings.get(&TRACK_CENTRE);
        let tracked = board.slots().filter(|&slot| track && board.site(slot).centre).collect();
        let under = board.sites[board.tiles() - 1].below();
        let under_top = settings.get(&TRACK_TOP).then(|| under.collect());
        let (reshuffles, tracks_blunder) =
            (settings.get(&RESHUFFLES), settings.get(&TRACK_BLUNDER));
        if tracks_blunder && reshuffles > 0 {
            let problem =
                Problem::new("no one move loses a game in which the tiles may be shuffled again");
            return Err(settings
                .blame(&TRACK_BLUNDER, problem.help("leave out `track_blunder` or `reshuffles`")));
        }
        Ok(Self {
            policy: Policy::read(&settings.table(POLICY), &board)?,
            score: formula_of(&settings.table(POLICY)),
            board,
            dealer,
            reshuffles,
            under_top,
            tracked,
            tracks_blunder,
        })
    }
}
