//! What stops a script that runs on: a count of its steps or, while that is off, an alarm.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{ptr, thread};

use mlua::{Lua, ffi};

use super::{CALL, in_call};
use crate::input::Problem;

thread_local! {
    /// The steps left before the context next hears of them.
    pub(super) static COUNTDOWN: Cell<u32> = const { Cell::new(u32::MAX) };
}

type Interrupt = unsafe extern "C-unwind" fn(*mut ffi::lua_State, c_int);

/// Where a state keeps the function that it calls at each loop, call and return, and with
/// `gc >= 0` while collecting garbage. Luau lets any thread change it at any time.
#[derive(Clone)]
pub struct Hook {
    _owner: Lua,
    callbacks: *mut ffi::lua_Callbacks,
}

impl Hook {
    /// From then on, the steps of `lua` are counted.
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let mut hook = Self { _owner: lua.clone(), callbacks: ptr::null_mut() };
        // SAFETY: the stack is left as it is.
        unsafe { lua.exec_raw::<()>((), |state| hook.callbacks = ffi::lua_callbacks(state))? };
        set(&[hook.interrupt()], Some(count_step));
        Ok(hook)
    }

    fn interrupt(&self) -> &AtomicPtr<()> {
        // SAFETY: the field is an aligned, nullable pointer that lives as long as the state, and
        // Rust reaches it only here.
        unsafe { AtomicPtr::from_ptr((&raw mut (*self.callbacks).interrupt).cast()) }
    }
}

fn set(interrupts: &[&AtomicPtr<()>], function: Option<Interrupt>) {
    let address = function.map_or(ptr::null_mut(), |function| function as _);
    interrupts.iter().for_each(|interrupt| interrupt.store(address, Ordering::Relaxed));
}

/// Runs `work` with no step counted. Once `patience` is over, scripts fail at every step instead.
pub fn uncounted<R>(hooks: &[Hook], patience: Duration, work: impl FnOnce() -> R) -> R {
    let interrupts = &Vec::from_iter(hooks.iter().map(Hook::interrupt));
    set(interrupts, None);
    let result = thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        let alarm = thread::Builder::new().spawn_scoped(scope, move || {
            if done.recv_timeout(patience) == Err(RecvTimeoutError::Timeout) {
                set(interrupts, Some(give_up));
            }
        });
        if alarm.is_err() {
            set(interrupts, Some(count_step));
        }
        work()
    });
    set(interrupts, Some(count_step));
    result
}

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

unsafe extern "C-unwind" fn give_up(state: *mut ffi::lua_State, gc: c_int) {
    if gc < 0 && !CALL.get().is_null() {
        // SAFETY: as for `count_step`.
        unsafe { in_call(state, 0, |_, _| Err(Problem::new("the script was slow").into())) }
    }
}
