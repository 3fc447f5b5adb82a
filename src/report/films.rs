//! Chooses the few games that a report's web page lets the reader step through.

use itertools::{Itertools, chain};

use super::page::{EmbeddedGame, Page, TextTable, film_html};
use super::phrases::setup_of;
use super::sections::faults::{self, replay_file};
use crate::analysis::{Judged, Results};
use crate::english::{capitalised, count};
use crate::experiment::Cell;
use crate::game::{
    Better, Brief, Example, Film, Method, Metric, Moment, Monitor, Replay, Scale, Stop, Work,
};
use crate::random::Trial;
use crate::run::{Runner, play};

/// The bytes that one game may take in a report, and on a page of its own.
const ROOM: usize = 300_000;
const ROOM_ALONE: usize = 20_000_000;
/// The bytes for the games of all the findings.
const ROOM_FOR_FINDINGS: usize = 1_500_000;
/// The findings whose games get a forecast.
const MAX_FORECASTS: usize = 4;
/// Typical and extreme games are sought among a cell's first trials: one part in `SOUGHT_SHARE` of
/// them, and at most `MAX_SOUGHT`.
const SOUGHT_SHARE: u64 = 20;
const MAX_SOUGHT: u64 = 500;

/// A page for one game. `measures` are the names and the values of its metrics.
pub fn page_of(
    title: &str,
    heading: &str,
    film: &Film,
    measures: Vec<[String; 2]>,
    fault: Option<String>,
) -> Page {
    let mut page = Page::default();
    page.heading(1, title);
    let html = film_html(film, ROOM_ALONE, false);
    page.games_to_step_through(
        None,
        vec![EmbeddedGame { title: capitalised(heading), file: None, html }],
    );
    page.paragraphs(fault);
    if !measures.is_empty() {
        let mut table = TextTable::new(["in this game", "value"]);
        measures.into_iter().for_each(|row| table.push(row));
        page.table("measures", table);
    }
    page
}

/// The games that show faults, and then one cell's typical game and its two extremes.
pub fn for_report(results: &Results<'_>, runner: &Runner<'_>) -> anyhow::Result<Vec<EmbeddedGame>> {
    let mut games = of_faults(results, runner)?;
    let experiment = results.experiment;
    let is_played = |&cell: &usize| {
        let cell = &experiment.cells[cell];
        cell.is_reproducible()
            && ((cell.is_sampled() && cell.method == Method::Simulate) || cell.is_diagnosed())
    };
    let winners = results.contests.iter().map(|contest| contest.winner);
    let tuned = experiment.tune.iter().map(|tune| tune.cell);
    if let Some(cell) =
        chain!(winners, tuned, by_difference(results), 0..results.cells()).find(is_played)
    {
        games.extend(typical_and_extreme(results, runner, cell)?);
    }
    Ok(games)
}

/// The cells that have a baseline, from the one that differs most from it. A baseline is the one setup
/// that lacks what the experiment is about.
fn by_difference(results: &Results<'_>) -> impl Iterator<Item = usize> {
    let metric = results.shown().first().map(|metric| &metric.name);
    let rows = results.comparisons.iter().filter(|row| Some(&row.metric.name) == metric);
    let sizes = rows.filter_map(|row| Some((row.cell, row.estimate?.value.abs())));
    sizes.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(cell, _)| cell)
}

fn of_setup(results: &Results<'_>, cell: usize) -> String {
    if results.experiment.setup_factors().next().is_some() {
        format!(" ({})", setup_of(results, cell))
    } else {
        String::new()
    }
}

fn of_faults(results: &Results<'_>, runner: &Runner<'_>) -> anyhow::Result<Vec<EmbeddedGame>> {
    let (mut games, mut bytes) = (Vec::new(), 0);
    for (judged, number, fault) in faults::all(results) {
        let Some(example) = fault.example.as_ref().filter(|_| bytes < ROOM_FOR_FINDINGS) else {
            continue;
        };
        let foresight = f64::from(games.len() < MAX_FORECASTS);
        let html = match example.trial {
            Some(trial) => filmed(
                results,
                runner,
                judged.main_cell,
                trial,
                example.moment.as_ref(),
                foresight,
            )?,
            None => None,
        };
        let html = html.unwrap_or_else(|| {
            let film =
                Film { moment: example.moment.clone(), ..retold(results, judged, example).into() };
            film_html(&film, ROOM, true)
        });
        bytes += html.len();
        let title =
            format!("{}{}", capitalised(&fault.clause), of_setup(results, judged.main_cell));
        games.push(EmbeddedGame { title, file: Some(replay_file(judged, number, fault)), html });
    }
    Ok(games)
}

/// An example that is none of the trials, with scenes if its game can give them.
fn retold(results: &Results<'_>, judged: &Judged, example: &Example) -> Replay {
    let retell = |&cell: &usize| match &results.experiment.cells[cell].work {
        Work::Compute(computation) if example.is_best_line => {
            computation.retell(results.outcomes[cell].answer()?.best_line())
        }
        Work::Sample(sampler) if !example.moves.is_empty() => {
            sampler.extras().retell(&example.moves)
        }
        _ => None,
    };
    judged.cells.iter().find_map(retell).unwrap_or_else(|| Replay::new(example.lines.clone()))
}

/// `finding` is the moment at which a finding's game opens.
fn filmed(
    results: &Results<'_>,
    runner: &Runner<'_>,
    cell: usize,
    trial: Trial,
    finding: Option<&Moment>,
    foresight: f64,
) -> anyhow::Result<Option<String>> {
    let Some(sampler) = results.experiment.cells[cell].sampler() else { return Ok(None) };
    let brief = Brief { viewer: None, foresight };
    runner.once(cell, ("film", trial, brief, finding), |_| {
        let film =
            sampler.extras().film(trial, brief)?.or_else(|| sampler.replay(trial).map(Film::from));
        Ok(film.map(|film| {
            let film = Film { moment: finding.cloned().or(film.moment), ..film };
            film_html(&film, ROOM, finding.is_some())
        }))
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
) -> anyhow::Result<Vec<EmbeddedGame>> {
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
        let html = filmed(results, runner, number, Trial { seed, number: trial }, None, 1.0)?;
        films.extend(html.map(|html| EmbeddedGame { title, file: None, html }));
    }
    Ok(films)
}
