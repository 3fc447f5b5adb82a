//! What two-player games share: players, solvers, counting and a diagnosis.
//!
//! A game states its [`Rules`]. Its [`Game`](crate::game::Game) then hands its parameters to
//! [`outline`] and its rules to [`prepare`], and has every method and player.
//! `examples/kayles.rs` is a whole one.

mod budget;
mod count;
mod diagnose;
mod diagram;
mod exact;
mod lineup;
mod picture;
mod play;
pub(crate) mod players;
pub(crate) mod replay;
mod rules;
mod simulate;
pub(crate) mod solve;
mod terms;
#[cfg(test)]
pub(crate) mod testing;

use std::sync::Arc;

pub(crate) use self::budget::BUDGET;
use self::count::Count;
use self::diagnose::Diagnosis;
pub(crate) use self::diagram::square_name;
pub use self::diagram::{Diagram, Mark};
use self::exact::Exact;
use self::lineup::Lineup;
use self::players::{Recruit, Roster};
pub(crate) use self::rules::{Leaves, Playout, legal};
pub use self::rules::{Rules, Value};
use self::simulate::Simulation;
use self::solve::{Knowledge, Solve};
pub(crate) use self::terms::{OPENING_PLIES, SEATS};
use crate::game::{Declaration, Method, Metric, Outline, Settings, Work};
use crate::input::Problem;

/// The outline of a two-player game whose rules have these `parameters`. The players' and the
/// methods' own parameters are added.
pub fn outline(
    name: &'static str,
    about: &'static str,
    parameters: impl Into<Vec<Declaration>>,
) -> Outline {
    outline_with(name, about, parameters.into(), &Roster::USUAL, solve::METRICS)
}

/// [`outline`] for a game with players of its own, or whose `solve` gives other metrics.
pub(crate) fn outline_with(
    name: &'static str,
    about: &'static str,
    rules: Vec<Declaration>,
    roster: &Roster,
    solved: &[Metric],
) -> Outline {
    let methods = [Method::Simulate, Method::Exact, Method::Solve, Method::Count, Method::Diagnose];
    let parameters = [
        rules,
        terms::parameters(),
        simulate::parameters(),
        vec![BUDGET.declare()],
        count::parameters(),
        diagnose::parameters(),
        roster.parameters(),
    ];
    let metrics = [terms::METRICS, simulate::METRICS, solved, count::METRICS, diagnose::METRICS];
    Outline::new(name, about, methods, parameters.concat(), metrics.concat())
}

/// Readies one cell of a game whose outline came from [`outline`].
///
/// # Errors
/// If the method cannot take the cell's players, as `exact` cannot take `mcts`.
pub fn prepare<R: Rules>(
    rules: R,
    method: Method,
    settings: &Settings<'_>,
) -> Result<Work, Problem> {
    prepare_with(Knowledge::new(rules, None), method, settings, players::usual)
}

/// [`prepare`] for a game with a theory or players of its own.
pub(crate) fn prepare_with<R: Rules>(
    game: Knowledge<R>,
    method: Method,
    settings: &Settings<'_>,
    recruit: Recruit<R>,
) -> Result<Work, Problem> {
    let game = Arc::new(game);
    let lineup = |game| Lineup::read(game, settings, recruit);
    Ok(match method {
        Method::Simulate => Work::Sample(Box::new(Simulation::read(lineup(game)?, settings))),
        Method::Exact => Work::Compute(Box::new(Exact::read(lineup(game)?, settings)?)),
        Method::Solve => Work::Compute(Box::new(Solve::read(game, settings))),
        Method::Count => Work::Compute(Box::new(Count::read(game, settings))),
        Method::Diagnose => Work::Sample(Box::new(Diagnosis::read(game, settings))),
    })
}
