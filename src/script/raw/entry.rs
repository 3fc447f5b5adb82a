//! Calls from Rust into Luau.

use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;

use mlua::{Lua, ffi};

use super::steps::COUNTDOWN;
use super::{CALL, Function, Table, Value, in_call, value};
use crate::script::call::Call;

/// The places on an entry's stack.
const HANDLER: c_int = 1;
const FUNCTION: c_int = 2;
const RESULT: c_int = 3;

/// A function that is called often. It waits on a stack of its own, which is quicker than fetching
/// it for each call.
pub struct Entry {
    /// These keep the stack alive.
    _owners: (Lua, mlua::Thread),
    /// Borrowed for as long as a call is under way.
    state: RefCell<*mut ffi::lua_State>,
}

impl Entry {
    pub fn new(lua: &Lua, function: mlua::Function) -> mlua::Result<Self> {
        let mut stack = ptr::null_mut();
        // SAFETY: the function is the one argument, and a new stack has room for 20 values. Only
        // the thread is left as a result.
        let thread = unsafe {
            lua.exec_raw(function, |state| {
                stack = ffi::lua_newthread(state);
                ffi::lua_insert(state, 1);
                ffi::lua_pushcfunction(state, on_error);
                ffi::lua_insert(state, 2);
                ffi::lua_xmove(state, stack, 2);
            })?
        };
        Ok(Self { _owners: (lua.clone(), thread), state: RefCell::new(stack) })
    }

    /// Calls it with a number, or a table or function of its own machine, and reads its first result or its error.
    #[inline]
    pub fn call<R>(
        &self,
        argument: Value<'_>,
        call: &Call<'_>,
        read: impl FnOnce(Result<Value<'_>, Value<'_>>) -> R,
    ) -> R {
        /// Gives an outer call its context back, even after a panic.
        struct Outer(*const Call<'static>, u32);
        impl Drop for Outer {
            fn drop(&mut self) {
                CALL.set(self.0);
                COUNTDOWN.set(self.1);
            }
        }
        let _outer =
            Outer(CALL.replace(ptr::from_ref(call).cast()), COUNTDOWN.replace(call.first_pause()));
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

/// Sees an error before the frames that led to it are gone.
unsafe extern "C-unwind" fn on_error(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: it runs as the handler of `Entry::call`, and returns the error as it found it.
    unsafe {
        in_call(state, 0, |call, frame| {
            call.note_line(frame);
            Ok(())
        });
    }
    1
}
