//! A machine: one sandboxed Luau state, with the prelude and a script loaded into it.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, LuaOptions, StdLib, Table};

use super::argument::{Argument, Arguments, of_seat};
use super::call::{Call, CallSetting};
use super::constants::Constant;
use super::fault;
use super::functions::NATIVES;
use super::garbage::{Collector, MAX_MEBIBYTES};
use super::lists::{self, FrozenList, to_lua};
use super::math::MATH;
use super::program::Program;
use super::raw::{self, Line, Native, Value};
use super::setup::Setup;
use super::task::Task;
use crate::game::Cards;
use crate::input::Problem;
use crate::tabletop::{Halt, Scrutiny};

static PRELUDE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let compiler = Compiler::new().set_optimization_level(2);
    compiler.compile(include_str!("prelude.luau")).expect("the prelude compiles")
});

pub struct Machine {
    pub lua: Lua,
    /// Whether `choose` is wrapped to consult the script's strategies, which slows every choice.
    pub is_advised: bool,
    /// The table that the prelude returns, through which Rust and the prelude exchange values.
    pub prelude: Table,
    pub setting: CallSetting,
    pub collector: Collector,
    /// The game's card lists, each with its parameter's name, the smallest first.
    pub lists: Vec<(String, FrozenList)>,
    /// Card lists that strategies get as parameters. These are separate from the game's, so that a
    /// strategy cannot recognise an option as one of its own rows by identity.
    strategies_lists: Vec<FrozenList>,
}

/// Why a program did not load.
pub struct Unloaded {
    pub problem: Problem,
    /// The file that it required and lacks, if that is why.
    pub missing: Option<String>,
}

impl Machine {
    pub fn new(program: &Arc<Program>, is_advised: bool) -> Result<Self, Problem> {
        let explain = |error| explain(&error, program);
        let mut machine = Self::sandbox(program, is_advised, true).map_err(explain)?;
        machine.run(Task::Load)?;
        machine.note_constants().map_err(explain)?;
        Ok(machine)
    }

    /// A machine that only shows what the script declares. It plays no game, so it makes no native code.
    pub fn declaring(program: &Arc<Program>) -> Result<Self, Unloaded> {
        let machine = Self::sandbox(program, false, false)
            .map_err(|error| Unloaded { problem: explain(&error, program), missing: None })?;
        match machine.run(Task::Load) {
            Ok(()) => Ok(machine),
            Err(problem) => Err(Unloaded { problem, missing: machine.setting.missing.take() }),
        }
    }

