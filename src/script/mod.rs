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
mod roster;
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
use self::roster::ScriptRoster;
use self::rulebook::ScriptRulebook;
use self::setup::Setup;
use crate::diagnosis::Diagnose;
use crate::game::{Definition, Game, Method, Regimen, Settings, Work};
use crate::input::{Problem, Source};
use crate::tabletop::method::{Exact, Lineup, Roster, Simulation, Solve};
use crate::tabletop::parameters::{PLAYED, TOTAL_PLAYOUTS, WATCHED_OPTION};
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

impl Script {
    /// A cell's game before any player is seated, and a name that is the same for two cells only if
    /// their rules are.
    fn roster<'a>(
        &'a self,
        method: Method,
        settings: &'a Settings<'a>,
    ) -> Result<(ScriptRoster<'a>, String), Problem> {
        let Declaration { players, params, metrics, strategies, .. } = &self.declaration;
        let tries_every_strategy = matches!(method, Method::Solve | Method::Diagnose);
        let declared = strategies
            .iter()
            .filter(|_| tries_every_strategy)
            .map(|own| Ok((own.name.clone(), defaults(&own.params, settings)?)));
        let rulebook = ScriptRulebook {
            setup: Setup {
                program: Arc::clone(&self.program),
                players: players.in_cell(settings),
                params: arguments(params, settings)?,
                metrics: metrics.iter().map(|metric| metric.name.to_string()).collect(),
                strategies: Vec::new(),
                changed_lists: Arc::default(),
            },
            numeric_parameters: params.iter().filter_map(|param| param.numeric(settings)).collect(),
            all_strategies: declared.collect::<Result<_, Problem>>()?,
            declared_aim: self.declaration.aim,
            inferred_aim: Arc::default(),
        };
        let identity = rulebook.identity();
        Ok((ScriptRoster::new(strategies, settings, rulebook, metrics), identity))
    }

    fn lineup(
        &self,
        roster: &mut ScriptRoster<'_>,
        settings: &Settings<'_>,
    ) -> Result<Lineup, Problem> {
        let players = self.declaration.players;
        Lineup::read(settings, players.in_cell(settings), players.most, roster)
    }
}

impl Game for Script {
    fn definition(&self) -> Definition {
        let Declaration { about, players, params, metrics, strategies, .. } = &self.declaration;
        let fields =
            |params: &[Param]| Vec::from_iter(params.iter().map(|param| param.field.clone()));
        let strategies = strategies.iter().map(|own| (&*own.name, fields(&own.params)));
        definition(about, *players, fields(params), metrics, strategies.collect())
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let (mut roster, identity) = self.roster(method, settings)?;
        let lineup = PLAYED.contains(&method).then(|| self.lineup(&mut roster, settings));
        let lineup = lineup.transpose()?;
        work(Solver::read(roster.game(), &identity, method, settings)?, lineup, method, settings)
    }

    fn coached(
        &self,
        settings: &Settings<'_>,
        regimen: &Regimen,
        fills_seats: bool,
    ) -> Result<Option<Work>, Problem> {
        let (mut roster, identity) = self.roster(Method::Simulate, settings)?;
        let (coach, players) = (roster.pupil(regimen)?, self.declaration.players.in_cell(settings));
        let lineup = match fills_seats {
            true => Lineup::all_masters(players, Arc::clone(&coach)),
            false => self.lineup(&mut roster, settings)?,
        };
        let solver = Solver::read(roster.game(), &identity, Method::Simulate, settings)?;
        Ok(Some(Work::Sample(Box::new(Simulation::new(solver, lineup, None).coached_by(coach)))))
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
