//! A script in a Luau state of its own.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, LuaOptions, StdLib, Table};

use super::functions::{Call, MATH, MAX_NUMBER, NATIVES, Setting};
use super::raw::{self, Entry, Native, SCRIPT_CHUNK, Value};
use super::value::{self, quoted};
use super::{Argument, Arguments, Rules, fault};
use crate::game;
use crate::game::digits::counted;
use crate::input::{Problem, Source};
use crate::play::{Engine, Halt, Host};

pub const MAX_MEBIBYTES: usize = 256;
const MAX_SCRIPT_BYTES: usize = 1 << 20;
/// A thread keeps this many idle machines, since a new one costs as much as hundreds of games.
const MAX_IDLE: usize = 6;

static PRELUDE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let compiler = Compiler::new().set_optimization_level(2);
    compiler.compile(include_str!("prelude.luau")).expect("the prelude compiles")
});

thread_local! {
    static IDLE: RefCell<Vec<Machine>> = const { RefCell::new(Vec::new()) };
}

pub struct Program {
    source: Arc<Source>,
    bytecode: Vec<u8>,
}

impl Program {
    pub fn compile(source: &Arc<Source>) -> Result<Self, Problem> {
        if source.text().len() > MAX_SCRIPT_BYTES {
            let problem = source.place(0..0).problem("a script can be at most 1 MiB");
            return Err(problem.help("move long lists to a CSV file, named in `game.params`"));
        }
        let compiler = Compiler::new()
            .set_optimization_level(2)
            // For the names of captured variables.
            .set_debug_level(2)
            // Calls of these must reach the sandbox's versions.
            .set_mutable_globals(["setmetatable", "pcall", "xpcall"])
            .set_disabled_builtins(MATH.iter().map(|(name, _)| format!("math.{name}")));
        match compiler.compile(source.text()) {
            Ok(bytecode) => Ok(Self { source: Arc::clone(source), bytecode }),
            Err(mlua::Error::SyntaxError { message, .. }) => Err(fault::syntax(&message, source)),
            Err(error) => Err(fault::syntax(&error.to_string(), source)),
        }
    }
}

pub struct Machine {
    lua: Lua,
    program: Arc<Program>,
    /// The prelude's table.
    prelude: Table,
    /// By [`Task`].
    entries: Vec<Entry>,
    setting: Setting,
    /// After a fault it may hold anything, and is not used again.
    has_failed: bool,
}

/// The prelude's functions that run the script.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Task {
    Load,
    Configure,
    SetUp,
    Turn,
    Save,
    Restore,
    Check,
    Show,
}

impl Machine {
    pub fn new(program: &Arc<Program>) -> Result<Self, Problem> {
        let source = &program.source;
        let mut machine = Self::sandbox(program).map_err(|error| explain(&error, source))?;
        match machine.run(Task::Load, 0, None, |_| Ok(())) {
            Err(Halt::Failed(problem)) => Err(problem.at(&fault::line_place(source, 1))),
            _ => Ok(machine),
        }
    }

