//! The commands that only Shanghai has.

mod deals;
mod layout;
mod sketch;

pub use self::deals::Deals;
pub use self::layout::LayoutCommand;
