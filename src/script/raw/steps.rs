//! Counts a script's steps through Luau's interrupt callback, so that an endless loop can be
//! stopped.

use std::ffi::c_int;

use mlua::{Lua, ffi};

use super::context::{CALL, COUNTDOWN, in_call};

/// Makes `lua` count each pass of a loop, each call and each return.
pub fn count_steps(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: the callbacks live as long as the state, and the stack is left as it is.
    unsafe { lua.exec_raw((), |state| (*ffi::lua_callbacks(state)).interrupt = Some(count_step)) }
}

/// The interrupt callback. Interrupts from the garbage collector have `gc >= 0`, and are not steps.
unsafe extern "C-unwind" fn count_step(state: *mut ffi::lua_State, gc: c_int) {
    if gc < 0 {
        match COUNTDOWN.get() {
            // SAFETY: outside a collection, an interrupt may raise an error.
            0 => unsafe { pause(state) },
            left => COUNTDOWN.set(left - 1),
        }
    }
}

#[cold]
unsafe fn pause(state: *mut ffi::lua_State) {
    if !CALL.get().is_null() {
        // SAFETY: as for `count_step`.
        COUNTDOWN.set(unsafe { in_call(state, 0, |call, frame| call.pause(frame)) });
    }
}
