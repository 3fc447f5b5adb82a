//! The commands that only Shanghai has.

mod deals;
mod layout;
mod train;

pub use self::deals::Deals;
pub use self::layout::LayoutCommand;
pub use self::train::Train;