    fn sandbox(program: &Arc<Program>, is_advised: bool, is_native: bool) -> mlua::Result<Self> {
        let libraries = StdLib::TABLE
            | StdLib::STRING
            | StdLib::MATH
            | StdLib::BIT
            | StdLib::UTF8
            | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MAX_MEBIBYTES << 20)?;
        lua.enable_jit(is_native);
        raw::count_steps(&lua)?;
        let natives = |natives: &[(&str, Native)]| {
            let functions =
                natives.iter().map(|&(name, native)| Ok((name, raw::function(&lua, native)?)));
            lua.create_table_from(functions.collect::<mlua::Result<Vec<_>>>()?)
        };
        // `safeenv` promises that the libraries will not change, which enables Luau's fast calls.
        lua.globals().set_safeenv(true);
        let chunk = |bytecode| lua.load(bytecode).set_mode(ChunkMode::Binary);
        let prelude = chunk(&PRELUDE[..]).set_name("=prelude");
        let prelude: Table = prelude.call((natives(NATIVES)?, natives(MATH)?, is_advised))?;
        let (new_environment, chunks) =
            (prelude.raw_get::<Function>("environment")?, lua.create_table()?);
        for (number, file) in program.files.iter().enumerate() {
            let environment: Table = new_environment.call(())?;
            environment.set_safeenv(true);
            // While loading a chunk, Luau resolves imports in the state's globals, not in the chunk's
            // environment.
            lua.set_globals(environment)?;
            chunks.raw_push(
                chunk(&file.bytecode[..]).set_name(raw::chunk_name(number)).into_function()?,
            )?;
        }
        prelude.raw_set("chunks", chunks)?;
        let entry = |&task: &Task| raw::entry_point(&lua, prelude.raw_get(<&str>::from(task))?);
        let (constants, metrics, loop_over_objects, earned, missing, lists, strategies_lists) =
            Default::default();
        let setting = CallSetting {
            program: Arc::clone(program),
            entries: <Task as strum::VariantArray>::VARIANTS.iter().map(entry).try_collect()?,
            constants,
            players: 0,
            metrics,
            scrutiny: Scrutiny::None,
            loop_over_objects,
            earned,
            missing,
        };
        let mut collector = Collector::default();
        collector.collect(&lua)?;
        Ok(Self { lua, is_advised, prelude, setting, collector, lists, strategies_lists })
    }

    /// Runs a task that takes place outside any game.
    fn run(&self, task: Task) -> Result<(), Problem> {
        match Call::new(&self.setting, None).run(task, Value::Nil, |_| Ok(())) {
            Err(Halt::Failed(problem)) => {
                Err(fault::at_line(problem, &self.setting.program, Some(Line::FIRST)))
            }
            _ => Ok(()),
        }
    }

    /// The value that the script returned, which should be its game's table.
    pub fn game(&self) -> mlua::Value {
        self.prelude.raw_get("game").unwrap_or_default()
    }

    /// Rebuilds the table of constants from the script's constants and the current card lists.
    fn note_constants(&mut self) -> mlua::Result<()> {
        let (names, constants) =
            (self.prelude.raw_get::<Table>("names")?, &mut self.setting.constants);
        let unknown_params: mlua::Value = self.prelude.raw_get("unknown_params")?;
        constants.clear();
        for (number, object) in
            self.prelude.raw_get::<Table>("constants")?.sequence_values().enumerate()
        {
            let object: mlua::Value = object?;
            let (name, is_internal) = (names.raw_get(&object)?, object == unknown_params);
            let constant = Constant { name, is_internal, ..Constant::new("", number) };
            constants.insert(object.to_pointer().addr(), constant);
        }
        for (name, list) in &self.lists {
            constants.extend(list.constants(name)?);
        }
        self.collector.cells =
            self.lists.iter().map(|(_, list)| lists::cells(&list.cards) as u64).sum();
        self.collector.collect(&self.lua)
    }

    pub(super) fn configure(&mut self, setup: &Setup) -> Result<(), Problem> {
        self.setting.players = setup.players;
        self.setting.metrics = Arc::clone(&setup.metrics);
        self.setting.scrutiny = Scrutiny::None;
        self.setting.loop_over_objects.set(None);
        let set = self.set_lists(&setup.params).and_then(|()| self.set_params(setup));
        set.map_err(|error| explain(&error, &setup.program))?;
        self.run(Task::Configure)
    }

    /// Loads the cell's card lists, unless the machine already holds the same ones.
    fn set_lists(&mut self, params: &Arguments) -> mlua::Result<()> {
        let wanted = params.iter().flat_map(|(name, argument)| argument.lists(name));
        let wanted = wanted.sorted_by_key(|(_, cards)| lists::cells(cards)).collect_vec();
        let held = self.lists.iter().map(|(name, list)| (name, Arc::as_ptr(&list.cards)));
        if held.eq(wanted.iter().map(|(name, cards)| (name, Arc::as_ptr(cards)))) {
            return Ok(());
        }
        self.strategies_lists.clear();
        let list = |(name, cards)| {
            mlua::Result::Ok((name, FrozenList::new(cards, &self.lua, &self.prelude)?))
        };
        self.lists = wanted.into_iter().map(list).try_collect()?;
        self.note_constants()
    }

    fn set_params(&mut self, setup: &Setup) -> mlua::Result<()> {
        let Self { lua, prelude, setting, lists, strategies_lists, .. } = self;
        let params = params_table(lua, setup, &Vec::new(), &mut |name, _| {
            Ok(lists.iter().find(|(listed, _)| listed == name).map(|(_, list)| list.table.clone()))
        })?;
        let strategies = lua.create_table()?;
        for (name, own) in &setup.strategies {
            let params = params_table(lua, setup, own, &mut |_, cards| {
                let is_it = |list: &&FrozenList| Arc::ptr_eq(&list.cards, cards);
                if !strategies_lists.iter().any(|list| is_it(&list)) {
                    strategies_lists.push(FrozenList::new(cards, lua, prelude)?);
                }
                Ok(strategies_lists.iter().find(is_it).map(|list| list.table.clone()))
            })?;
            let strategy = lua.create_table_from([("name", name.as_str())])?;
            strategy.raw_set("params", params)?;
            strategies.raw_push(strategy)?;
        }
        let last: mlua::Value = prelude.raw_get("params")?;
        setting.constants.remove(&last.to_pointer().addr());
        setting.constants.insert(params.to_pointer().addr(), Constant::new("game.params", 0));
        prelude.raw_set("params", params)?;
        prelude.raw_set(
            "lists",
            lua.create_sequence_from(lists.iter().map(|(_, list)| &list.table))?,
        )?;
        prelude.raw_set("strategies", strategies)
    }
}

/// Gives the table of a card list, which has this name.
type FindList<'a> = &'a mut dyn FnMut(&str, &Arc<Cards>) -> mlua::Result<Option<Table>>;

/// The `params` table: the game's parameters, overridden by a strategy's `own`.
fn params_table(
    lua: &Lua,
    setup: &Setup,
    own: &Arguments,
    list: FindList<'_>,
) -> mlua::Result<Table> {
    let table = lua.create_table_from([("players", setup.players)])?;
    for (name, argument) in setup.params.iter().chain(own) {
        table.raw_set(name.as_str(), argument_to_lua(lua, name, argument, list)?)?;
    }
    Ok(table)
}

fn argument_to_lua(
    lua: &Lua,
    name: &str,
    argument: &Argument,
    list: FindList<'_>,
) -> mlua::Result<mlua::Value> {
    match argument {
        Argument::Plain(value) => to_lua(lua, value),
        Argument::Cards(cards, _) => Ok(list(name, cards)?.map_or(mlua::Nil, mlua::Value::Table)),
        Argument::PerSeat(seats) => {
            let own = |(seat, own)| argument_to_lua(lua, &of_seat(name, seat), own, list);
            lists::frozen(lua, seats.iter().enumerate().map(own))
        }
    }
}

pub fn explain(error: &mlua::Error, program: &Program) -> Problem {
    let problem = match error {
        mlua::Error::MemoryError(_) => fault::out_of_memory(),
        error => Problem::new(format!("Luau cannot load the script: {error}")),
    };
    fault::at_line(problem, program, Some(Line::FIRST))
}
