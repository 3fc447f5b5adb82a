//! Calls from Rust into Luau.

use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;

use mlua::{Lua, ffi};

use super::values::{Function, Table, Value, value};

/// The layout of an entry point's stack.
const HANDLER: c_int = 1;
const FUNCTION: c_int = 2;
const RESULT: c_int = 3;

/// A Luau function that Rust calls often. The function stays on the stack of its own Luau thread,
/// which is quicker than fetching it from the registry for each call.
pub struct EntryPoint {
    /// The state and the thread, held so that the stack is not freed.
    _owners: (Lua, mlua::Thread),
    /// Borrowed for as long as a call is under way.
    state: RefCell<*mut ffi::lua_State>,
}

impl EntryPoint {
    /// `handler` is the message handler of each protected call.
    pub(super) fn new(
        lua: &Lua,
        function: mlua::Function,
        handler: ffi::lua_CFunction,
    ) -> mlua::Result<Self> {
        let mut stack = ptr::null_mut();
        // SAFETY: the function is the one argument, and a new stack has room for 20 values. Only
        // the thread is left as a result.
        let thread = unsafe {
            lua.exec_raw(function, |state| {
                stack = ffi::lua_newthread(state);
                ffi::lua_insert(state, 1);
                ffi::lua_pushcfunction(state, handler);
                ffi::lua_insert(state, 2);
                ffi::lua_xmove(state, stack, 2);
            })?
        };
        Ok(Self { _owners: (lua.clone(), thread), state: RefCell::new(stack) })
    }

    /// Calls the function, and passes its first result or its error to `read`. The argument is a
    /// number, or a table or function of the same Luau state; anything else is passed as nil.
    #[inline]
    pub(super) fn call<R>(
        &self,
        argument: Value<'_>,
        read: impl FnOnce(Result<Value<'_>, Value<'_>>) -> R,
    ) -> R {
        let stack = self.state.borrow_mut();
        let state = *stack;
        // SAFETY: no other call on this stack is under way. It holds the handler and the function,
        // with room for two values more. Values move only between the stacks of one machine.
        unsafe {
            ffi::lua_pushvalue(state, FUNCTION);
            match argument {
                Value::Number(number) => ffi::lua_pushnumber(state, number),
                Value::Table(Table(slot)) | Value::Function(Function(slot)) => {
                    assert_eq!(ffi::lua_mainthread(slot.state), ffi::lua_mainthread(state));
                    ffi::lua_xpush(slot.state, state, slot.index);
                }
                _ => ffi::lua_pushnil(state),
            }
            let is_done = ffi::lua_pcall(state, 1, 1, HANDLER) == ffi::LUA_OK;
            let left = value(state, RESULT);
            let result = read(if is_done { Ok(left) } else { Err(left) });
            ffi::lua_settop(state, FUNCTION);
            result
        }
    }
}
