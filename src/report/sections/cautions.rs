//! What a reader must know before trusting the results.

use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::tuning;
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english::{count, counted};
use crate::game::{Metric, Role};
use crate::report::page::Page;
use crate::report::phrases::{name_of, with_distinct};
use crate::run::Sample;
use crate::stats::Estimate;

/// A caution names at most this many cells.
const MAX_NAMED: usize = 6;

/// How many of a cell's first games differ.
struct Variety {
    cell: usize,
    distinct: u64,
    among: u64,
}

impl Variety {
    fn is_poor(&self) -> bool {
        2 * self.distinct <= self.among
    }
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    page.list(
        chain!(
            repeats(results),
            distinct_games(results),
            rare_events(results),
            outside_engines(results)
        )
        .collect(),
    );
}

/// A clause for each reason why the numbers may mislead. These warnings open the report, and the
/// terminal and the headline repeat them.
pub fn warnings(results: &Results<'_>) -> Vec<String> {
    let experiment = results.experiment;
    let filter = experiment.filter.as_ref().filter(|filter| filter.undefined > 0).map(|filter| {
        format!(
            "where = `{}` is undefined for {}, which it keeps",
            filter.text,
            counted(filter.undefined, "setup")
        )
    });
    chain!(
        filter,
        unsolved(results),
        faulty_trials(results),
        few_games(results),
        tuning::warning(results)
    )
    .collect()
}

fn unsolved(results: &Results<'_>) -> Option<String> {
    let mut cells = results.outcomes.iter().filter(|outcome| outcome.is_unsolved());
    let why = cells.next()?.answer()?.notes.join(" ");
    let which = match (results.cells(), 1 + cells.count()) {
        (1, _) => "the game is".to_owned(),
        (all, count) => {
            format!("{count} of the {all} results {}", if count == 1 { "is" } else { "are" })
        }
    };
    Some(format!("{which} unsolved. {}", why.trim_end_matches('.')))
}

/// Each thing that went wrong in some games, sampled or computed, with how often in each cell.
fn faulty_trials(results: &Results<'_>) -> Vec<String> {
    let mut found: IndexMap<(String, String), Vec<(usize, String)>> = IndexMap::new();
    for (number, sample) in results.samples() {
        let metrics = results.experiment.cells[number].metrics();
        let all = sample.trials * results.experiment.seeds.len() as u64;
        let mut note = |metric: &Metric, fault: String, how_often: String| {
            found.entry((fault, advice(metric))).or_default().push((number, how_often))
        };
        for (index, metric) in
            metrics.iter().enumerate().filter(|(_, metric)| metric.role == Role::Warning)
        {
            let tally = sample.pooled(index);
            let Some(mean) = tally.estimate().filter(|mean| mean.value > 0.0) else { continue };
            let total = mean.value * tally.count() as f64;
            note(
                metric,
                metric.meaning().to_owned(),
                match tally.into_distribution() {
                    Some(times) => format!(
                        "{}, in {}",
                        counted(total.round() as u64, "time"),
                        share_of(all - times.count_of(0), all)
                    ),
                    None => of_the_games(metric, mean),
                },
            );
        }
        for (&index, &trials) in &sample.undefined {
            let metric @ Metric { name, help: formula, .. } = &metrics[index];
            note(
                metric,
                format!(
                    "{name} = `{formula}` was undefined or infinite, and those trials are left out of it"
                ),
                share_of(trials, all),
            );
        }
    }
    for (number, cell) in results.experiment.cells.iter().enumerate() {
        let warned = cell.metrics().iter().filter(|metric| metric.role == Role::Warning);
        for metric in warned.filter(|_| !cell.is_sampled()) {
            let share = results.estimate(number, &metric.name).filter(|share| share.value > 0.0);
            if let Some(share) = share {
                let cells = found.entry((metric.meaning().to_owned(), advice(metric))).or_default();
                cells.push((number, of_the_games(metric, share)));
            }
        }
    }
    let more = found
        .len()
        .checked_sub(MAX_NAMED + 1)
        .map(|more| format!("there are {} more such warnings", more + 1));
    found
        .iter()
        .take(MAX_NAMED)
        .map(|((fault, advice), cells)| format!("{fault} ({}){advice}", by_cell(results, cells)))
        .chain(more)
        .collect()
}

