//! Games written as Luau scripts. This is the only home of `mlua`.
//!
//! A script is compiled once. Each thread runs it in sandboxed [`Machine`]s, which are the engines
//! that [`crate::tabletop`] drives.

mod call;
mod cards;
mod compile;
mod constants;
mod declaration;
mod declared_value;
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
mod state;
mod task;
#[cfg(test)]
mod tests;
mod text;
mod twins;
mod variables;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::cards::Cards;
use self::declaration::Declaration;
use self::lease::Lease;
use self::machine::Machine;
use self::param::Param;
use self::program::Program;
use crate::game::{Definition, Game, Method, Settings, TableKind, Value, Work};
use crate::input::{Place, Problem, Source};
use crate::tabletop::{self, Dial, Rulebook, Terms};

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
        let Declaration { about, players, params, metrics, strategies } = &self.declaration;
        let fields =
            |params: &[Param]| Vec::from_iter(params.iter().map(|param| param.field.clone()));
        let kinds = strategies.iter().map(|own| TableKind::new(&own.name, fields(&own.params)));
        tabletop::definition(about, *players, fields(params), metrics, kinds)
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let Declaration { players, params, metrics, strategies, .. } = &self.declaration;
        let count = players.in_cell(settings);
        let mut chosen = Vec::new();
        let terms = Terms::read(method, settings, count, players.most, &mut |name, table| {
            let own = strategies.iter().filter(|own| own.name == name).flat_map(|own| &own.params);
            chosen.push((name.to_owned(), arguments(own, table)?));
            Ok(chosen.len() - 1)
        })?;
        let tries_every_strategy = matches!(method, Method::Solve | Method::Diagnose);
        let declared = strategies
            .iter()
            .filter(|_| tries_every_strategy)
            .map(|own| Ok((own.name.clone(), defaults(&own.params, settings)?)));
        let rules = Rules {
            program: Arc::clone(&self.program),
            players: count,
            params: arguments(params, settings)?,
            dials: params.iter().filter_map(|param| param.dial(settings)).collect(),
            metrics: metrics.iter().map(|metric| metric.name.to_string()).collect(),
            strategies: chosen,
            declared: declared.collect::<Result<_, Problem>>()?,
            changed_lists: Arc::default(),
        };
        terms.work(method, rules, metrics.clone(), settings)
    }
}

/// A parameter's value as the script gets it.
#[derive(Clone)]
enum Argument {
    Plain(Value),
    Cards(Arc<Cards>),
}

type Arguments = Vec<(String, Argument)>;

fn defaults(params: &[Param], settings: &Settings<'_>) -> Result<Arguments, Problem> {
    params.iter().map(|param| argument(param, &param.field.example(), true, settings)).collect()
}

fn arguments<'a>(
    params: impl IntoIterator<Item = &'a Param>,
    settings: &Settings<'_>,
) -> Result<Arguments, Problem> {
    let read = |param: &Param| {
        let name = param.field.name();
        let value = settings.value(name).expect("a script's parameters have defaults");
        param.check(value).map_err(|problem| settings.blame_field(name, problem))?;
        argument(param, value, settings.place(name).is_none(), settings)
    };
    params.into_iter().map(read).collect()
}

fn argument(
    param: &Param,
    value: &Value,
    is_default: bool,
    settings: &Settings<'_>,
) -> Result<(String, Argument), Problem> {
    let name = param.field.name().to_owned();
    let Some(file) = value.text().filter(|_| param.is_file) else {
        return Ok((name, Argument::Plain(value.clone())));
    };
    // A path starts from the file that holds it, and a default is in the script.
    let beside = Path::new(settings.game()).parent().filter(|_| is_default);
    let file = match beside.and_then(Path::to_str) {
        None | Some("") => file.to_owned(),
        Some(folder) => format!("{folder}/{file}"),
    };
    Ok((name, Argument::Cards(param.cards(&file, settings)?)))
}

/// A script with one cell's parameters.
#[derive(Clone)]
struct Rules {
    program: Arc<Program>,
    players: usize,
    params: Arguments,
    dials: Vec<Dial>,
    metrics: Arc<[String]>,
    /// Those that the cell's players use, each with its own parameters.
    strategies: Vec<(String, Arguments)>,
    /// All of the script's, with their defaults, if the method tries them.
    declared: Arc<[(String, Arguments)]>,
    /// How many of the card lists, from the shortest up, a typical game changes.
    changed_lists: Arc<OnceLock<usize>>,
}

impl Rulebook for Rules {
    type Engine = Lease;

    fn players(&self) -> usize {
        self.players
    }

    fn place(&self) -> Place {
        fault::place_of(&self.program.source, &["turn"])
    }

    fn engine(&self) -> Result<Lease, Problem> {
        Lease::new(self)
    }

    fn identity(&self) -> String {
        let values = self.params.iter().map(|(_, argument)| match argument {
            Argument::Plain(value) => value.toml(),
            // A file is read once.
            Argument::Cards(cards) => format!("{:p}", Arc::as_ptr(cards)),
        });
        format!("{:p} {} {:?}", Arc::as_ptr(&self.program), self.players, Vec::from_iter(values))
    }

    fn strategies(&self) -> Vec<&str> {
        self.strategies.iter().map(|(name, _)| &**name).collect()
    }

    fn with_all_strategies(&self) -> Self {
        Self { strategies: self.declared.to_vec(), ..self.clone() }
    }

    fn dials(&self) -> Vec<Dial> {
        self.dials.clone()
    }

    fn with_dial(&self, name: &str, value: f64) -> Self {
        let mut rules = self.clone();
        for (_, argument) in rules.params.iter_mut().filter(|(param, _)| param == name) {
            *argument = Argument::Plain(Value::Number(value));
        }
        rules
    }
}
