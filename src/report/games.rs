//! The few games that a report's page steps through.

use itertools::Itertools;

use super::page::{Game, Page, film};
use super::sections::faults::replay_file;
use super::sections::setup_of;
use super::sections::verdict::with_sections;
use crate::analysis::Results;
use crate::english::{capitalised, count};
use crate::experiment::Cell;
use crate::game::{Better, Method, Metric, Monitor, Replay, Scale, Stop, Work};
use crate::random::Trial;
use crate::run::{Runner, play};

/// In bytes, for one game in a report and for one on a page of its own.
const ROOM: usize = 130_000;
const ROOM_ALONE: usize = 20_000_000;
const MAX_FOUND: usize = 4;
/// The telling games are sought among the first of a cell's trials: this share, and at most so many.
const SOUGHT_SHARE: u64 = 20;
const MAX_SOUGHT: u64 = 500;

/// A page for one game.
pub fn page_of(title: &str, heading: &str, replay: &Replay, ending: Option<String>) -> Page {
    let mut page = Page::default();
    page.heading(1, title);
    page.games(
        None,
        vec![Game { title: capitalised(heading), file: None, film: film(replay, ROOM_ALONE) }],
    );
    page.paragraphs(ending);
    page
}

/// Those behind the findings, and then a typical game and the extremes.
pub fn telling(results: &Results<'_>, runner: &Runner<'_>) -> anyhow::Result<Vec<Game>> {
    let mut games = found(results, runner)?;
    let experiment = results.experiment;
    let is_played = |&cell: &usize| {
        let cell = &experiment.cells[cell];
        cell.is_reproducible()
            && ((cell.is_sampled() && cell.method == Method::Simulate)
                || cell.is_thoroughly_examined())
    };
    let winners = results
        .contests
        .iter()
        .map(|contest| contest.winner)
        .chain(experiment.tune.iter().map(|tune| tune.cell));
    if let Some(cell) = winners.chain(0..results.cells()).find(is_played) {
        games.extend(typical_and_extreme(results, runner, cell)?);
    }
    Ok(games)
}

fn of_setup(results: &Results<'_>, cell: usize) -> String {
    if results.experiment.setup_factors().next().is_some() {
        format!(" ({})", setup_of(results, cell))
    } else {
        String::new()
    }
}

fn found(results: &Results<'_>, runner: &Runner<'_>) -> anyhow::Result<Vec<Game>> {
    let faults = with_sections(results).iter().flat_map(|judged| {
        judged.findings.faults.iter().enumerate().map(move |fault| (judged, fault))
    });
    let mut games = Vec::new();
    for (judged, (number, fault)) in
        faults.filter(|(_, (_, fault))| fault.example.is_some()).take(MAX_FOUND)
    {
        let example = fault.example.as_ref();
        let best_line =
            judged.cells.iter().find_map(|&cell| match &results.experiment.cells[cell].work {
                Work::Compute(computation) => {
                    computation.retell(results.outcomes[cell].answer()?.best_line())
                }
                Work::Sample(_) => None,
            });
        let played = example
            .and_then(|example| example.trial)
            .map(|trial| filmed(results, runner, judged.main_cell, trial));
        let in_words =
            || Replay::new(example.map(|example| example.lines.clone()).unwrap_or_default());
        games.push(Game {
            title: format!("{}{}", capitalised(&fault.clause), of_setup(results, judged.main_cell)),
            file: Some(replay_file(judged, number, fault)),
            film: played
                .transpose()?
                .flatten()
                .unwrap_or_else(|| film(&best_line.unwrap_or_else(in_words), ROOM)),
        });
    }
    Ok(games)
}

fn filmed(
    results: &Results<'_>,
    runner: &Runner<'_>,
    cell: usize,
    trial: Trial,
) -> anyhow::Result<Option<String>> {
    let sampler = results.experiment.cells[cell].sampler();
    runner.once(cell, ("film", trial), |_| {
        Ok(sampler.and_then(|sampler| sampler.replay(trial)).map(|replay| film(&replay, ROOM)))
    })
}

/// The metric that tells games apart best: one with many values, and a direction if it may.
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
) -> anyhow::Result<Vec<Game>> {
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
    let mut games = Vec::new();
    for (trial, title, value) in picks {
        let title = format!("{title}{}: trial {trial}{value}", of_setup(results, number));
        games.extend(
            filmed(results, runner, number, Trial { seed, number: trial })?.map(|film| Game {
                title,
                file: None,
                film,
            }),
        );
    }
    Ok(games)
}
