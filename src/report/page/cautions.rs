//! What a reader must know before trusting the results.

use itertools::Itertools;

use super::digits::{self, counted};
use super::{Page, name_of};
use crate::analysis::Results;
use crate::game::{Metric, Role};

/// A caution names at most this many cells.
const MAX_NAMED: usize = 6;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let cells = &results.experiment.cells;
    let named = |found: &[(usize, String)]| {
        let name = |(cell, detail): &(usize, String)| {
            if cells.len() == 1 {
                detail.clone()
            } else {
                format!("{}: {detail}", name_of(results, *cell))
            }
        };
        let more = found
            .len()
            .checked_sub(MAX_NAMED)
            .filter(|&more| more > 0)
            .map(|more| format!("and {} more", counted(more as u64, "cell")));
        found.iter().take(MAX_NAMED).map(name).chain(more).join("; ")
    };
    let mut cautions = Vec::new();

    let variety = (0..cells.len())
        .filter_map(|cell| Some((cell, distinct_games(results, cell)?)))
        .collect_vec();
    let few = variety
        .iter()
        .filter(|(_, (distinct, of))| 2 * distinct <= *of)
        .map(|&(cell, (distinct, of))| (cell, format!("{distinct} among the first {of}")))
        .collect_vec();
    if !few.is_empty() {
        let cure = "The intervals then describe those few games, not the players. Raise opening_plies, or give a player an error.";
        cautions.push(format!("Warning: there are few distinct games ({}). {cure}", named(&few)));
    } else if let Some((_, (distinct, of))) =
        variety.iter().min_by_key(|(_, (distinct, of))| 1000 * distinct / of)
    {
        cautions.push(format!(
            "Distinct games: {distinct} among the first {of} trials{}.",
            if variety.len() > 1 { ", in the cell with the fewest" } else { "" }
        ));
    }

    for metric in
        results.experiment.schema.metrics.iter().filter(|metric| metric.role == Role::Mishap)
    {
        let rate = |cell: usize| {
            results
                .estimate(cell, &metric.name)
                .filter(|rate| rate.value > 0.0)
                .map(|rate| (cell, digits::Digits::new(metric, [rate]).value(rate)))
        };
        let found = (0..cells.len()).filter_map(rate).collect_vec();
        cautions
            .extend((!found.is_empty()).then(|| {
                format!("Warning, {} ({}): {}.", metric.name, named(&found), metric.help)
            }));
    }

    let outside = cells.iter().filter(|cell| !cell.is_reproducible()).count() as u64;
    cautions.extend((outside > 0).then(|| format!("Not reproducible: {} with an outside engine, whose moves playlab does not control. playlab verify skips them.", counted(outside, "cell"))));
    page.list(cautions);
}

/// How many games differ, and among how many.
fn distinct_games(results: &Results<'_>, cell: usize) -> Option<(u64, u64)> {
    let metric = results.experiment.cells[cell].metrics().iter().position(Metric::is_identity)?;
    let tally = results.outcomes[cell].sample()?.pooled(metric);
    Some((tally.distribution()?.counts().len() as u64, tally.count())).filter(|&(_, of)| of > 1)
}
