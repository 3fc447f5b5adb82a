//! What a reader must know before trusting the results.

use itertools::{Itertools, chain};

use super::names::name_of;
use crate::analysis::Results;
use crate::game::{Metric, Role};
use crate::report::digits::{Digits, counted};
use crate::report::page::Page;

/// A caution names at most this many cells.
const MAX_NAMED: usize = 6;

/// How many of a cell's first games differ.
struct Variety {
    cell: usize,
    distinct: u64,
    among: u64,
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    let metrics = &results.experiment.schema.metrics;
    let mishaps = metrics
        .iter()
        .filter(|metric| metric.role == Role::Mishap)
        .filter_map(|metric| mishap(results, metric));
    page.list(chain!(distinct_games(results), mishaps, outside_engines(results)).collect());
}

fn distinct_games(results: &Results<'_>) -> Option<String> {
    let varieties = (0..results.cells()).filter_map(|cell| variety(results, cell)).collect_vec();
    let few = varieties
        .iter()
        .filter(|variety| 2 * variety.distinct <= variety.among)
        .map(|Variety { cell, distinct, among }| {
            (*cell, format!("{distinct} among the first {among}"))
        })
        .collect_vec();
    if !few.is_empty() {
        let cure = "The intervals then describe those few games, not the players. Raise opening_plies, or give a player an error.";
        return Some(format!(
            "Warning: there are few distinct games ({}). {cure}",
            listed(results, &few)
        ));
    }
    let Variety { distinct, among, .. } =
        varieties.iter().min_by_key(|variety| 1000 * variety.distinct / variety.among)?;
    if distinct == among {
        let which = if varieties.len() > 1 { " of a cell" } else { "" };
        return Some(format!("No game repeated among the first {among} trials{which}."));
    }
    let which = if varieties.len() > 1 { ", in the cell with the fewest" } else { "" };
    Some(format!("Distinct games: {distinct} among the first {among} trials{which}."))
}

fn variety(results: &Results<'_>, cell: usize) -> Option<Variety> {
    let metric =
        results.experiment.cells[cell].metrics().iter().find(|metric| metric.is_identity())?;
    let games = results.distribution(cell, &metric.name)?;
    let among = games.total();
    (among > 1).then_some(Variety { cell, distinct: games.counts().len() as u64, among })
}

fn mishap(results: &Results<'_>, metric: &Metric) -> Option<String> {
    let rate = |cell: usize| {
        let rate = results.estimate(cell, &metric.name).filter(|rate| rate.value > 0.0)?;
        Some((cell, Digits::new(metric, [rate]).value(rate)))
    };
    let found = (0..results.cells()).filter_map(rate).collect_vec();
    (!found.is_empty()).then(|| {
        format!("Warning, {} ({}): {}.", metric.name, listed(results, &found), metric.help)
    })
}

fn outside_engines(results: &Results<'_>) -> Option<String> {
    let count = results.experiment.cells.iter().filter(|cell| !cell.is_reproducible()).count();
    let cells = counted(count as u64, "cell");
    (count > 0).then(|| format!("Not reproducible: {cells} with an outside engine, whose moves playlab does not control. playlab verify skips them."))
}

/// The first few cells by name, each with what was found in it.
fn listed(results: &Results<'_>, found: &[(usize, String)]) -> String {
    let item = |(cell, detail): &(usize, String)| match results.cells() {
        1 => detail.clone(),
        _ => format!("{}: {detail}", name_of(results, *cell)),
    };
    let unnamed = found.len().saturating_sub(MAX_NAMED);
    let more = (unnamed > 0).then(|| format!("and {} more", counted(unnamed as u64, "cell")));
    found.iter().take(MAX_NAMED).map(item).chain(more).join("; ")
}
