//! Calls from Rust into Luau.

use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;

use mlua::{Lua, ffi};

use super::values::{Function, Table, Value, value};

/// The places on an entry's stack.
const HANDLER: c_int = 1;
const FUNCTION: c_int = 2;
const RESULT: c_int = 3;

/// A function that is called often. It waits on a stack of its own, which is quicker than fetching
/// it for each call.
pub struct EntryPoint {
    /// These keep the stack alive.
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

    /// Calls it with a number, or a table or function of its own machine, and reads its first result or its error.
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
