//! An experiment's finding in one line, for the list of them all.

use std::iter;

use indexmap::IndexMap;
use itertools::Itertools;

use super::results::{band_described, band_is_reached, band_tally};
use super::tournament::elo;
use super::verdict::opening;
use super::{cautions, comparisons, overview, setup_factors, setup_of, setups_or_count};
use crate::analysis::{Judged, Results, Sign};
use crate::experiment::{Factor, describe};
use crate::game::digits::Digits;
use crate::game::{Metric, Role};
use crate::stats::{Estimate, Rating};

/// A headline rates at most this many players.
const MAX_PLAYERS: usize = 8;

/// The first of these that the experiment has. What a file takes the trouble to ask for is
/// likeliest to be its question.
pub fn headline(results: &Results<'_>) -> String {
    let metric = results.experiment.shown()[0];
    let finding = opening(results)
        .or_else(|| ratings(results))
        .or_else(|| perfect_play(results, metric))
        .or_else(|| cells_in_band(results, metric))
        .or_else(|| largest_difference(results, metric))
        .or_else(|| breakdown(results, metric))
        .unwrap_or_else(|| range(results, metric));
    iter::once(finding.trim_end_matches('.').to_owned())
        .chain(cautions::warnings(results))
        .join(". Warning: ")
}

/// From the strongest down; in a gauntlet, the clear differences from the largest down.
fn ratings(results: &Results<'_>) -> Option<String> {
    let tournament = results.experiment.tournament.as_ref()?;
    let [standings] = &results.standings[..] else { return None };
    let mut players = standings.order.clone();
    let mut subject = "Elo".to_owned();
    if tournament.is_gauntlet() && standings.anchor == 0 {
        let size = |player: usize| standings.ratings[player].elo.map_or(f64::INFINITY, f64::abs);
        players.retain(|&player| is_clear(standings.ratings[player]));
        players.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
        subject = format!("Elo against {}", tournament.players[0]);
    }
    let rated = |&player: &usize| {
        let rating = standings.ratings[player];
        let brief =
            Rating { low: rating.elo.or(rating.low), high: rating.elo.or(rating.high), ..rating };
        format!("{} ({})", elo(brief), tournament.players[player])
    };
    let more = (players.len() > MAX_PLAYERS).then(|| "…".to_owned());
    let list = players.iter().take(MAX_PLAYERS).map(rated).chain(more).join(", ");
    Some(format!("{subject}: {}", if list.is_empty() { "no clear difference" } else { &list }))
}

/// Whether the interval, as printed, leaves out 0.
fn is_clear(rating: Rating) -> bool {
    rating.low.is_some_and(|low| low.round() > 0.0)
        || rating.high.is_some_and(|high| high.round() < 0.0)
}

/// Each result of perfect play, with the rules that have it.
fn perfect_play(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let mut by_result: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for Judged { cells, findings, .. } in
        results.judged.iter().filter(|_| metric.role == Role::Value)
    {
        if let Some(result) = &findings.result {
            by_result.entry(result).or_default().push(cells[0]);
        }
    }
    let is_alone = by_result.len() == 1;
    let phrase = |(result, cells): (&str, Vec<usize>)| {
        if is_alone {
            result.to_owned()
        } else {
            format!("{result} ({})", setups_or_count(results, &cells))
        }
    };
    (!by_result.is_empty())
        .then(|| format!("with perfect play: {}", by_result.into_iter().map(phrase).join(", ")))
}

fn cells_in_band(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let (_, range) = band_described(results.experiment)?;
    let groups = overview::groups(results, metric);
    let is_many = groups.iter().all(|(_, estimates)| estimates.len() > 1);
    let phrase = |(name, estimates): &(String, Vec<Estimate>)| {
        let tally = band_tally(results, metric, estimates);
        if name.is_empty() { tally } else { format!("{tally} with {name}") }
    };
    (is_many && band_is_reached(results, metric)).then(|| {
        format!("cells where {} is {range}: {}", metric.name, groups.iter().map(phrase).join("; "))
    })
}

/// The cell that is furthest from its baseline, among those that clearly differ from it.
fn largest_difference(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let rows = comparisons::telling(results).into_iter();
    let mut rows = rows.filter(|row| row.metric.name == metric.name).peekable();
    rows.peek()?;
    let clear = rows.filter(|row| matches!(row.sign(), Sign::Higher | Sign::Lower));
    let sized = clear.filter_map(|row| Some((row, row.estimate?.value.abs())));
    let Some((row, _)) = sized.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        return Some(format!("{}: no clear difference from the baseline", metric.name));
    };
    let ours = results.estimate(row.cell, &metric.name)?;
    let theirs = results.estimate(row.baseline, &metric.name)?;
    let [cell, baseline] = [row.cell, row.baseline].map(|cell| &results.experiment.cells[cell]);
    let changed =
        setup_factors(results.experiment).filter(|factor| factor.varies([cell, baseline]));
    let digits = Digits::new(metric, [ours, theirs]);
    Some(format!(
        "{}: {} ({}) against {} ({})",
        metric.name,
        digits.value(ours),
        setup_of(results, row.cell),
        digits.value(theirs),
        describe(baseline, changed)
    ))
}

/// The metric at the two ends of its first breakdown, if only one cell is sampled.
fn breakdown(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let (_, sample) = results.samples().exactly_one().ok()?;
    let mut breakdowns = results.experiment.breakdowns.iter();
    let (index, found) = breakdowns.find_position(|found| found.metric == metric.name)?;
    let groups =
        sample.groups(index).filter_map(|(value, tally)| Some((value?, tally.estimate()?)));
    let [first, .., last] = groups.collect_vec()[..] else { return None };
    let digits = Digits::new(metric, [first.1, last.1]);
    let end = |(value, estimate)| format!("{} ({} = {value})", digits.value(estimate), found.by);
    Some(format!("{}: from {} to {}", metric.name, end(first), end(last)))
}

/// The metric's value, or its least and greatest.
fn range(results: &Results<'_>, metric: &Metric) -> String {
    let ranked = best_known(results, metric);
    let digits = Digits::new(metric, ranked.iter().map(|&(_, estimate)| estimate));
    let (Some(&(highest, high)), Some(&(lowest, low))) = (ranked.first(), ranked.last()) else {
        let only = results
            .reading(0, &metric.name)
            .filter(|only| only.only_bounds.is_some() && results.cells() == 1);
        return format!(
            "{}: {}",
            metric.name,
            only.map_or("no value".to_owned(), |only| digits.reading(&only, 0))
        );
    };
    if ranked.len() == 1 {
        return format!("{}: {}", metric.name, digits.estimate(high));
    }
    if high.value == low.value {
        return format!("{}: {} throughout", metric.name, digits.value(high));
    }
    let end =
        |cell: usize, estimate| format!("{} ({})", digits.value(estimate), setup_of(results, cell));
    format!("{}: from {} to {}", metric.name, end(lowest, low), end(highest, high))
}

/// One estimate for each setup, the computed one if there is one, from the highest down.
fn best_known(results: &Results<'_>, metric: &Metric) -> Vec<(usize, Estimate)> {
    let experiment = results.experiment;
    let mut ranked = results.ranked(metric);
    if experiment.schema.factors.contains(&Factor::Method) {
        let setup = |cell: usize| describe(&experiment.cells[cell], setup_factors(experiment));
        ranked.sort_by_key(|&(cell, _)| (experiment.cells[cell].is_sampled(), cell));
        ranked = ranked.into_iter().unique_by(|&(cell, _)| setup(cell)).collect();
        ranked.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    }
    ranked
}