    fn sandbox(program: &Arc<Program>) -> mlua::Result<Self> {
        let libraries = StdLib::TABLE
            | StdLib::STRING
            | StdLib::MATH
            | StdLib::BIT
            | StdLib::UTF8
            | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MAX_MEBIBYTES << 20)?;
        let natives = |natives: &[(&str, Native)]| {
            let functions =
                natives.iter().map(|&(name, native)| Ok((name, raw::function(&lua, native)?)));
            lua.create_table_from(functions.collect::<mlua::Result<Vec<_>>>()?)
        };
        // Luau's fast paths need the promise that libraries will not change.
        lua.globals().set_safeenv(true);
        let chunk = |bytecode| lua.load(bytecode).set_mode(ChunkMode::Binary);
        let prelude = chunk(&PRELUDE[..]).set_name("=prelude");
        let prelude: Table = prelude.call((natives(NATIVES)?, natives(MATH)?))?;
        let environment: Table = prelude.raw_get("environment")?;
        environment.set_safeenv(true);
        let script = chunk(&program.bytecode[..]).set_name(SCRIPT_CHUNK.to_string_lossy());
        prelude.raw_set("script", script.set_environment(environment).into_function()?)?;
        let entry = |&task: &Task| Entry::new(&lua, prelude.raw_get(<&str>::from(task))?);
        let entries = <Task as strum::VariantArray>::VARIANTS
            .iter()
            .map(entry)
            .collect::<mlua::Result<_>>()?;
        let source = Arc::clone(&program.source);
        let setting = Setting { source, players: 0, metrics: [].into(), is_traced: false };
        Ok(Self { lua, program: Arc::clone(program), prelude, entries, setting, has_failed: false })
    }

    /// What the script returned.
    pub fn game(&self) -> mlua::Value {
        self.prelude.raw_get("game").unwrap_or_default()
    }

    /// `read` refuses a result with a problem, which is placed at the last line that was noted.
    #[inline]
    fn run<R>(
        &mut self,
        task: Task,
        argument: u32,
        host: Option<&mut dyn Host>,
        read: impl FnOnce(Value<'_>) -> Result<R, Problem>,
    ) -> Result<R, Halt> {
        let (source, call) =
            (&self.setting.source, Call::new(&self.setting, host.map(|host| host as _)));
        let result =
            self.entries[task as usize].call(argument.into(), &call, |result| match result {
                Ok(value) => read(value)
                    .map_err(|problem| fault::at_line(problem, source, call.line.get()).into()),
                Err(error) => Err(call.halt.take().unwrap_or_else(|| {
                    fault::runtime(&value::text(error), source, call.line.get()).into()
                })),
            });
        self.has_failed |= matches!(result, Err(Halt::Failed(_)));
        result
    }

    fn configure(&mut self, rules: &Rules) -> mlua::Result<()> {
        self.setting.players = rules.players;
        self.setting.metrics = Arc::clone(&rules.metrics);
        self.setting.is_traced = false;
        let lua = &self.lua;
        let params = |own: &Arguments| {
            let table = lua.create_table_from([("players", rules.players)])?;
            for (name, argument) in rules.params.iter().chain(own) {
                let value = match argument {
                    Argument::Plain(value) => to_lua(lua, value)?,
                    Argument::Cards(cards) => mlua::Value::Table(cards.to_lua(lua)?),
                };
                table.raw_set(name.as_str(), value)?;
            }
            mlua::Result::Ok(table)
        };
        let strategies = lua.create_table()?;
        for (name, own) in &rules.strategies {
            let strategy = lua.create_table_from([("name", name.as_str())])?;
            strategy.raw_set("params", params(own)?)?;
            strategies.raw_push(strategy)?;
        }
        let has_cards =
            rules.params.iter().any(|(_, argument)| matches!(argument, Argument::Cards(_)));
        self.prelude.raw_set("params", params(&Vec::new())?)?;
        self.prelude.raw_set("strategies", strategies)?;
        self.prelude.raw_set("has_cards", has_cards)
    }
}

pub fn to_lua(lua: &Lua, value: &game::Value) -> mlua::Result<mlua::Value> {
    Ok(match (value.flag(), value.number(), value.text()) {
        (Some(flag), ..) => mlua::Value::Boolean(flag),
        (_, Some(number), _) => mlua::Value::Number(number),
        (.., Some(text)) => mlua::Value::String(lua.create_string(text)?),
        _ => mlua::Value::Nil,
    })
}

fn explain(error: &mlua::Error, source: &Arc<Source>) -> Problem {
    let problem = match error {
        mlua::Error::MemoryError(_) => fault::out_of_memory(),
        error => Problem::new(format!("Luau cannot load the script: {error}")),
    };
    problem.at(&fault::line_place(source, 1))
}

/// A machine set to one cell's rules. It goes back to its thread's store when dropped.
pub struct Lease {
    machine: Option<Machine>,
    scores: Vec<f64>,
    slots: u32,
    free_slots: Rc<RefCell<Vec<u32>>>,
}

/// A place in the prelude's list of snapshots.
pub struct Snapshot {
    slot: u32,
    free_slots: Rc<RefCell<Vec<u32>>>,
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        self.free_slots.borrow_mut().push(self.slot);
    }
}

impl Lease {
    pub(super) fn new(rules: &Rules) -> Result<Self, Problem> {
        let idle = IDLE.with_borrow_mut(|idle| {
            let found =
                idle.iter().rposition(|machine| Arc::ptr_eq(&machine.program, &rules.program));
            found.map(|place| idle.remove(place))
        });
        let mut machine = idle.map_or_else(|| Machine::new(&rules.program), Ok)?;
        machine.configure(rules).map_err(|error| explain(&error, &rules.program.source))?;
        if let Err(Halt::Failed(problem)) = machine.run(Task::Configure, 0, None, |_| Ok(())) {
            return Err(problem);
        }
        Ok(Self { machine: Some(machine), scores: Vec::new(), slots: 0, free_slots: Rc::default() })
    }

