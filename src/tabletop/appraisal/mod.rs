//! What can be said of a player besides its results: what it does, and how far it can be exploited.

mod exploitability;
mod habits;

pub use self::exploitability::exploitability;
pub use self::habits::habits;
