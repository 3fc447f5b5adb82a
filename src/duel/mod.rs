//! What two-player games share: players, solvers, counting and a diagnosis.
//!
//! A game states its [`Rules`]. Its [`Game`](crate::game::Game) then hands its parameters to
//! [`definition`] and its rules to [`prepare`], and has every method and player.
//! `examples/kayles.rs` is a whole one.

mod budget;
mod commentary;
mod count;
mod diagnose;
mod diagram;
mod exact;
mod examine;
mod host;
mod lineup;
mod matches;
pub(crate) mod players;
pub(crate) mod replay;
mod rules;
mod simulate;
pub(crate) mod solve;
mod tabletop;
mod terms;
#[cfg(test)]
pub(crate) mod testing;

use std::sync::Arc;

pub(crate) use self::budget::BUDGET;
use self::count::Count;
use self::diagnose::Diagnose;
pub(crate) use self::diagram::square_name;
pub use self::diagram::{Diagram, Mark};
use self::exact::Exact;
use self::lineup::Lineup;
use self::players::MakePlayer;
pub(crate) use self::rules::{Leaves, Playout, legal};
pub use self::rules::{Rules, Value};
use self::simulate::Simulation;
use self::solve::{SharedGame, Solve};
pub(crate) use self::terms::{OPENING_PLIES, SEATS, seats};
use crate::diagnosis;
use crate::game::{Definition, Field, Method, Metric, Settings, TableKind, Work};
use crate::input::Problem;

/// The definition of a two-player game whose rules have these `fields`. The players' and the
/// methods' own are added.
pub fn definition(name: &str, about: &str, fields: impl IntoIterator<Item = Field>) -> Definition {
    definition_with(name, about, fields, players::usual_kinds(), solve::METRICS)
}

/// [`definition`] for a game with kinds of player of its own, or whose `solve` gives other metrics.
pub(crate) fn definition_with(
    name: &str,
    about: &str,
    rules: impl IntoIterator<Item = Field>,
    kinds: Vec<TableKind>,
    solved: &[Metric],
) -> Definition {
    let methods = [Method::Simulate, Method::Exact, Method::Solve, Method::Count, Method::Diagnose];
    let metrics = [terms::METRICS, simulate::METRICS, solved, count::METRICS, diagnose::METRICS];
    let [first, second] = SEATS.map(|seat| players::table(seat, kinds.clone()));
    Definition::new(name, about, methods, metrics.concat())
        .fields(rules)
        .fields(terms::parameters())
        .fields(simulate::parameters())
        .fields([BUDGET.field()])
        .fields(count::parameters())
        .fields(diagnose::parameters())
        .table(first)
        .table(second)
        .seats(terms::seats())
        .judged_by(|study| Some(commentary::add_to(diagnosis::judge(study)?, study)))
        .at_table(SEATS.map(|seat| format!("params.{seat} = 'mcts'\n")).concat())
}

/// Readies one cell of a game whose definition came from [`definition`].
///
/// # Errors
/// If the method cannot take the cell's players, as `exact` cannot take `mcts`.
pub fn prepare<R: Rules>(
    rules: R,
    method: Method,
    settings: &Settings<'_>,
) -> Result<Work, Problem> {
    prepare_with(SharedGame::new(rules, None), method, settings, players::usual)
}

/// [`prepare`] for a game with a theory or players of its own.
pub(crate) fn prepare_with<R: Rules>(
    game: SharedGame<R>,
    method: Method,
    settings: &Settings<'_>,
    make_player: MakePlayer<R>,
) -> Result<Work, Problem> {
    let game = Arc::new(game);
    let lineup = |game| Lineup::read(game, settings, make_player);
    Ok(match method {
        Method::Simulate => Work::Sample(Box::new(Simulation::read(lineup(game)?, settings))),
        Method::Exact => Work::Compute(Box::new(Exact::read(lineup(game)?, settings)?)),
        Method::Solve => Work::Compute(Box::new(Solve::read(game, settings))),
        Method::Count => Work::Compute(Box::new(Count::read(game, settings))),
        Method::Diagnose => Work::Sample(Box::new(Diagnose::read(game, settings))),
    })
}
