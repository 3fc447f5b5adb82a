//! What two-player games share: players, solvers, counting and a diagnosis.
//!
//! A game states its [`Rules`], and hands them to [`prepare`]. `examples/kayles.rs` is a whole one.

mod count;
mod diagnose;
mod exact;
mod picture;
mod play;
pub(crate) mod players;
mod rules;
mod simulate;
pub(crate) mod solve;
#[cfg(test)]
pub(crate) mod testing;

use std::sync::Arc;

pub use self::picture::{Diagram, Mark};
pub(crate) use self::picture::{replay, square_name};
pub(crate) use self::play::OPENING_PLIES;
use self::players::{Lineup, Roster};
pub(crate) use self::rules::legal;
pub use self::rules::{Rules, Value};
use self::solve::Knowledge;
use crate::game::{Declaration, Method, Metric, Outline, Parameter, Settings, Work};
use crate::input::Problem;

/// The methods in which `first` and `second` play.
const PLAYED: &[Method] = &[Method::Simulate, Method::Exact];

pub(crate) const BUDGET: Parameter<usize> = Parameter::whole(
    "budget",
    1..=1_000_000_000,
    Some(10_000_000),
    "the positions that may be held in memory before a cell is called unsolved",
)
.for_methods(&[Method::Solve, Method::Exact, Method::Count]);

/// The outline of a two-player game whose rules have these `parameters`. The players' and the
/// methods' own parameters are added.
pub fn outline(
    name: &'static str,
    about: &'static str,
    parameters: impl Into<Vec<Declaration>>,
) -> Outline {
    outline_with(name, about, parameters.into(), &Roster::USUAL, &solve::METRICS)
}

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
        play::parameters(),
        simulate::parameters(),
        vec![BUDGET.declare()],
        count::parameters(),
        diagnose::parameters(),
        roster.parameters(),
    ];
    let metrics =
        [&play::METRICS[..], &simulate::METRICS, solved, &count::METRICS, &diagnose::METRICS];
    Outline::new(name, about, methods, parameters.concat(), metrics.concat())
}

/// Readies one cell of a game whose outline came from [`outline`].
pub fn prepare<R: Rules>(
    rules: R,
    method: Method,
    settings: &Settings<'_>,
) -> Result<Work, Problem> {
    prepare_with(Arc::new(Knowledge::new(rules, None)), method, settings, &players::usual)
}

/// `recruit` makes the player of each seat.
pub(crate) fn prepare_with<R: Rules>(
    game: Arc<Knowledge<R>>,
    method: Method,
    settings: &Settings<'_>,
    recruit: &players::Recruit<R>,
) -> Result<Work, Problem> {
    Ok(match method {
        Method::Simulate => Work::Sample(Box::new(simulate::Simulation::read(
            Lineup::read(game, settings, recruit)?,
            settings,
        ))),
        Method::Exact => Work::Compute(Box::new(exact::Exact::read(
            Lineup::read(game, settings, recruit)?,
            settings,
        )?)),
        Method::Solve => {
            Work::Compute(Box::new(solve::Solve { game, budget: settings.get(&BUDGET) }))
        }
        Method::Count => Work::Compute(Box::new(count::Count::read(game, settings))),
        Method::Diagnose => Work::Sample(Box::new(diagnose::Diagnosis::read(game, settings))),
    })
}

/// How many entries of this type a budget allows. A large entry counts as several.
fn allowance<T>(budget: usize) -> usize {
    budget / size_of::<T>().div_ceil(40).max(1)
}
