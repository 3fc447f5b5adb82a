//! The winner of `[tune]`.

use itertools::Itertools;

use crate::analysis::Results;
use crate::digits::as_printed;
use crate::english::{capitalised, count, counted, listed};
use crate::experiment::{Cell, Factor, Tune};
use crate::game::{Listed, Value};
use crate::report::page::Page;
use crate::report::phrases::value;

/// A headline names the values of at most this many parameters.
const MAX_NAMED: usize = 3;

pub fn opening(results: &Results<'_>) -> Option<String> {
    let (tune, names) = (results.experiment.tune.as_ref()?, results.names());
    let (cell, metric) =
        (&results.experiment.cells[tune.cell], results.experiment.schema.metric(&tune.metric)?);
    let phrases = tune
        .ranges
        .iter()
        .filter_map(|span| names.phrase(&Factor::Parameters(vec![span.path.clone()]), cell));
    let found = match tune.ranges.len() {
        ..=MAX_NAMED => format!("Tuning chose {}", listed(&phrases.collect_vec(), "and")),
        many => format!("Tuning chose values for {many} parameters"),
    };
    let goal = tune.target.map_or(String::new(), |target| {
        format!(", where the goal is {}", as_printed(metric, target, None))
    });
    let fresh = if cell.is_sampled() { " on fresh trials" } else { "" };
    let score = value(metric, results.estimate(tune.cell, &tune.metric)?);
    Some(format!("{found}. {}{fresh}: {score}{goal}.", capitalised(&names.metric(metric))))
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    let Some(tune) = &results.experiment.tune else { return };
    page.heading(2, "Tuning");
    let effort = format!("{} generations of {} candidates", tune.generations, tune.population);
    let (points, trials) = (count(tune.population), counted(tune.trials, "trial"));
    let afresh =
        "Its winner was measured afresh, on trials that the search never saw. To use it, paste:";
    page.paragraph(match (results.experiment.cells[tune.cell].is_sampled(), &tune.halving[..]) {
        (true, []) => format!("The search played {effort}, with {trials} each. {afresh}"),
        (true, [_]) => format!("The search played every point, with {trials} each. {afresh}"),
        (true, rounds) => format!(
            "The search played all {points} points with {trials} each, and dropped the worse half after each of {} rounds. {afresh}",
            rounds.len()
        ),
        (false, []) => format!("The search computed {effort}. To use its winner, paste:"),
        (false, _) => format!("The search computed every point, {points} in all. To use its winner, paste:"),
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
        cell.value(&span.path)?.number().filter(|&won| span.hems_in(won))?;
        let won = results.names().phrase(&Factor::Parameters(vec![span.path.clone()]), cell)?;
        Some(format!("{won}, of {} to {}", span.from, span.to))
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
    let line = |Listed { path, field, .. }: &Listed| {
        let value = cell.value(path).filter(|_| is_wanted(path))?.toml();
        // A card's name may have any character, and its list may be set too.
        let key =
            if field.stat.is_some() { Value::Text(path.clone()).toml() } else { path.to_string() };
        Some(format!("{key} = {value}\n"))
    };
    format!("[params]\n{}", cell.listing.parameters.iter().filter_map(line).join(""))
}
