//! An experiment's finding in one line, for the list of them all.

use super::names::name_of;
use super::tournament::elo;
use crate::analysis::{Results, Standings};
use crate::experiment::Tournament;
use crate::report::digits::Digits;

pub fn headline(results: &Results<'_>) -> String {
    match (&results.experiment.tournament, &results.standings[..]) {
        (Some(tournament), [standings]) => leader(tournament, standings),
        _ => first_metric(results),
    }
}

/// The rating of the strongest player other than the anchor.
fn leader(tournament: &Tournament, standings: &Standings) -> String {
    let order = standings.order();
    let leader = if order[0] == standings.anchor { order[1] } else { order[0] };
    format!(
        "{}: Elo {}, with {} at 0",
        tournament.players[leader],
        elo(standings.ratings[leader]),
        tournament.players[standings.anchor]
    )
}

/// The value of the first metric shown, or its least and greatest.
fn first_metric(results: &Results<'_>) -> String {
    let metric = results.experiment.shown()[0];
    let ranked = results.ranked(metric);
    let digits = Digits::new(metric, ranked.iter().map(|&(_, estimate)| estimate));
    let (Some(&(highest, high)), Some(&(lowest, low))) = (ranked.first(), ranked.last()) else {
        return format!("{}: no value", metric.name);
    };
    if ranked.len() == 1 {
        return format!("{}: {}", metric.name, digits.estimate(high));
    }
    if high.value == low.value {
        return format!("{}: {} throughout", metric.name, digits.value(high));
    }
    let end =
        |cell: usize, estimate| format!("{} ({})", digits.value(estimate), name_of(results, cell));
    format!("{}: from {} to {}", metric.name, end(lowest, low), end(highest, high))
}
