//! An experiment's answer: the sentence or two that open its report.

use std::iter;

use itertools::Itertools;

use super::cautions;
use super::headline::automatic;
use super::wording::fill;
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