fn of_the_games(metric: &Metric, share: Estimate) -> String {
    format!("{} of the games", Digits::new(metric, [share]).value(share))
}

/// The cells whose trials had to repeat one another.
fn repeats(results: &Results<'_>) -> Option<String> {
    let repeating = |cell: usize| {
        results.distinct_trials(cell)?;
        Some((cell, with_distinct(results, cell, results.trials(cell)?, "trial")))
    };
    let found = (0..results.cells()).filter_map(repeating).collect_vec();
    (!found.is_empty()).then(|| {
        format!(
            "Some trials had to give the same result, and intervals and tests count them once: {}. More trials or seeds add nothing without more deals or openings.",
            by_cell(results, &found)
        )
    })
}

fn share_of(trials: u64, all: u64) -> String {
    format!("{} of {}", count(trials), counted(all, "trial"))
}

/// Means whose intervals rest on a handful of trials.
fn rare_events(results: &Results<'_>) -> Option<String> {
    let metric = results.shown()[0];
    let events = |(number, sample): (usize, &Sample)| {
        let tally = sample.pooled(results.experiment.cells[number].metric(&metric.name)?);
        let (usual, events) = tally.rare_events().filter(|_| !tally.is_rate())?;
        (events > 0).then(|| (number, format!("{} other than {usual}", counted(events, "trial"))))
    };
    let found = results.samples().filter_map(events).collect_vec();
    (!found.is_empty()).then(|| {
        format!(
            "The interval of {} may be too narrow, because it seldom varies ({}). Raise trials.",
            results.names().metric(metric),
            by_cell(results, &found)
        )
    })
}

fn few_games(results: &Results<'_>) -> Option<String> {
    let few = (0..results.cells())
        .filter_map(|cell| variety(results, cell))
        .filter(Variety::is_poor)
        .map(|Variety { cell, distinct, among }| {
            (cell, format!("{distinct} among the first {among}"))
        })
        .collect_vec();
    let (_, metric) = results.experiment.cells[few.first()?.0].metric_in_role(Role::Identity)?;
    let fault = format!(
        "there are few distinct games ({}), so the intervals describe those games and not the players",
        by_cell(results, &few)
    );
    Some(fault + &advice(metric))
}

fn advice(metric: &Metric) -> String {
    metric.advice.as_ref().map_or(String::new(), |advice| format!("; {advice}"))
}

fn distinct_games(results: &Results<'_>) -> Option<String> {
    let varieties = (0..results.cells()).filter_map(|cell| variety(results, cell)).collect_vec();
    let poorest = varieties.iter().min_by_key(|variety| 1000 * variety.distinct / variety.among);
    let Variety { distinct, among, .. } = poorest.filter(|variety| !variety.is_poor())?;
    if distinct == among {
        let which = if varieties.len() > 1 { " of a setup" } else { "" };
        return Some(format!("No game repeated among the first {among} trials{which}."));
    }
    let which = if varieties.len() > 1 { ", in the setup with the fewest" } else { "" };
    Some(format!("Distinct games: {distinct} among the first {among} trials{which}."))
}

fn variety(results: &Results<'_>, cell: usize) -> Option<Variety> {
    let (_, metric) = results.experiment.cells[cell].metric_in_role(Role::Identity)?;
    let games = results.distribution(cell, &metric.name)?;
    let among = games.total();
    (among > 1).then_some(Variety { cell, distinct: games.counts().len() as u64, among })
}

fn outside_engines(results: &Results<'_>) -> Option<String> {
    let count = results.experiment.cells.iter().filter(|cell| !cell.is_reproducible()).count();
    let cells = counted(count as u64, "setup");
    (count > 0).then(|| format!("Not reproducible: {cells} with an outside engine, whose moves playlab does not control. playlab verify skips them."))
}

/// The first few cells by name, each with what was found in it.
fn by_cell(results: &Results<'_>, found: &[(usize, String)]) -> String {
    let item = |(cell, detail): &(usize, String)| match results.cells() {
        1 => detail.clone(),
        _ => format!("{}: {detail}", name_of(results, *cell)),
    };
    let unnamed = found.len().saturating_sub(MAX_NAMED);
    let more = (unnamed > 0).then(|| format!("and {} more", counted(unnamed as u64, "setup")));
    found.iter().take(MAX_NAMED).map(item).chain(more).join("; ")
}
