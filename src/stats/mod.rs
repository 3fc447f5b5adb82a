//! Statistics: pure functions, and accumulators that merge exactly in any order.
//! `docs/statistics.md` says which is used where.

mod elo;
mod equilibrium;
mod estimate;
mod evidence;
mod histogram;
mod mean;
mod median;
mod moments;
mod paired;
mod sprt;
mod student;
mod tally;

pub use elo::{MatchResult, Rating, Ratings};
pub use equilibrium::unexploitable_mix;
pub use estimate::{Estimate, Interval, effective_trials};
pub use evidence::{Evidence, Strictness};
pub use histogram::Histogram;
pub use median::median;
pub use paired::{Blocks, Difference, holm};
pub use sprt::{Decision, PointCounts, Sprt};
pub use tally::Tally;

/// The normal quantile that leaves 2.5% in each tail.
const Z_95: f64 = 1.959_963_984_540_054;
