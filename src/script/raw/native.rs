//! Calls from Luau into Rust.

use std::ffi::{c_int, c_void};
use std::mem;

use mlua::{Lua, ffi};

use super::context::in_call;
use super::frame::Frame;
use super::values::{Function, Table};
use crate::script::call::Call;
use crate::tabletop::Halt;

/// What a native function returns to the script.
pub enum Returned<'a> {
    Nothing,
    Flag(bool),
    Number(f64),
    /// A new list.
    Numbers(Vec<u32>),
    /// The item of a list at an index from 0.
    Item(Table<'a>, usize),
    /// The value and name of an upvalue, counted from 1, or nothing past the last upvalue.
    Upvalue(Function<'a>, usize),
}

pub type Native = for<'a> fn(&Call<'_>, Frame<'a>) -> Result<Returned<'a>, Halt>;

pub fn function(lua: &Lua, native: Native) -> mlua::Result<mlua::Function> {
    // SAFETY: one closure is left on the stack, and its upvalue is the `Native` that `trampoline`
    // expects.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_pushlightuserdata(state, native as *mut c_void);
            ffi::lua_pushcclosure(state, trampoline, 1);
        })
    }
}

unsafe extern "C-unwind" fn trampoline(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `function` made this closure, and a C function starts with room for 20 values.
    unsafe {
        let native = ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1));
        let native = mem::transmute::<*mut c_void, Native>(native);
        match in_call(state, ffi::lua_gettop(state) as usize, native) {
            Returned::Nothing => return 0,
            Returned::Flag(flag) => ffi::lua_pushboolean(state, flag.into()),
            Returned::Number(number) => ffi::lua_pushnumber(state, number),
            Returned::Numbers(numbers) => {
                ffi::lua_createtable(state, numbers.len() as c_int, 0);
                for (&number, place) in numbers.iter().zip(1..) {
                    ffi::lua_pushnumber(state, number.into());
                    ffi::lua_rawseti_(state, -2, place);
                }
            }
            Returned::Item(Table(list), item) => {
                _ = ffi::lua_rawgeti_(state, list.index, item as c_int + 1)
            }
            Returned::Upvalue(Function(function), number) => {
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
