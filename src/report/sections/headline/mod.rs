//! The automatic headline, which never says more than the intervals allow.

mod estimates;
mod matches;

use std::iter;

use itertools::Itertools;

use super::{best, claims, sprt, tuning, verdict};
use crate::analysis::Results;

/// The first kind of finding that applies. The kinds that a file must ask for come first, since
/// they are likeliest to answer its question.
pub fn automatic(results: &Results<'_>) -> String {
    let metric = results.shown()[0];
    let finding = sprt::opening(results)
        .or_else(|| best::opening(results))
        .or_else(|| tuning::opening(results))
        .or_else(|| verdict::opening(results))
        .or_else(|| matches::tournament(results))
        .or_else(|| matches::duel(results, metric))
        .or_else(|| estimates::in_band(results, metric))
        .or_else(|| estimates::against_baseline(results, metric))
        .or_else(|| estimates::breakdown(results, metric))
        .unwrap_or_else(|| estimates::range(results, metric));
    iter::once(finding).chain(claims::tally(results)).join(" ")
}
