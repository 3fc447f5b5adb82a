//! The one way by which text comes in, and errors that point back into it.

mod files;
mod problem;
mod read;
pub(crate) mod sheet;
mod source;
mod suggest;
pub(crate) mod table;

pub(crate) use files::{Files, Programs, Watch, beside};
pub use problem::Problem;
pub(crate) use read::{SAVE_AS_UTF_8, read_binary};
pub use source::{Place, Source};
pub(crate) use suggest::{choose_from, list, nearest};
