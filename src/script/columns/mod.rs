//! Checks how a script reads the columns of its card lists.

mod mentions;
mod usage;

pub use self::usage::check_usage;
