//! Othello's own players: the study's four levels, a strong one, and outside engines.

mod engine;
mod finisher;
mod gtp;
pub mod strong;
mod weights;

use std::sync::Arc;

use self::finisher::{Finish, Finisher};
use self::gtp::Gtp;
use self::strong::Strong;
pub use self::weights::Weights;
use super::rules::Reversi;
use super::solve::MAX_PERFECT_EMPTIES;
use crate::duel::players::{self, Player, Recruited, Roster, SEATS, Search};
use crate::duel::solve::Knowledge;
use crate::duel::{OPENING_PLIES, Rules};
use crate::game::{Parameter, Settings};
use crate::input::Problem;

const KINDS: [&str; 11] = [
    "random",
    "first_legal",
    "perfect",
    "mcts",
    "gtp",
    "strong",
    "search",
    "level0",
    "level1",
    "level2",
    "level3",
];
/// `search` and its presets.
const SEARCHERS: &[&str] = KINDS.split_at(6).1;
/// Those, and `strong`.
const THINKERS: &[&str] = KINDS.split_at(5).1;

const DEPTH: Parameter<u32> = players::DEPTH.for_kinds(THINKERS).with_presets(&[
    ("level0", 1),
    ("level1", 2),
    ("level2", 3),
    ("level3", 3),
    ("strong", 6),
]);
const ENDGAME: Parameter<Finish> =
    Parameter::choice("endgame", "how the last moves are read to the end")
        .for_kinds(THINKERS)
        .with_presets(&[("level3", Finish::WinRatio as i64), ("strong", Finish::Exact as i64)]);
const EMPTIES: Parameter<u32> = Parameter::whole(
    "empties",
    1..=MAX_PERFECT_EMPTIES as i64,
    Some(10),
    "the empty squares at which the endgame begins",
)
.for_kinds(THINKERS)
.with_presets(&[("strong", 14)]);

pub const ROSTER: Roster = Roster {
    kinds: &KINDS,
    own: || {
        let search = [
            DEPTH.declare(),
            players::PRUNING.for_kinds(SEARCHERS).declare(),
            ENDGAME.declare(),
            EMPTIES.declare(),
        ];
        [&search[..], &weights::PARAMETERS.map(|weight| weight.declare()), &gtp::parameters()]
            .concat()
    },
};

pub fn recruit(
    game: &Arc<Knowledge<Reversi>>,
    kind: &str,
    seat: usize,
    settings: &Settings<'_>,
) -> Recruited<Reversi> {
    let table = SEATS[seat];
    let middle: Box<dyn Player<Reversi>> = match kind {
        "gtp" => return Ok(Box::new(Gtp::read(game, table, settings)?)),
        "perfect"
            if game.rules.start().empties() as usize
                > MAX_PERFECT_EMPTIES as usize + settings.get(&OPENING_PLIES) =>
        {
            let problem = Problem::new(format!(
                "`perfect` cannot play Othello with more than {MAX_PERFECT_EMPTIES} empty squares"
            ));
            return Err(problem.help("start from a later `position`, raise `opening_plies`, or use `strong`, which ends perfectly"));
        }
        "strong" => Box::new(Strong { depth: settings.get(&DEPTH.within(table)) }),
        _ if SEARCHERS.contains(&kind) => {
            let weights = Weights::read(table, settings);
            let search = Search::new(
                Arc::clone(game),
                settings.get(&DEPTH.within(table)),
                settings.get(&players::PRUNING.within(table)),
            );
            Box::new(search.judging_by(move |_, &board| weights.estimate(board)))
        }
        _ => return players::usual(game, kind, seat, settings),
    };
    Ok(match settings.get(&ENDGAME.within(table)) {
        Finish::None => middle,
        finish => {
            Box::new(Finisher { middle, finish, empties: settings.get(&EMPTIES.within(table)) })
        }
    })
}
