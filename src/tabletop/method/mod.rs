//! The methods `simulate`, `exact` and `solve`, as work for the runner.

mod exact;
mod guest;
mod lineup;
pub mod rehearsal;
mod simulate;
mod solve;
mod watch;

pub use self::exact::Exact;
pub use self::lineup::{Lineup, Roster};
pub use self::simulate::Simulation;
pub use self::solve::Solve;
