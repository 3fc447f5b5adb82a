//! Luau's raw interface, for the calls that are made millions of times.
//!
//! Everything exported is safe. A [`Table`] or a [`Function`] is a stack slot that holds one for as
//! long as its lifetime lasts, and whatever is pushed here is popped before returning. Luau's errors
//! are C++ exceptions, so each function that it calls is `C-unwind`.

mod entry;
mod steps;

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::{mem, ptr, slice};

use mlua::{Lua, ffi};

pub use self::entry::Entry;
pub use self::steps::{Hook, uncounted};
use super::call::Call;
use crate::play::Halt;

/// The chunk name by which the script's frames are told from the prelude's.
pub const SCRIPT_CHUNK: &CStr = c"=script";

thread_local! {
    /// The innermost [`Entry::call`]'s context, or null.
    static CALL: Cell<*const Call<'static>> = const { Cell::new(ptr::null()) };
}

/// A value on the stack.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Nil,
    Flag(bool),
    Number(f64),
    Text(&'a [u8]),
    Table(Table<'a>),
    Function(Function<'a>),
    Other,
}

#[derive(Clone, Copy)]
pub struct Table<'a>(Slot<'a>);

#[derive(Clone, Copy)]
pub struct Function<'a>(Slot<'a>);

#[derive(Clone, Copy)]
struct Slot<'a> {
    state: *mut ffi::lua_State,
    index: c_int,
    lifetime: PhantomData<&'a ()>,
}

/// # Safety
/// `index` is positive, and its slot stays as it is for `'a`.
#[inline]
unsafe fn value<'a>(state: *mut ffi::lua_State, index: c_int) -> Value<'a> {
    let slot = Slot { state, index, lifetime: PhantomData };
    // SAFETY: each read is of the type just found. The slot keeps a string alive, and strings never move.
    unsafe {
        match ffi::lua_type(state, index) {
            ffi::LUA_TNIL => Value::Nil,
            ffi::LUA_TBOOLEAN => Value::Flag(ffi::lua_toboolean(state, index) != 0),
            ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumber(state, index)),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let bytes = ffi::lua_tolstring(state, index, &raw mut length);
                Value::Text(slice::from_raw_parts(bytes.cast(), length))
            }
            ffi::LUA_TTABLE => Value::Table(Table(slot)),
            ffi::LUA_TFUNCTION => Value::Function(Function(slot)),
            _ => Value::Other,
        }
    }
}

impl Table<'_> {
    /// The length of its list, as `#` gives it.
    #[inline]
    pub fn len(self) -> usize {
        // SAFETY: the slot holds a table.
        unsafe { ffi::lua_objlen(self.0.state, self.0.index) }
    }

    pub fn address(self) -> usize {
        // SAFETY: the slot holds a table.
        unsafe { ffi::lua_topointer(self.0.state, self.0.index).addr() }
    }

    pub fn metatable_address(self) -> Option<usize> {
        let Slot { state, index, .. } = self.0;
        // SAFETY: there is room for the metatable, which is pushed only if there is one.
        unsafe {
            if ffi::lua_checkstack(state, 1) == 0 || ffi::lua_getmetatable(state, index) == 0 {
                return None;
            }
            let address = ffi::lua_topointer(state, -1).addr();
            ffi::lua_pop(state, 1);
            Some(address)
        }
    }

    pub fn is_frozen(self) -> bool {
        // SAFETY: the slot holds a table.
        unsafe { ffi::lua_getreadonly(self.0.state, self.0.index) != 0 }
    }

    pub fn freeze(self) {
        // SAFETY: the slot holds a table, and scripts cannot reach the registry.
        unsafe { ffi::lua_setreadonly(self.0.state, self.0.index, 1) }
    }

    /// Reads an item of its list, counted from 0. Where the stack cannot grow, that is `Other`.
    #[inline]
    pub fn item<R>(self, item: usize, read: impl FnOnce(Value<'_>) -> R) -> R {
        let Slot { state, index, .. } = self.0;
        // SAFETY: there is room for the item, which stays on top until `read` has returned.
        unsafe {
            if ffi::lua_checkstack(state, 1) == 0 {
                return read(Value::Other);
            }
            ffi::lua_rawgeti_(state, index, item as c_int + 1);
            let result = read(value(state, ffi::lua_gettop(state)));
            ffi::lua_pop(state, 1);
            result
        }
    }

    /// Visits each key and its value. The list comes first, and the first `skip` places are passed over.
    #[inline]
    pub fn for_each(self, skip: usize, mut visit: impl FnMut(Value<'_>, Value<'_>)) {
        let Slot { state, index, .. } = self.0;
        let mut place = skip as c_int;
        // SAFETY: there is room for a pair, which stays on top until `visit` has returned.
        unsafe {
            while ffi::lua_checkstack(state, 2) != 0 {
                place = ffi::lua_rawiter(state, index, place);
                if place < 0 {
                    break;
                }
                let top = ffi::lua_gettop(state);
                visit(value(state, top - 1), value(state, top));
                ffi::lua_pop(state, 2);
            }
        }
    }
}

impl Function<'_> {
    pub fn address(self) -> usize {
        // SAFETY: the slot holds a function.
        unsafe { ffi::lua_topointer(self.0.state, self.0.index).addr() }
    }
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
