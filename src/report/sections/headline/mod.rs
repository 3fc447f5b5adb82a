//! An experiment's answer, in a sentence or two that never say more than the intervals allow.

mod estimates;
mod matches;

use std::iter;

use itertools::Itertools;

pub use self::estimates::median;
pub use self::matches::sides;
use super::{best, cautions, claims, fill, sprt, tuning, verdict};
use crate::analysis::Results;

/// The author's wording, or else the automatic one.
pub fn answer(results: &Results<'_>) -> String {
    let own =
        results.experiment.presentation.headline.as_ref().map(|wording| fill(results, wording));
    own.filter(|own| !own.is_empty()).unwrap_or_else(|| automatic(results))
}

/// The answer with its warnings, for those who will read nothing else.
pub fn headline(results: &Results<'_>, answer: &str) -> String {
    let warnings =
        cautions::warnings(results).into_iter().map(|warning| format!("Warning: {warning}."));
    iter::once(answer.to_owned()).chain(warnings).join(" ")
}

/// The first of these that the experiment has. What a file takes the trouble to ask for is
/// likeliest to be its question.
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
