//! Reads Luau's values in place on its stack, without copying them.

use std::ffi::{CStr, c_int};
use std::marker::PhantomData;
use std::{mem, slice};

use mlua::ffi;

use super::line::Line;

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

impl Value<'_> {
    /// The address of a table or a function, which identifies it for as long as it lives.
    pub fn address(self) -> Option<usize> {
        match self {
            Self::Table(table) => Some(table.address()),
            Self::Function(function) => Some(function.address()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a>(pub(super) StackSlot<'a>);

#[derive(Clone, Copy)]
pub struct Function<'a>(pub(super) StackSlot<'a>);

#[derive(Clone, Copy)]
pub(super) struct StackSlot<'a> {
    pub state: *mut ffi::lua_State,
    pub index: c_int,
    lifetime: PhantomData<&'a ()>,
}

/// # Safety
/// `index` is positive, and its slot stays as it is for `'a`.
#[inline]
pub(super) unsafe fn value<'a>(state: *mut ffi::lua_State, index: c_int) -> Value<'a> {
    let slot = StackSlot { state, index, lifetime: PhantomData };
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
    /// The table's length, as `#` gives it without a `__len` metamethod.
    #[inline]
    pub fn len(self) -> usize {
        // SAFETY: the slot holds a table.
        unsafe { ffi::lua_objlen(self.0.state, self.0.index) }
    }

    pub fn address(self) -> usize {
        // SAFETY: the slot holds a table.
        unsafe { ffi::lua_topointer(self.0.state, self.0.index).addr() }
    }

    /// Reads the table's metatable, if it has one.
    #[inline]
    pub fn metatable<R>(self, read: impl FnOnce(Table<'_>) -> R) -> Option<R> {
        let StackSlot { state, index, .. } = self.0;
        // SAFETY: there is room for the metatable, which is pushed only if there is one, and stays
        // on top until `read` has returned.
        unsafe {
            if ffi::lua_checkstack(state, 1) == 0 || ffi::lua_getmetatable(state, index) == 0 {
                return None;
            }
            let result = read(Table(StackSlot { index: ffi::lua_gettop(state), ..self.0 }));
            ffi::lua_pop(state, 1);
            Some(result)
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

    /// Reads the item at an index from 0. If the stack cannot grow, `read` is given `Value::Other`.
    #[inline]
    pub fn item<R>(self, item: usize, read: impl FnOnce(Value<'_>) -> R) -> R {
        let StackSlot { state, index, .. } = self.0;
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

    /// Reads the value of a string key, ignoring the metatable, as `rawget` does.
    pub fn field<R>(self, name: &str, read: impl FnOnce(Value<'_>) -> R) -> Option<R> {
        let (mut read, mut result) = (Some(read), None);
        self.for_each(0, |key, item| {
            if matches!(key, Value::Text(key) if key == name.as_bytes()) {
                result = read.take().map(|read| read(item));
            }
        });
        result
    }

    pub(super) fn has_object_keys(self) -> bool {
        let mut is_found = false;
        self.for_each(0, |key, _| is_found |= key.address().is_some());
        is_found
    }

    /// Visits each key and its value, the array part first. The first `skip` slots are left out.
    #[inline]
    pub fn for_each(self, skip: usize, mut visit: impl FnMut(Value<'_>, Value<'_>)) {
        self.for_each_slot(skip, |_, key, item| visit(key, item));
    }

    /// As [`Self::for_each`], and also gives each entry's slot, counted from 1. A `for` loop visits
    /// entries in the order of their slots.
    #[inline]
    pub fn for_each_slot(self, skip: usize, mut visit: impl FnMut(u32, Value<'_>, Value<'_>)) {
        let StackSlot { state, index, .. } = self.0;
        let mut slot = skip as c_int;
        // SAFETY: there is room for a pair, which stays on top until `visit` has returned.
        unsafe {
            while ffi::lua_checkstack(state, 2) != 0 {
                slot = ffi::lua_rawiter(state, index, slot);
                if slot < 0 {
                    break;
                }
                let top = ffi::lua_gettop(state);
                visit(slot as u32, value(state, top - 1), value(state, top));
                ffi::lua_pop(state, 2);
            }
        }
    }
}

/// Whether a number is a valid index, from 1, into a list of this length.
#[inline]
pub fn is_index(number: f64, length: usize) -> bool {
    (1..=length).contains(&(number as usize)) && number as usize as f64 == number
}

/// The piece of source that a closure was made from.
#[derive(Clone, Copy)]
pub struct Prototype {
    /// The prototype's number within its chunk, or −1 for a C function.
    pub number: i32,
    /// `None` unless the function is the script's.
    pub line: Option<Line>,
}

impl Function<'_> {
    pub fn address(self) -> usize {
        // SAFETY: the slot holds a function.
        unsafe { ffi::lua_topointer(self.0.state, self.0.index).addr() }
    }

    pub fn code(self) -> Prototype {
        let StackSlot { state, index, .. } = self.0;
        // SAFETY: the record is plain data, and a negative level counts slots down from the top.
        unsafe {
            let mut record: ffi::lua_Debug = mem::zeroed();
            let level = index - ffi::lua_gettop(state) - 1;
            ffi::lua_getinfo(state, level, c"sp".as_ptr(), &raw mut record);
            Prototype { number: record.bytecodeid, line: Line::of(&record, record.linedefined) }
        }
    }

    /// Visits the name and the value of each of the function's upvalues.
    pub fn for_each_upvalue(self, mut visit: impl FnMut(&[u8], Value<'_>)) {
        let StackSlot { state, index, .. } = self.0;
        // SAFETY: there is room for the value, which is pushed only if there is one, and stays on
        // top until `visit` has returned. The function keeps the name alive.
        unsafe {
            for number in (1..).take_while(|_| ffi::lua_checkstack(state, 1) != 0) {
                let name = ffi::lua_getupvalue(state, index, number);
                if name.is_null() {
                    break;
                }
                visit(CStr::from_ptr(name).to_bytes(), value(state, ffi::lua_gettop(state)));
                ffi::lua_pop(state, 1);
            }
        }
    }
}
