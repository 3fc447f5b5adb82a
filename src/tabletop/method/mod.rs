//! The methods `simulate`, `exact` and `solve`, as work for the runner.

mod exact;
mod fixture;
mod guest;
mod lineup;
mod points;
pub mod rehearsal;
mod seating;
mod simulate;
mod solve;
mod watch;

pub use self::exact::Exact;
pub use self::fixture::Fixture;
pub use self::lineup::{Lineup, Roster};
pub use self::points::seat_metric;
pub use self::seating::{Seating, seatings};
pub use self::simulate::Simulation;
pub use self::solve::Solve;
