//! Compiles a script to Luau's bytecode.

use std::sync::{Arc, Once};

use mlua::Lua;
use mlua::chunk::Compiler;

use super::fault;
use super::math::MATH;
use super::program::{Program, ScriptFile};
use crate::input::{Problem, Source};

const MAX_SCRIPT_BYTES: usize = 1 << 20;
/// `LuauSplitTableLookups` makes tables grow faster. Without `LuauTableMoveTimeoutFix`,
/// `table.move` over a vast and empty range is one step that takes minutes.
const LUAU_FLAGS: [&str; 2] = ["LuauSplitTableLookups", "LuauTableMoveTimeoutFix"];
/// Globals that the sandbox replaces or removes. Unless they are declared mutable, the compiler
/// turns calls of them into fast calls of the builtins, which bypass the sandbox.
const SANDBOXED: [&str; 6] = ["setmetatable", "pcall", "xpcall", "vector", "buffer", "integer"];

impl Program {
    /// The program with one more file, which is the script itself if it is the first.
    pub fn with(mut self, module: &str, source: &Arc<Source>) -> Result<Self, Problem> {
        // Luau removes a flag once it is the default, so an unknown flag is no error.
        static BEFORE_ANY_USE: Once = Once::new();
        BEFORE_ANY_USE
            .call_once(|| LUAU_FLAGS.iter().for_each(|flag| _ = Lua::set_fflag(flag, true)));
        if source.text().len() > MAX_SCRIPT_BYTES {
            let problem = source.place(0..0).problem("a script's file can be at most 1 MiB");
            return Err(problem.help("move long lists to a CSV file, named in `game.params`"));
        }
        let compiler = Compiler::new()
            .set_optimization_level(2)
            // Level 2 keeps the names of upvalues.
            .set_debug_level(2)
            .set_mutable_globals(SANDBOXED)
            .set_disabled_builtins(MATH.iter().map(|(name, _)| format!("math.{name}")));
        let bytecode = compiler.compile(source.text()).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => fault::syntax(&message, source),
            error => fault::syntax(&error.to_string(), source),
        })?;
        self.assigned.add(source.text());
        let (module, source, bytecode) = (module.to_owned(), Arc::clone(source), bytecode.into());
        self.files.push(ScriptFile { module, source, bytecode });
        Ok(self)
    }
}
