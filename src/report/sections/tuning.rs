//! The winner of `[tune]`.

use itertools::Itertools;

use crate::analysis::Results;
use crate::experiment::Tune;
use crate::report::digits::{Digits, count};
use crate::report::page::Page;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let Some(tune) = &results.experiment.tune else { return };
    page.heading(2, "Tuning");
    let found = results
        .experiment
        .schema
        .metric(&tune.metric)
        .zip(results.estimate(tune.cell, &tune.metric));
    let score = found.map_or("no value".to_owned(), |(metric, estimate)| {
        Digits::new(metric, [estimate]).estimate(estimate)
    });
    let effort = format!(
        "{} generations of {} candidates, with {} trials each",
        tune.generations,
        tune.population,
        count(tune.trials)
    );
    page.paragraph(format!("The search played {effort}. Its winner is cell {}. Measured afresh, on trials that the search never saw, its {} is {score}.", tune.cell, tune.metric));
    page.code(winner(results, tune));
    let at_bounds = at_bounds(results, tune);
    if !at_bounds.is_empty() {
        page.paragraph(format!(
            "The winner is at an end of its range in {}, so a wider range may do better.",
            at_bounds.join(", ")
        ));
    }
}

/// The searched parameters whose winning value is the least or the greatest allowed.
fn at_bounds<'a>(results: &Results<'_>, tune: &'a Tune) -> Vec<&'a str> {
    let cell = &results.experiment.cells[tune.cell];
    let won = |path: &str| cell.value(path)?.number();
    let spans = tune.ranges.iter();
    spans
        .filter(|span| [Some(span.from), Some(span.to)].contains(&won(&span.path)))
        .map(|span| &*span.path)
        .collect()
}

/// TOML to paste.
pub fn winner(results: &Results<'_>, tune: &Tune) -> String {
    let cell = &results.experiment.cells[tune.cell];
    let is_tuned = |path: &str| tune.ranges.iter().any(|span| *span.path == *path);
    let paths = cell.listing.paths.iter().filter(|path| is_tuned(path) || !cell.has_default(path));
    format!(
        "[params]\n{}",
        paths.filter_map(|path| Some(format!("{path} = {}\n", cell.value(path)?.toml()))).join("")
    )
}
