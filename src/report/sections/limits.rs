//! How much the tables of a report show.

/// A longer list of cells is summarised instead.
pub const MAX_ROWS: usize = 60;
/// Wider tables are split.
pub const MAX_VALUE_COLUMNS: usize = 4;
/// The percentiles that describe a distribution, and their headings.
pub const PERCENTILES: [u64; 7] = [0, 5, 25, 50, 75, 95, 100];
pub const PERCENTILE_HEADINGS: [&str; 7] =
    ["least", "5%", "25%", "median", "75%", "95%", "greatest"];
