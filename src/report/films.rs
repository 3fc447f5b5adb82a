//! Chooses the few games that a report's web page lets the reader step through.

use itertools::Itertools;

use super::page::{Film, Page, film_html};
use super::phrases::setup_of;
use super::sections::faults::{self, replay_file};
use crate::analysis::Results;
use crate::english::{capitalised, count};
use crate::experiment::Cell;
use crate::game::{Better, Method, Metric, Monitor, Replay, Scale, Stop, Work};
use crate::random::Trial;
use crate::run::{Runner, play};

/// The bytes that one game may take in a report, and on a page of its own.
const ROOM: usize = 130_000;
const ROOM_ALONE: usize = 20_000_000;
/// The most faults that get a film.
const MAX_FOUND: usize = 4;
/// Typical and extreme games are sought among a cell's first trials: one part in `SOUGHT_SHARE` of
/// them, and at most `MAX_SOUGHT`.
const SOUGHT_SHARE: u64 = 20;
const MAX_SOUGHT: u64 = 500;

/// A page for one game.
pub fn page_of(title: &str, heading: &str, replay: &Replay, ending: Option<String>) -> Page {
    let mut page = Page::default();
    page.heading(1, title);
    page.films(
        None,
        vec![Film { title: capitalised(heading), file: None, html: film_html(replay, ROOM_ALONE) }],
    );
    page.paragraphs(ending);
    page
}

/// The games that show faults, and then one cell's typical game and its two extremes.
pub fn for_report(results: &Results<'_>, runner: &Runner<'_>) -> anyhow::Result<Vec<Film>> {
    let mut films = of_faults(results, runner)?;
    let experiment = results.experiment;
    let is_played = |&cell: &usize| {
        let cell = &experiment.cells[cell];
        cell.is_reproducible()
            && ((cell.is_sampled() && cell.method == Method::Simulate) || cell.is_diagnosed())
    };
    let winners = results
        .contests
        .iter()
        .map(|contest| contest.winner)
        .chain(experiment.tune.iter().map(|tune| tune.cell));
    if let Some(cell) = winners.chain(0..results.cells()).find(is_played) {
        films.extend(typical_and_extreme(results, runner, cell)?);
    }
    Ok(films)
}

fn of_setup(results: &Results<'_>, cell: usize) -> String {
    if results.experiment.setup_factors().next().is_some() {
        format!(" ({})", setup_of(results, cell))
    } else {
        String::new()
    }
}

fn of_faults(results: &Results<'_>, runner: &Runner<'_>) -> anyhow::Result<Vec<Film>> {
    let with_examples = faults::all(results).filter(|(.., fault)| fault.example.is_some());
    let mut films = Vec::new();
    for (judged, number, fault) in with_examples.take(MAX_FOUND) {
        let example = fault.example.as_ref();
        let best_line =
            judged.cells.iter().find_map(|&cell| match &results.experiment.cells[cell].work {
                Work::Compute(computation) => {
                    computation.retell(results.outcomes[cell].answer()?.best_line())
                }
                Work::Sample(_) => None,
            });
        let best_line = best_line.filter(|_| example.is_some_and(|example| example.is_best_line));
        let played = example
            .and_then(|example| example.trial)
            .map(|trial| filmed(results, runner, judged.main_cell, trial));
        let in_words =
            || Replay::new(example.map(|example| example.lines.clone()).unwrap_or_default());
        films.push(Film {
            title: format!("{}{}", capitalised(&fault.clause), of_setup(results, judged.main_cell)),
            file: Some(replay_file(judged, number, fault)),
            html: played
                .transpose()?
                .flatten()
                .unwrap_or_else(|| film_html(&best_line.unwrap_or_else(in_words), ROOM)),
        });
    }
    Ok(films)
}

fn filmed(
    results: &Results<'_>,
    runner: &Runner<'_>,
    cell: usize,
    trial: Trial,
) -> anyhow::Result<Option<String>> {
    let sampler = results.experiment.cells[cell].sampler();
    runner.once(cell, ("film", trial), |_| {
        Ok(sampler.and_then(|sampler| sampler.replay(trial)).map(|replay| film_html(&replay, ROOM)))
    })
}

/// The metric that tells games apart best: by preference one that is not a rate, then one that
/// the report shows, then one with a better and a worse end.
fn ranking_metric<'a>(results: &Results<'_>, cell: &'a Cell) -> Option<(usize, &'a Metric)> {
    let shown = results.shown();
    cell.measured().min_by_key(|(_, metric)| {
        (
            metric.scale == Scale::Rate,
            !shown.iter().any(|known| known.name == metric.name),
            metric.better.is_none(),
        )
    })
}

fn typical_and_extreme(
    results: &Results<'_>,
    runner: &Runner<'_>,
    number: usize,
) -> anyhow::Result<Vec<Film>> {
    let (cell, seed) = (&results.experiment.cells[number], results.experiment.seeds[0]);
    let (Some((index, metric)), Some(sample)) =
        (ranking_metric(results, cell), results.outcomes[number].sample())
    else {
        return Ok(Vec::new());
    };
    let sought = (sample.trials / SOUGHT_SHARE).min(MAX_SOUGHT);
    let measure =
        |_: Monitor<'_>| Ok::<_, Stop>(play(cell, seed, 0..sought, &())?.column(index).to_vec());
    let values: Vec<f64> = if sought > 2 {
        runner.once(number, ("values", seed, sought, metric), measure)?
    } else {
        Vec::new()
    };
    let ranked = (0..)
        .zip(values)
        .filter(|(_, value)| !value.is_nan())
        .sorted_by(|a, b| a.1.total_cmp(&b.1))
        .collect_vec();
    let words = match metric.better {
        Some(Better::Higher) => ["best", "worst"],
        Some(Better::Lower) => ["worst", "best"],
        None => ["highest", "lowest"],
    };
    let name = results.names().metric(metric);
    let picks = match ranked[..] {
        [lowest, .., highest] => {
            let ends = words.into_iter().zip([highest, lowest]).filter(|_| lowest.1 < highest.1);
            let ends = ends.map(|(word, pick)| {
                (format!("The {word} of the first {} games", count(sought)), pick)
            });
            let picks =
                [("A typical game".to_owned(), ranked[ranked.len() / 2])].into_iter().chain(ends);
            picks
                .map(|(title, (trial, value))| {
                    (trial, title, format!("; {name}: {}", (value * 1000.0).round() / 1000.0))
                })
                .collect()
        }
        _ => vec![(0, "The first game".to_owned(), String::new())],
    };
    let mut films = Vec::new();
    for (trial, title, value) in picks {
        let title = format!("{title}{}: trial {trial}{value}", of_setup(results, number));
        films.extend(
            filmed(results, runner, number, Trial { seed, number: trial })?.map(|html| Film {
                title,
                file: None,
                html,
            }),
        );
    }
    Ok(films)
}
