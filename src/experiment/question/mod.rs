//! What a file asks of its cells: comparisons, claims, breakdowns, searches and when to stop.

mod baseline;
mod best;
mod breakdown;
mod claim;
mod goal;
mod precision;
mod tune;

pub use self::baseline::link_baselines;
pub use self::best::{BEST_KEYS, Best};
pub use self::breakdown::{BREAKDOWN_KEYS, Breakdown};
pub use self::claim::{CLAIM_KEYS, Claim};
pub use self::goal::Goal;
pub use self::precision::{Aim, PRECISION_KEYS, Precision, SPRT_KEYS, read_sprt};
pub use self::tune::{Candidate, TUNE_KEYS, Tune};
