//! Is the game broken? Sets out what the games found, and ranks several sets of rules.

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::{MAX_ROWS, setup_of};
use crate::analysis::{Judged, Results};
use crate::game::{FindingsTable, Nature};
use crate::report::page::{Page, Table};

/// More rule sets than this get a row in the ranking, and no section.
const MAX_SECTIONS: usize = 12;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let (natures, judged) = (natures(results), &results.judged);
    if natures.is_empty() && judged.is_empty() {
        return;
    }
    page.heading(2, if judged.is_empty() { "Kind of game" } else { "Verdict" });
    natures.into_iter().for_each(|paragraph| page.paragraph(paragraph));
    add_ranking(page, results);
    for Judged { cells, findings } in with_sections(results) {
        if judged.len() > 1 {
            page.heading(3, setup_of(results, cells[0]));
        }
        page.list(findings.sentences.clone());
        for FindingsTable { name, headings, rows, note } in &findings.tables {
            let mut table = Table::new(headings);
            rows.iter().for_each(|row| table.push(row));
            page.table(name, table);
            note.iter().for_each(|note| page.paragraph(note));
        }
    }
    judged
        .iter()
        .filter_map(|judged| judged.findings.advice.as_ref())
        .unique()
        .for_each(|advice| page.paragraph(advice));
}

/// The sets of rules whose findings are given in full.
pub fn with_sections<'r>(results: &'r Results<'_>) -> &'r [Judged] {
    if results.judged.len() <= MAX_SECTIONS { &results.judged } else { &[] }
}

/// From the most broken to the least. Empty unless there are a few, and all have a place.
pub fn ranked<'r>(results: &'r Results<'_>) -> Vec<&'r Judged> {
    let judged = &results.judged;
    if !(2..=MAX_ROWS).contains(&judged.len())
        || judged.iter().any(|judged| judged.findings.soundness.is_none())
    {
        return Vec::new();
    }
    judged.iter().sorted_by_key(|judged| &judged.findings.soundness).collect()
}

fn add_ranking(page: &mut Page, results: &Results<'_>) {
    let ranked = ranked(results);
    if ranked.is_empty() {
        return;
    }
    ranked
        .iter()
        .map(|judged| &judged.findings.ranked_by)
        .unique()
        .for_each(|how| page.paragraph(how));
    let headings: IndexSet<&str> = ranked
        .iter()
        .flat_map(|judged| &judged.findings.facts)
        .map(|(heading, _)| &**heading)
        .collect();
    let mut table = Table::new(chain!(["rank", "game"], headings.iter().copied()));
    for (rank, Judged { cells, findings }) in (1..).zip(ranked) {
        let fact = |&heading: &&str| {
            findings.facts.iter().find(|fact| fact.0 == heading).map(|fact| fact.1.clone())
        };
        let facts = headings.iter().map(fact).map(Option::unwrap_or_default);
        table.push(chain!([format!("{rank}"), setup_of(results, cells[0])], facts));
    }
    page.table("ranking", table.without_blank_columns());
}

/// A paragraph for each nature among the cells, which names the games that have it.
fn natures(results: &Results<'_>) -> Vec<String> {
    let cells = &results.experiment.cells;
    // The first cell of each game with each nature.
    let examples = (0..cells.len())
        .filter(|&cell| cells[cell].nature.is_some())
        .unique_by(|&cell| (cells[cell].nature, cells[cell].game()))
        .collect_vec();
    let name = |&cell: &usize| {
        let game = cells[cell].game();
        match examples.iter().filter(|&&other| cells[other].game() == game).count() {
            1 => game.to_owned(),
            _ => format!("{game} ({})", setup_of(results, cell)),
        }
    };
    let explain = |nature: Nature| {
        let games = examples.iter().filter(|&&cell| cells[cell].nature == Some(nature));
        nature.explain(&games.map(name).collect_vec())
    };
    examples.iter().filter_map(|&cell| cells[cell].nature).unique().map(explain).collect()
}
