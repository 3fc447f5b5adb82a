//! Best play, for one player, for a team, or for two rivals whose scores have a constant sum.

mod advice;
mod minimax;
mod regret;
mod rule;
mod sample;
mod sequences;
mod solver;
mod stakes;
mod team;

pub use self::advice::advise;
pub use self::sample::{has_rivals, rehearse};
pub use self::solver::{Solution, Solver};
pub use super::recall::{MAX_SOLVED_PLAYERS, Memory};
