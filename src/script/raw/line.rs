//! Lines of a script's files, and the chunk names by which Luau tells the files apart.

use std::ffi::{CStr, c_int};

use mlua::ffi;

const CHUNK: &str = "script";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The file's number in its program.
    pub file: usize,
    /// Counted from 1.
    pub number: usize,
}

impl Line {
    pub const FIRST: Self = Self { file: 0, number: 1 };

    /// A line of the function that `record` describes, unless that is playlab's own.
    ///
    /// # Safety
    /// `lua_getinfo` has filled in the record's source, and the function is still alive.
    pub(super) unsafe fn of(record: &ffi::lua_Debug, number: c_int) -> Option<Self> {
        // SAFETY: the source is a C string that the function owns.
        let chunk = unsafe { CStr::from_ptr(record.source) }.to_str().ok()?;
        Some(Self { file: file_of(chunk.strip_prefix('=')?)?, number: number.try_into().ok()? })
    }
}

/// Luau starts an error with the name of its chunk, less the `=`.
pub fn chunk_name(file: usize) -> String {
    if file == 0 { format!("={CHUNK}") } else { format!("={CHUNK}{file}") }
}

/// The number of the file that Luau's errors call `name`.
pub fn file_of(name: &str) -> Option<usize> {
    match name.strip_prefix(CHUNK)? {
        "" => Some(0),
        number => number.parse().ok(),
    }
}
