//! Luau's raw interface, for the calls that are made millions of times.
//!
//! Everything exported is safe. A [`Table`] or a [`Function`] is a stack slot that holds one for as
//! long as its lifetime lasts, and whatever is pushed here is popped before returning. Luau's errors
//! are C++ exceptions, so each function that it calls is `C-unwind`.

mod entry;
mod power;
mod steps;
mod values;

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::{mem, ptr};

use mlua::{Lua, ffi};

pub use self::entry::Entry;
pub use self::steps::count_steps;
use self::values::value;
pub use self::values::{Function, Table, Value};
use super::call::Call;
use crate::tabletop::Halt;

/// The chunk name by which the script's frames are told from the prelude's.
pub const SCRIPT_CHUNK: &CStr = c"=script";

thread_local! {
    /// The innermost [`Entry::call`]'s context, or null.
    static CALL: Cell<*const Call<'static>> = const { Cell::new(ptr::null()) };
}

/// A call of a native function, or a pause in the script.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    state: *mut ffi::lua_State,
    arguments: usize,
    lifetime: PhantomData<&'a ()>,
}

impl<'a> Frame<'a> {
    pub fn len(self) -> usize {
        self.arguments
    }

    /// Counted from 0. A missing one is nil.
    #[inline]
    pub fn argument(self, number: usize) -> Value<'a> {
        // SAFETY: arguments stay in their slots until the native function returns.
        if number < self.arguments {
            unsafe { value(self.state, number as c_int + 1) }
        } else {
            Value::Nil
        }
    }

    /// Gives a variable that `function` captured, counted from 1, the value of an argument.
    pub fn set_upvalue(self, function: Function<'_>, number: usize, argument: usize) {
        assert!(argument < self.arguments && function.0.state == self.state);
        // SAFETY: a C function has room for one more value, which is popped if the variable exists.
        unsafe {
            ffi::lua_pushvalue(self.state, argument as c_int + 1);
            if ffi::lua_setupvalue(self.state, function.0.index, number as c_int).is_null() {
                ffi::lua_pop(self.state, 1);
            }
        }
    }

    /// In a pause: whether a `for` loop is going through a table that has tables or functions as keys.
    ///
    /// A loop keeps its table, its place and its key in three registers in a row. The place is a
    /// light userdata, which a script can make in no other way (see `LOP_FORGLOOP` in lvmexecute.cpp).
    pub fn is_looping_over_objects(self) -> bool {
        let state = self.state;
        // SAFETY: the paused function's registers hold valid values. Indices from the top are valid
        // whatever the function is doing, and the others are once there is room above them.
        unsafe {
            let top = ffi::lua_gettop(state);
            (2..top).any(|place| {
                ffi::lua_type(state, place - top - 1) == ffi::LUA_TLIGHTUSERDATA
                    && matches!(ffi::lua_type(state, place - top), ffi::LUA_TTABLE | ffi::LUA_TFUNCTION)
                    && ffi::lua_checkstack(state, 1) != 0
                    && matches!(value(state, place - 1), Value::Table(table) if table.has_object_keys())
            })
        }
    }

    /// The line that the script's innermost function has reached.
    pub fn line(self) -> Option<usize> {
        // SAFETY: the record is plain data. `lua_getinfo` fills in a C string that outlives this call.
        unsafe {
            let mut record: ffi::lua_Debug = mem::zeroed();
            for level in 0.. {
                if ffi::lua_getinfo(self.state, level, c"sl".as_ptr(), &raw mut record) == 0 {
                    break;
                }
                if CStr::from_ptr(record.source) == SCRIPT_CHUNK {
                    return record.currentline.try_into().ok();
                }
            }
            None
        }
    }
}

/// What a native function returns to the script.
pub enum Reply<'a> {
    Nothing,
    Flag(bool),
    Number(f64),
    /// An item of a list, counted from 0.
    Item(Table<'a>, usize),
    /// The name and value of a captured variable, counted from 1, or nothing past the last.
    Upvalue(Function<'a>, usize),
}

pub type Native = for<'a> fn(&Call<'_>, Frame<'a>) -> Result<Reply<'a>, Halt>;

pub fn function(lua: &Lua, native: Native) -> mlua::Result<mlua::Function> {
    // SAFETY: it leaves one closure, whose upvalue is what `trampoline` takes it to be.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_pushlightuserdata(state, native as *mut c_void);
            ffi::lua_pushcclosure(state, trampoline, 1);
        })
    }
}

/// Runs `work` with the context, and raises an error in the script if it halts or there is none.
///
/// # Safety
/// Luau has called this with `state`, under protection.
#[inline]
unsafe fn in_call<'a, R>(
    state: *mut ffi::lua_State,
    arguments: usize,
    work: impl FnOnce(&Call<'_>, Frame<'a>) -> Result<R, Halt>,
) -> R {
    let frame = Frame { state, arguments, lifetime: PhantomData };
    // SAFETY: `CALL` is set only while its `Entry::call`, which borrows the context, is running.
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

unsafe extern "C-unwind" fn trampoline(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `function` made this closure, and a C function starts with room for 20 values.
    unsafe {
        let native = ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1));
        let native = mem::transmute::<*mut c_void, Native>(native);
        match in_call(state, ffi::lua_gettop(state) as usize, native) {
            Reply::Nothing => return 0,
            Reply::Flag(flag) => ffi::lua_pushboolean(state, flag.into()),
            Reply::Number(number) => ffi::lua_pushnumber(state, number),
            Reply::Item(Table(list), item) => {
                _ = ffi::lua_rawgeti_(state, list.index, item as c_int + 1)
            }
            Reply::Upvalue(Function(function), number) => {
                let name = ffi::lua_getupvalue(state, function.index, number as c_int);
                if name.is_null() {
                    return 0;
                }
                ffi::lua_pushstring_(state, name);
                return 2;
            }
        }
        1
    }
}
