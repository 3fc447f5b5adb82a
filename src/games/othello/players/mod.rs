//! Othello's own players: the study's four levels, a strong one, and outside engines.

mod engine;
mod finisher;
mod gtp;
mod strong;

use std::sync::Arc;

use self::finisher::{Finish, Finisher};
use self::gtp::Gtp;
use self::strong::Strong;
use super::rules::Reversi;
use super::theory::MAX_PERFECT_EMPTIES;
use super::weights::{USUAL_POINTS, Weights};
use crate::duel::players::{self, Player, Recruited, Roster, Search, SeatSettings};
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
const SEARCHERS: &[&str] = &["search", "level0", "level1", "level2", "level3"];
/// Those, and `strong`.
const THINKERS: &[&str] = &["strong", "search", "level0", "level1", "level2", "level3"];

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

const WEIGHTS: [Parameter<f64>; 4] = [
    weight("corner", 0, "points for a corner"),
    weight(
        "edge",
        1,
        "points for an edge with its middle four or six squares held and the rest empty",
    ),
    weight("mobility", 2, "points for a legal move"),
    weight("stable", 3, "points for a disc on the rim that can never be turned"),
];

const fn weight(name: &'static str, index: usize, help: &'static str) -> Parameter<f64> {
    Parameter::number(name, -1000.0..=1000.0, USUAL_POINTS[index], help).for_kinds(SEARCHERS)
}

pub const ROSTER: Roster = Roster {
    kinds: &KINDS,
    own: || {
        let search = [
            DEPTH.declare(),
            players::PRUNING.for_kinds(SEARCHERS).declare(),
            ENDGAME.declare(),
            EMPTIES.declare(),
        ];
        [&search[..], &WEIGHTS.map(|weight| weight.declare()), &gtp::parameters()].concat()
    },
};

pub fn recruit(game: &Arc<Knowledge<Reversi>>, seat: &SeatSettings<'_>) -> Recruited<Reversi> {
    match &*seat.kind() {
        "gtp" => Ok(Box::new(Gtp::read(game, seat)?)),
        "perfect" => {
            check_within_reach(&game.rules, seat.cell)?;
            players::usual(game, seat)
        }
        "strong" => Ok(with_endgame(Box::new(Strong { depth: seat.get(DEPTH) }), seat)),
        kind if SEARCHERS.contains(&kind) => {
            let weights = Weights::new(WEIGHTS.map(|weight| seat.get(weight)));
            let search = Search::new(Arc::clone(game), seat.get(DEPTH), seat.get(players::PRUNING))
                .judging_by(move |_, &board| weights.estimate(board));
            Ok(with_endgame(Box::new(search), seat))
        }
        _ => players::usual(game, seat),
    }
}

fn with_endgame(
    middle: Box<dyn Player<Reversi>>,
    seat: &SeatSettings<'_>,
) -> Box<dyn Player<Reversi>> {
    match seat.get(ENDGAME) {
        Finish::None => middle,
        finish => Box::new(Finisher { middle, finish, empties: seat.get(EMPTIES) }),
    }
}

/// Whether the opening leaves few enough empty squares for a perfect player.
fn check_within_reach(rules: &Reversi, settings: &Settings<'_>) -> Result<(), Problem> {
    let most = MAX_PERFECT_EMPTIES as usize + settings.get(&OPENING_PLIES);
    if rules.start().empties() as usize <= most {
        return Ok(());
    }
    let fault =
        format!("`perfect` cannot play Othello with more than {MAX_PERFECT_EMPTIES} empty squares");
    let cure = "start from a later `position`, raise `opening_plies`, or use `strong`, \
        which ends perfectly";
    Err(Problem::new(fault).help(cure))
}
