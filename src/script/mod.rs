//! Games written as Luau scripts. This is the only home of `mlua`.
//!
//! A script is compiled once. Each thread runs it in sandboxed [`Machine`]s, which are the engines
//! that [`crate::tabletop`] drives.

mod argument;
mod call;
mod cards;
mod compile;
mod constants;
mod declaration;
mod declared_value;
mod definition;
mod event_values;
mod fault;
mod functions;
mod garbage;
mod journal;
mod lease;
mod lists;
mod look;
mod machine;
mod math;
mod param;
mod program;
#[allow(unsafe_code)]
mod raw;
mod rulebook;
mod setup;
mod sketch;
mod state;
mod task;
#[cfg(test)]
mod tests;
mod text;
mod twins;
mod variables;

use std::sync::Arc;

use self::argument::{arguments, defaults};
use self::declaration::Declaration;
use self::definition::definition;
use self::machine::Machine;
use self::param::Param;
use self::program::Program;
use self::rulebook::ScriptRulebook;
use self::setup::Setup;
use crate::diagnosis::Diagnose;
use crate::game::{Definition, Game, Method, Settings, TableKind, Work};
use crate::input::{Problem, Source};
use crate::tabletop::Tabletop;
use crate::tabletop::method::{Exact, Lineup, Simulation, Solve};
use crate::tabletop::parameters::{MAX_TURNS, PLAYED, TOTAL_PLAYOUTS, WATCHED_OPTION};
use crate::tabletop::solve::Solver;

pub const EXTENSIONS: [&str; 2] = ["luau", "lua"];
/// What `playlab new script` prints.
pub const STARTER: &str = include_str!("starter.luau");
/// For luau-lsp.
pub const TYPES: &str = include_str!("playlab.d.luau");

/// A [`Loader`](crate::game::Loader) of scripts.
pub fn load(source: &Arc<Source>) -> Result<Box<dyn Game>, Problem> {
    let program = Arc::new(Program::compile(source)?);
    let declaration = Declaration::read(&Machine::new(&program, false)?.game(), source)?;
    Ok(Box::new(Script { program, declaration }))
}

struct Script {
    program: Arc<Program>,
    declaration: Declaration,
}

impl Game for Script {
    fn definition(&self) -> Definition {
        let Declaration { about, players, params, metrics, strategies, .. } = &self.declaration;
        let fields =
            |params: &[Param]| Vec::from_iter(params.iter().map(|param| param.field.clone()));
        let kinds = strategies.iter().map(|own| TableKind::new(&own.name, fields(&own.params)));
        definition(about, *players, fields(params), metrics, kinds)
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let Declaration { players, params, metrics, strategies, .. } = &self.declaration;
        let count = players.in_cell(settings);
        let mut chosen = Vec::new();
        let mut add_strategy = |name: &str, table: &Settings<'_>| {
            let own = strategies.iter().filter(|own| own.name == name).flat_map(|own| &own.params);
            chosen.push((name.to_owned(), arguments(own, table)?));
            Ok(chosen.len() - 1)
        };
        let read = || Lineup::read(settings, count, players.most, &mut add_strategy);
        let lineup = PLAYED.contains(&method).then(read).transpose()?;
        let tries_every_strategy = matches!(method, Method::Solve | Method::Diagnose);
        let declared = strategies
            .iter()
            .filter(|_| tries_every_strategy)
            .map(|own| Ok((own.name.clone(), defaults(&own.params, settings)?)));
        let rulebook = ScriptRulebook {
            setup: Setup {
                program: Arc::clone(&self.program),
                players: count,
                params: arguments(params, settings)?,
                metrics: metrics.iter().map(|metric| metric.name.to_string()).collect(),
                strategies: chosen,
                changed_lists: Arc::default(),
            },
            numeric_parameters: params.iter().filter_map(|param| param.numeric(settings)).collect(),
            all_strategies: declared.collect::<Result<_, Problem>>()?,
            declared_aim: self.declaration.aim,
            inferred_aim: Arc::default(),
        };
        let (identity, max_turns) =
            (rulebook.identity(), settings.optional(&MAX_TURNS).unwrap_or(u32::MAX));
        let game =
            Tabletop { rulebook: Arc::new(rulebook), metrics: metrics[..].into(), max_turns };
        work(Solver::read(game, &identity, method, settings)?, lineup, method, settings)
    }
}

/// `lineup` is there for the methods that seat the experiment's own players.
fn work(
    solver: Solver,
    lineup: Option<Lineup>,
    method: Method,
    settings: &Settings<'_>,
) -> Result<Work, Problem> {
    lineup.iter().try_for_each(|lineup| lineup.check(&solver.game, settings))?;
    Ok(match (method, lineup) {
        (Method::Exact, Some(lineup)) => {
            Work::Compute(Box::new(Exact::new(solver, lineup, settings)?))
        }
        (_, Some(lineup)) => {
            let watched = settings.text(WATCHED_OPTION.name()).map(str::to_owned);
            Work::Sample(Box::new(Simulation::new(solver, lineup, watched)))
        }
        (Method::Solve, None) => Work::Compute(Box::new(Solve::new(solver, settings)?)),
        (_, None) => Work::Sample(Box::new(Diagnose::new(solver, settings.get(&TOTAL_PLAYOUTS)))),
    })
}
