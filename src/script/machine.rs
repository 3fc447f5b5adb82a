//! A script in a Luau state of its own.

use std::sync::{Arc, LazyLock, Once};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::state::{GcIncParams, GcMode};
use mlua::{Lua, LuaOptions, StdLib, Table};

use super::call::{Call, Setting};
use super::functions::{MATH, NATIVES};
use super::raw::{self, Entry, Hook, Native, SCRIPT_CHUNK, Value};
use super::value::{self};
use super::{Argument, Arguments, Rules, fault, room};
use crate::game;
use crate::input::{Problem, Source};
use crate::play::{Halt, Host};

pub const MAX_MEBIBYTES: usize = 256;
const GC_GOAL_PERCENT: i32 = 300;
const MAX_SCRIPT_BYTES: usize = 1 << 20;
static PRELUDE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let compiler = Compiler::new().set_optimization_level(2);
    compiler.compile(include_str!("prelude.luau")).expect("the prelude compiles")
});

pub struct Program {
    pub source: Arc<Source>,
    bytecode: Vec<u8>,
}

impl Program {
    pub fn compile(source: &Arc<Source>) -> Result<Self, Problem> {
        // Tables grow faster with this. Luau drops a flag once it is the default, so it may be unknown.
        static BEFORE_ANY_USE: Once = Once::new();
        BEFORE_ANY_USE.call_once(|| _ = Lua::set_fflag("LuauSplitTableLookups", true));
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
        let roomy = room::for_lists(source.text()).and_then(|text| compiler.compile(text).ok());
        match roomy.map_or_else(|| compiler.compile(source.text()), Ok) {
            Ok(bytecode) => Ok(Self { source: Arc::clone(source), bytecode }),
            Err(mlua::Error::SyntaxError { message, .. }) => Err(fault::syntax(&message, source)),
            Err(error) => Err(fault::syntax(&error.to_string(), source)),
        }
    }
}

pub struct Machine {
    lua: Lua,
    pub hook: Hook,
    pub program: Arc<Program>,
    /// Whether strategies can take its seats, which slows every choice.
    pub is_advised: bool,
    /// The prelude's table.
    pub prelude: Table,
    /// By [`Task`].
    entries: Vec<Entry>,
    pub setting: Setting,
    /// After a fault it may hold anything, and is not used again.
    pub has_failed: bool,
    /// Its calls and their events so far.
    pub work: u64,
}

/// The prelude's functions that run the script.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Task {
    Load,
    Configure,
    SetUp,
    Turn,
    Save,
    Restore,
    Check,
    Show,
    State,
    Changeable,
}

impl Machine {
    pub fn new(program: &Arc<Program>, is_advised: bool) -> Result<Self, Problem> {
        let source = &program.source;
        let mut machine =
            Self::sandbox(program, is_advised).map_err(|error| explain(&error, source))?;
        match machine.run(Task::Load, 0, None, |_| Ok(())) {
            Err(Halt::Failed(problem)) => Err(problem.at(&fault::line_place(source, 1))),
            _ => Ok(machine),
        }
    }

    fn sandbox(program: &Arc<Program>, is_advised: bool) -> mlua::Result<Self> {
        let libraries = StdLib::TABLE
            | StdLib::STRING
            | StdLib::MATH
            | StdLib::BIT
            | StdLib::UTF8
            | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MAX_MEBIBYTES << 20)?;
        // A game is nearly all garbage, so each collection mostly marks the libraries again.
        lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().goal(GC_GOAL_PERCENT)));
        let natives = |natives: &[(&str, Native)]| {
            let functions =
                natives.iter().map(|&(name, native)| Ok((name, raw::function(&lua, native)?)));
            lua.create_table_from(functions.collect::<mlua::Result<Vec<_>>>()?)
        };
        // Luau's fast paths need the promise that libraries will not change.
        lua.globals().set_safeenv(true);
        let chunk = |bytecode| lua.load(bytecode).set_mode(ChunkMode::Binary);
        let prelude = chunk(&PRELUDE[..]).set_name("=prelude");
        let prelude: Table = prelude.call((natives(NATIVES)?, natives(MATH)?, is_advised))?;
        let environment: Table = prelude.raw_get("environment")?;
        environment.set_safeenv(true);
        // Luau looks names up in the state's own globals as it loads, whatever a chunk's environment.
        lua.set_globals(environment)?;
        let script = chunk(&program.bytecode[..]).set_name(SCRIPT_CHUNK.to_string_lossy());
        prelude.raw_set("script", script.into_function()?)?;
        let entry = |&task: &Task| Entry::new(&lua, prelude.raw_get(<&str>::from(task))?);
        let entries = <Task as strum::VariantArray>::VARIANTS
            .iter()
            .map(entry)
            .collect::<mlua::Result<_>>()?;
        let source = Arc::clone(&program.source);
        let setting = Setting { source, players: 0, metrics: [].into(), is_traced: false };
        Ok(Self {
            hook: Hook::new(&lua)?,
            lua,
            program: Arc::clone(program),
            is_advised,
            prelude,
            entries,
            setting,
            has_failed: false,
            work: 0,
        })
    }

    /// What the script returned.
    pub fn game(&self) -> mlua::Value {
        self.prelude.raw_get("game").unwrap_or_default()
    }

    /// The addresses of the tables and functions that the script made as it loaded, in a fixed order.
    pub fn constants(&self) -> impl Iterator<Item = usize> {
        let constants: Vec<mlua::Value> = self.prelude.raw_get("constants").unwrap_or_default();
        constants.into_iter().map(|constant| constant.to_pointer().addr())
    }

    /// Whether what it keeps leaves too little room for garbage.
    pub fn is_full(&self) -> bool {
        let uses = |quarters: usize| self.lua.used_memory() > quarters * (MAX_MEBIBYTES << 18);
        uses(3) && (self.lua.gc_collect().is_err() || uses(2))
    }

    /// `read` refuses a result with a problem, which is placed at the last line that was noted.
    #[inline]
    pub fn run<R>(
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
        self.work += 1 + u64::from(call.events.get());
        result
    }

    pub(super) fn configure(&mut self, rules: &Rules) -> mlua::Result<()> {
        self.setting.players = rules.players;
        self.setting.metrics = Arc::clone(&rules.metrics);
        self.setting.is_traced = false;
        let (lua, any_case) = (&self.lua, self.prelude.raw_get("any_case")?);
        let params = |own: &Arguments| {
            let table = lua.create_table_from([("players", rules.players)])?;
            for (name, argument) in rules.params.iter().chain(own) {
                let value = match argument {
                    Argument::Plain(value) => to_lua(lua, value)?,
                    Argument::Cards(cards) => mlua::Value::Table(cards.to_lua(lua, &any_case)?),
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

pub fn explain(error: &mlua::Error, source: &Arc<Source>) -> Problem {
    let problem = match error {
        mlua::Error::MemoryError(_) => fault::out_of_memory(),
        error => Problem::new(format!("Luau cannot load the script: {error}")),
    };
    problem.at(&fault::line_place(source, 1))
}