    fn machine(&mut self) -> &mut Machine {
        self.machine.as_mut().expect("it is taken only when the lease ends")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(machine) = self.machine.take().filter(|machine| !machine.has_failed) {
            IDLE.with_borrow_mut(|idle| {
                idle.drain(..idle.len().saturating_sub(MAX_IDLE - 1));
                idle.push(machine);
            });
        }
    }
}

impl Engine for Lease {
    type Snapshot = Snapshot;

    fn seat(&mut self, strategies: &[Option<usize>]) -> Result<(), Problem> {
        let machine = self.machine();
        let seated =
            (1..).zip(strategies).filter_map(|(player, strategy)| Some((player, (*strategy)? + 1)));
        let seat = || {
            let seat: Function = machine.prelude.raw_get("seat")?;
            seated.into_iter().try_for_each(|arguments: (u32, usize)| seat.call::<()>(arguments))
        };
        seat().map_err(|error| explain(&error, &machine.setting.source))
    }

    fn set_up(&mut self, host: &mut dyn Host) -> Result<(), Halt> {
        self.machine().run(Task::SetUp, 0, Some(host), |state| match state {
            Value::Table(_) => Ok(()),
            other => Err(Problem::new(format!(
                "`setup` must return the state, and returned {}",
                quoted(other)
            ))
            .help("end it with a table, as in `return { round = 1 }`")),
        })
    }

    #[inline]
    fn turn(&mut self, host: &mut dyn Host) -> Result<Option<&[f64]>, Halt> {
        let mut scores = std::mem::take(&mut self.scores);
        let machine = self.machine();
        let players = machine.setting.players;
        let is_over = machine.run(Task::Turn, 0, Some(host), |result| match result {
            Value::Nil | Value::Flag(false) => Ok(false),
            result => read_scores(result, players, &mut scores).map(|()| true),
        });
        self.scores = scores;
        Ok(is_over?.then_some(&self.scores))
    }

    fn save(&mut self) -> Result<Snapshot, Halt> {
        let free = self.free_slots.borrow_mut().pop();
        self.slots += u32::from(free.is_none());
        let snapshot =
            Snapshot { slot: free.unwrap_or(self.slots), free_slots: Rc::clone(&self.free_slots) };
        self.machine().run(Task::Save, snapshot.slot, None, |_| Ok(()))?;
        Ok(snapshot)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Halt> {
        self.machine().run(Task::Restore, snapshot.slot, None, |_| Ok(()))
    }

    fn check(&mut self) -> Result<(), Halt> {
        self.machine().run(Task::Check, 0, None, |_| Ok(()))
    }

    fn show(&mut self) -> Result<Option<String>, Halt> {
        self.machine().run(Task::Show, 0, None, |shown| {
            Ok(match shown {
                Value::Nil => None,
                Value::Text(text) => {
                    Some(String::from_utf8_lossy(&text[..text.len().min(1 << 16)]).into())
                }
                other => Some(value::text(other)),
            })
        })
    }

    fn trace(&mut self) {
        self.machine().setting.is_traced = true;
    }
}

fn read_scores(result: Value<'_>, players: usize, scores: &mut Vec<f64>) -> Result<(), Problem> {
    let refuse = || {
        let wanted = counted(players as u64, "score");
        Problem::new(format!("`turn` must end the game with a list of {wanted}, and returned {}", quoted(result)))
            .help("return a number for each player in braces, or `win(player)` or `tie()`; return nothing to play on")
    };
    let Value::Table(list) = result else { return Err(refuse()) };
    scores.clear();
    for player in 0..list.len().min(players + 1) {
        scores.push(list.item(player, |score| {
            match score {
                Value::Number(score) if score.abs() <= MAX_NUMBER => Ok(score + 0.0),
                Value::Number(score) => {
                    Err(Problem::new(format!("player {}'s score is {score:e}", player + 1))
                        .help("a score must be an ordinary number; look for a division by zero"))
                }
                _ => Err(refuse()),
            }
        })?);
    }
    if scores.len() == players { Ok(()) } else { Err(refuse()) }
}
