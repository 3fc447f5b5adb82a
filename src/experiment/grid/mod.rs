//! From `[params]`, `[grid]` and `[[cases]]` to cells.

mod assignment;
mod axis;
mod case;
mod cell;
mod expand;
mod filter;
mod layers;
mod measures;
mod tournament;
mod unused;

pub use self::assignment::{assign_all, overriding};
pub use self::axis::{AxisPaths, RANGE_KEYS};
pub use self::case::CaseReader;
pub use self::cell::Cell;
pub use self::expand::{Context, Expansion, expand_cases};
pub use self::filter::{Filter, Filtered};
pub use self::layers::Layers;
pub use self::measures::UserMetrics;
pub use self::tournament::{TOURNAMENT_KEYS, Tournament, TournamentFormat};

const MAX_CELLS: u64 = 1_000_000;
pub const MAX_TRIALS: u64 = 1_000_000_000_000;
pub const DEFAULT_TRIALS: u64 = 10_000;
