//! The winner of `[tune]`.

use itertools::Itertools;

use crate::analysis::Results;
use crate::experiment::{Cell, Tune};
use crate::game::digits::{Digits, count};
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
    let effort = format!("{} generations of {} candidates", tune.generations, tune.population);
    let (cell, metric) = (tune.cell, &tune.metric);
    page.paragraph(if results.experiment.cells[cell].is_sampled() {
        format!("The search played {effort}, with {} trials each. Its winner is cell {cell}. Measured afresh, on trials that the search never saw, its {metric} is {score}.", count(tune.trials))
    } else {
        format!("The search computed {effort}. Its winner is cell {cell}, whose {metric} is {score}.")
    });
    page.code(winner(results, tune));
}

/// Names the searched parameters whose range may have held the winner back.
pub fn warning(results: &Results<'_>) -> Option<String> {
    let tune = results.experiment.tune.as_ref()?;
    let cell = &results.experiment.cells[tune.cell];
    let is_reached = |target: f64| {
        results
            .estimate(tune.cell, &tune.metric)
            .is_some_and(|found| (found.bounds().0..=found.bounds().1).contains(&target))
    };
    tune.target.is_none_or(|target| !is_reached(target)).then_some(())?;
    let hemmed_in = tune.ranges.iter().filter_map(|span| {
        let won = cell.value(&span.path)?.number().filter(|&won| span.hems_in(won))?;
        Some(format!("{} = {won} in [{}, {}]", span.path, span.from, span.to))
    });
    let hemmed_in = Some(hemmed_in.format("; ").to_string()).filter(|list| !list.is_empty())?;
    Some(format!(
        "tuning ended at or near the end of a range ({hemmed_in}), so a wider one may do better"
    ))
}

/// TOML to paste.
pub fn winner(results: &Results<'_>, tune: &Tune) -> String {
    let cell = &results.experiment.cells[tune.cell];
    let is_tuned = |path: &str| tune.ranges.iter().any(|span| *span.path == *path);
    parameters(cell, |path| is_tuned(path) || !cell.has_default(path))
}

/// Some of a cell's parameters, as TOML.
pub fn parameters(cell: &Cell, is_wanted: impl Fn(&str) -> bool) -> String {
    let paths = cell.listing.paths().filter(|path| is_wanted(path));
    format!(
        "[params]\n{}",
        paths.filter_map(|path| Some(format!("{path} = {}\n", cell.value(path)?.toml()))).join("")
    )
}
