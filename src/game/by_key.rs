//! A metric counted by key, such as landings by square.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::english::count;
use crate::input::Problem;

/// The most keys that one cell's metrics may have in all.
pub const MAX_KEYS: usize = 10_000;

/// One key of one metric.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MetricKey {
    /// The metric's position.
    pub metric: usize,
    pub key: String,
}

/// Something for each key, in the order in which the keys were met.
pub type ByKey<T> = IndexMap<MetricKey, T, FxBuildHasher>;

/// Refuses more `keys` than `most`. `within` says where they were met.
pub fn check_keys(keys: usize, most: usize, within: &str) -> Result<(), Problem> {
    if keys <= most {
        return Ok(());
    }
    let problem = Problem::new(format!("`count` is given over {} keys {within}", count(most)));
    Err(problem.help("use keys that come again, such as a card's name, or round a number"))
}
