//! Lets native functions and interrupts find the [`Call`] that is running on their thread.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr;

use mlua::{Lua, ffi};

use super::entry::EntryPoint;
use super::frame::Frame;
use super::values::Value;
use crate::script::call::Call;
use crate::tabletop::Halt;

thread_local! {
    /// The call that the innermost [`enter`] was given, or null.
    pub(super) static CALL: Cell<*const Call<'static>> = const { Cell::new(ptr::null()) };
    /// The steps left before the running call is next paused.
    pub(super) static COUNTDOWN: Cell<u32> = const { Cell::new(u32::MAX) };
}

/// Prepares a function for [`enter`], which then notes the line of any error in it.
pub fn entry_point(lua: &Lua, function: mlua::Function) -> mlua::Result<EntryPoint> {
    EntryPoint::new(lua, function, on_error)
}

/// Calls an entry point, with `call` as the running call until its result has been read.
#[inline]
pub fn enter<R>(
    call: &Call<'_>,
    entry: &EntryPoint,
    argument: Value<'_>,
    read: impl FnOnce(Result<Value<'_>, Value<'_>>) -> R,
) -> R {
    /// Restores the enclosing call and its countdown, even after a panic.
    struct Outer(*const Call<'static>, u32);
    impl Drop for Outer {
        fn drop(&mut self) {
            CALL.set(self.0);
            COUNTDOWN.set(self.1);
        }
    }
    let _outer =
        Outer(CALL.replace(ptr::from_ref(call).cast()), COUNTDOWN.replace(call.first_pause()));
    entry.call(argument, |result| {
        call.steps_left.set(COUNTDOWN.get());
        read(result)
    })
}

/// Runs `work` with the running call. If `work` halts, or no call is running, raises a Luau error.
///
/// # Safety
/// Luau has called into Rust with `state`, inside a protected call.
#[inline]
pub(super) unsafe fn in_call<'a, R>(
    state: *mut ffi::lua_State,
    arguments: usize,
    work: impl FnOnce(&Call<'_>, Frame<'a>) -> Result<R, Halt>,
) -> R {
    // SAFETY: the caller is inside Luau's call.
    let frame = unsafe { Frame::new(state, arguments) };
    // SAFETY: `CALL` is set only while `enter`, which borrows the call, is running.
    if let Some(call) = unsafe { CALL.get().as_ref() } {
        match work(call, frame) {
            Ok(result) => return result,
            Err(halt) => call.halt(halt, frame),
        }
    }
    // SAFETY: an error needs a value on the stack, for which room is made.
    unsafe {
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushboolean(state, 0);
        ffi::lua_error(state)
    }
}

/// The message handler: notes the script's line before the stack is unwound.
unsafe extern "C-unwind" fn on_error(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Luau calls the handler inside `EntryPoint::call`, and the error value is left
    // unchanged.
    unsafe {
        in_call(state, 0, |call, frame| {
            call.note_line(frame);
            Ok(())
        });
    }
    1
}
