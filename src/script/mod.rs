//! Games written as Luau scripts. This is the only home of `mlua`.
//!
//! A script is compiled once. Each thread runs it in sandboxed [`Machine`]s, which are the engines
//! that [`crate::tabletop`] drives.

mod argument;
mod call;
mod columns;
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
mod load;
mod look;
mod machine;
mod math;
mod module;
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
mod thing;
mod twins;
mod variables;

use std::sync::Arc;

use itertools::Itertools;

use self::argument::ArgumentReader;
use self::declaration::Declaration;
use self::definition::definition;
pub use self::module::EXTENSIONS;
use self::param::Param;
use self::program::Program;
use self::roster::ScriptRoster;
use self::rulebook::ScriptRulebook;
use self::setup::Setup;
use crate::diagnosis::{Catalogue, Company, Diagnose, Effort, School};
use crate::game::{Definition, Game, GameFile, Method, Regimen, Settings, Work};
use crate::input::Problem;
use crate::tabletop::method::{
    Exact, Fixture, Lineup, Roster, Seating, Simulation, Solve, seatings,
};
use crate::tabletop::parameters::{TOTAL_PLAYOUTS, WATCHED_OPTION};

/// What `playlab new script` prints.
pub const STARTER: &str = include_str!("starter.luau");
/// For luau-lsp.
pub const TYPES: &str = include_str!("playlab.d.luau");

pub fn load(file: &GameFile<'_>) -> Result<Box<dyn Game>, Problem> {
    let machine = load::load(file)?;
    let program = Arc::clone(&machine.setting.program);
    let declaration = Declaration::read(&machine.game(), &program)?;
    Ok(Box::new(Script { program, declaration }))
}

struct Script {
    program: Arc<Program>,
    declaration: Declaration,
}

impl Script {
    fn seatings(&self, settings: &Settings<'_>) -> Result<Vec<Vec<Seating>>, Problem> {
        let players = self.declaration.players;
        seatings(settings, players.in_cell(settings), players.most)
    }

    /// One game's rules, before any player is seated.
    fn roster<'a>(
        &'a self,
        method: Method,
        settings: &'a Settings<'a>,
        seating: &Seating,
    ) -> Result<ScriptRoster<'a>, Problem> {
        let Declaration { params, metrics, strategies, .. } = &self.declaration;
        let reader = ArgumentReader { program: &self.program, settings };
        let tries_every_strategy = matches!(method, Method::Solve | Method::Diagnose);
        let declared = strategies
            .iter()
            .filter(|_| tries_every_strategy)
            .map(|own| Ok((own.name.clone(), reader.of_strategy(&own.params, None)?)));
        let rulebook = ScriptRulebook {
            setup: Setup {
                program: Arc::clone(&self.program),
                players: seating.len(),
                params: reader.of_game(params, seating)?,
                metrics: metrics.iter().map(|metric| metric.name.to_string()).collect(),
                strategies: Vec::new(),
                changed_lists: Arc::default(),
            },
            numeric_parameters: params.iter().filter_map(|param| param.numeric(settings)).collect(),
            all_strategies: declared.collect::<Result<_, Problem>>()?,
            declared_aim: self.declaration.aim,
            inferred_aim: Arc::default(),
        };
        Ok(ScriptRoster::new(strategies, settings, rulebook, metrics))
    }

    /// One game between the experiment's own players.
    fn fixture(
        &self,
        method: Method,
        settings: &Settings<'_>,
        seating: &Seating,
    ) -> Result<Fixture, Problem> {
        let mut roster = self.roster(method, settings, seating)?;
        let lineup = Lineup::read(settings, seating, &mut roster)?;
        let solver = roster.solver(method)?;
        lineup.check(&solver.game, settings)?;
        Ok(Fixture::new(solver, lineup))
    }

    fn diagnosis(&self, settings: &Settings<'_>, seating: &Seating) -> Result<Diagnose, Problem> {
        let mut roster = self.roster(Method::Diagnose, settings, seating)?;
        let strategies = self.declaration.strategies.iter().map(|own| &*own.name).collect_vec();
        for name in &strategies {
            roster.strategy(name, None)?;
        }
        let lineup = Lineup::read(settings, seating, &mut roster)?;
        let solver = roster.solver(Method::Diagnose)?;
        lineup.check(&solver.game, settings)?;
        let cards = Catalogue::of(&*solver.game.rulebook).cards.len();
        let effort = Effort { playouts: settings.get(&TOTAL_PLAYOUTS), cards };
        Ok(Diagnose::new(Company {
            named: lineup.named(settings),
            fixture: Fixture::new(solver, lineup),
            strategies: strategies.len(),
            school: School::new(effort, &strategies, &mut roster)?,
            effort,
        }))
    }

    fn simulation(
        &self,
        settings: &Settings<'_>,
        watched: Option<String>,
    ) -> Result<Simulation, Problem> {
        let round = |games: &Vec<Seating>| {
            games.iter().map(|seating| self.fixture(Method::Simulate, settings, seating)).collect()
        };
        Ok(Simulation::new(self.seatings(settings)?.iter().map(round).try_collect()?, watched))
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
        Ok(match (method, &self.seatings(settings)?[0][..]) {
            (Method::Simulate, _) => {
                let watched = settings.text(WATCHED_OPTION.name()).map(str::to_owned);
                Work::Sample(Box::new(self.simulation(settings, watched)?))
            }
            (Method::Exact, [seating]) => Work::Compute(Box::new(Exact::new(
                self.fixture(method, settings, seating)?,
                settings,
            )?)),
            (Method::Solve, [seating]) => {
                let solver = self.roster(method, settings, seating)?.solver(method)?;
                Work::Compute(Box::new(Solve::new(solver, settings)?))
            }
            (_, [seating]) => Work::Sample(Box::new(self.diagnosis(settings, seating)?)),
            _ => {
                let fault = format!("`{}` cannot play a tournament of a script", method.name());
                let cure = "use the method `simulate`, or seat the players in a grid";
                return Err(Problem::new(fault).help(cure));
            }
        })
    }

    fn coached(
        &self,
        settings: &Settings<'_>,
        regimen: &Regimen,
        fills_seats: bool,
    ) -> Result<Option<Work>, Problem> {
        let seating = &self.seatings(settings)?[0][0];
        let mut roster = self.roster(Method::Simulate, settings, seating)?;
        let coach = roster.pupil(regimen)?;
        let lineup = match fills_seats {
            true => Lineup::all_masters(seating.len(), Arc::clone(&coach)),
            false => Lineup::read(settings, seating, &mut roster)?,
        };
        let fixture = Fixture::new(roster.solver(Method::Simulate)?, lineup);
        Ok(Some(Work::Sample(Box::new(
            Simulation::new(vec![vec![fixture]], None).coached_by(coach),
        ))))
    }
}
