//! The one way by which text comes in, and errors that point back into it.

mod decode;
mod files;
mod problem;
mod source;
pub(crate) mod spreadsheet;
mod suggest;

pub(crate) use files::Files;
pub use problem::Problem;
pub use source::{Place, Source};
pub(crate) use suggest::{choose_from, list, nearest};
