//! The stack frame that Luau hands to Rust.

use std::ffi::c_int;
use std::marker::PhantomData;
use std::mem;

use mlua::ffi;

use super::line::Line;
use super::values::{Function, Value, value};

/// The stack frame of a native function, or of a Luau function that has been interrupted.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    state: *mut ffi::lua_State,
    arguments: usize,
    lifetime: PhantomData<&'a ()>,
}

impl<'a> Frame<'a> {
    /// # Safety
    /// Luau has called into Rust with `state` and this many arguments, and that call outlasts `'a`.
    #[inline]
    pub(super) unsafe fn new(state: *mut ffi::lua_State, arguments: usize) -> Self {
        Self { state, arguments, lifetime: PhantomData }
    }

    pub fn len(self) -> usize {
        self.arguments
    }

    /// The argument at an index from 0, or nil if there is none.
    #[inline]
    pub fn argument(self, number: usize) -> Value<'a> {
        // SAFETY: arguments stay in their slots until the native function returns.
        if number < self.arguments {
            unsafe { value(self.state, number as c_int + 1) }
        } else {
            Value::Nil
        }
    }

    /// Sets upvalue `number` of `function`, counted from 1, to one of this frame's arguments.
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

    /// In an interrupt: whether a `for` loop is iterating over a table whose keys include tables or
    /// functions. The order of such a loop depends on addresses.
    ///
    /// A generic `for` keeps its table, its iterator position and its key in three consecutive
    /// registers. The position is a light userdata, which a script can make in no other way (see
    /// `LOP_FORGLOOP` in Luau's lvmexecute.cpp).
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
    pub fn line(self) -> Option<Line> {
        // SAFETY: the record is plain data. `lua_getinfo` fills in a C string that outlives this call.
        unsafe {
            let mut record: ffi::lua_Debug = mem::zeroed();
            for level in 0.. {
                if ffi::lua_getinfo(self.state, level, c"sl".as_ptr(), &raw mut record) == 0 {
                    break;
                }
                if let line @ Some(_) = Line::of(&record, record.currentline) {
                    return line;
                }
            }
            None
        }
    }
}
