//! The parameters that every tabletop game has, beside those of its own rules.

use std::sync::Arc;

use crate::game::Method::{self, Diagnose, Simulate};
use crate::game::{Parameter, Regimen};

/// The default of `total_playouts`.
pub const USUAL_PLAYOUTS: u64 = 2_000_000;

pub const EVERYONE: &str = "everyone";
/// The two entrants of a tournament's match.
pub const ENTRANTS: [&str; 2] = ["match_first", "match_second"];
/// The methods that seat the experiment's own players.
pub const PLAYED: &[Method] = &[Simulate, Method::Exact, Diagnose];

pub const MAX_TURNS: Parameter<u32> = Parameter::whole(
    "max_turns",
    1..=1_000_000_000,
    Some(10_000),
    "a game that passes this many turns is unfinished",
)
.for_methods(&[Simulate, Diagnose]);
pub const BUDGET: Parameter<usize> = Parameter::whole(
    "budget",
    1..=1_000_000_000,
    Some(10_000_000),
    "the positions that may be held in memory before a game is called unsolved",
);
pub const MAX_EXPLOITABILITY: Parameter<f64> = Parameter::number(
    "max_exploitability",
    1e-12..=1e9,
    1e-4,
    "how near to an equilibrium a game with secrets is solved",
);
pub const TOTAL_PLAYOUTS: Parameter<u64> = Parameter::whole(
    "total_playouts",
    1000..=1_000_000_000_000,
    Some(USUAL_PLAYOUTS as i64),
    "all the work of a diagnosis; the default takes up to about six minutes of one core",
)
.for_methods(&[Diagnose]);
pub const WATCHED_OPTION: Parameter<Arc<str>> =
    Parameter::text("watched_option", "pass", "an option, as replays write it, for `option_taken`")
        .for_methods(&[Simulate]);
pub const PLAYOUTS: Parameter<u32> = Parameter::whole(
    "playouts",
    1..=1_000_000,
    Some(200),
    "the games that it imagines before each move",
)
.counting("playout");
pub const MASTER_PLAYOUTS: Parameter<u32> = Parameter::whole(
    PLAYOUTS.name(),
    1..=1_000_000,
    None,
    "the games that it imagines before each move, in place of a fixed effort for the whole game",
)
.counting("playout");
pub const PRACTICE: Parameter<f64> = Parameter::number(
    "practice",
    Regimen::PRACTICES,
    Regimen::USUAL.practice,
    "how long it trains, where 1 is the usual",
);
/// The keys that name one of the author's strategies.
pub const TEACHER: &str = "teacher";
pub const ROLLOUT: &str = "rollout";
pub const ERROR: &str = "error";

pub fn seat_table(seat: usize) -> String {
    format!("seat_{}", seat + 1)
}
