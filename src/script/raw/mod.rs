//! Luau's C API, without `mlua`'s overhead, for the calls that are made millions of times.
//!
//! Everything exported is safe. A [`Table`] or a [`Function`] is a stack slot that holds such a
//! value for its whole lifetime, and whatever is pushed here is popped before returning. Luau
//! raises errors as C++ exceptions, so each function that Luau calls is `C-unwind`.

mod context;
mod entry;
mod frame;
mod line;
mod native;
mod power;
mod steps;
mod values;

pub use self::context::{enter, entry_point};
pub use self::entry::EntryPoint;
pub use self::frame::Frame;
pub use self::line::{Line, chunk_name, file_of};
pub use self::native::{Native, Returned, function};
pub use self::steps::count_steps;
pub use self::values::{Function, Prototype, Table, Value, is_index};
