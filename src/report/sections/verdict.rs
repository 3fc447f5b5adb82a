//! Is the game broken? Sets out what the games found, and ranks several sets of rules.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};

use super::faults::{self, with_sections};
use super::limits::MAX_ROWS;
use crate::analysis::{Judged, Results};
use crate::english::{capitalised, counted, sentence};
use crate::game::{FindingsTable, Method};
use crate::report::page::{Page, TextTable};
use crate::report::phrases::{list_within, setup_of, setups_or_count};

/// The characters that the variants with one result may take in a headline.
const MAX_LIST: usize = 300;
/// The most variants of a cooperative game whose results a headline gives.
const MAX_TEAMS: usize = 3;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let judged = &results.judged;
    if judged.is_empty() {
        return;
    }
    page.heading(2, "Verdict");
    add_ranking(page, results);
    let mut offered = HashSet::new();
    for (number, one @ Judged { cells, findings, main_cell }) in
        with_sections(results).iter().enumerate()
    {
        if judged.len() > 1 {
            page.heading(3, setup_of(results, cells[0]));
            page.paragraphs(findings.conclusion.as_ref().filter(|_| findings.faults.is_empty()));
            page.paragraphs(findings.team_result.as_deref().map(sentence));
        }
        faults::add_table(page, one);
        page.list(findings.sentences.clone());
        results
            .diagnosis(*main_cell)
            .into_iter()
            .for_each(|diagnosis| faults::add_options(page, diagnosis, number == 0));
        faults::add_remedies(page, results, one, &mut offered);
        for FindingsTable { name, headings, rows, note } in &findings.tables {
            let mut table = TextTable::new(headings);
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
    page.paragraphs(
        results.experiment.cells.iter().filter_map(|cell| cell.nature?.promise()).unique(),
    );
}

/// Whether the game is broken, or which of its variants are.
pub fn opening(results: &Results<'_>) -> Option<String> {
    if let [only] = &results.judged[..] {
        return only.findings.verdict();
    }
    if results.experiment.cells.iter().all(|cell| cell.method != Method::Diagnose) {
        return perfect_play(results);
    }
    let mut ranked = results.judged.iter().collect_vec();
    ranked.iter().all(|judged| judged.findings.soundness.is_some()).then_some(())?;
    ranked.sort_by_key(|judged| &judged.findings.soundness);
    let (broken, others): (Vec<&Judged>, Vec<&Judged>) =
        ranked.iter().partition(|judged| !judged.findings.faults.is_empty());
    let (unsure, sound): (Vec<&Judged>, Vec<&Judged>) =
        others.iter().partition(|judged| judged.findings.could_hide_fault);
    let named = |some: &[&Judged]| {
        let cells = some.iter().map(|judged| judged.cells[0]).sorted().collect_vec();
        (!cells.is_empty()).then(|| setups_or_count(results, &cells))
    };
    let clauses = |judged: &Judged| {
        let faults = judged.findings.faults.iter().take(2).map(|fault| &fault.clause);
        format!("{}: {}", setup_of(results, judged.cells[0]), faults.format(", and "))
    };
    let all = ranked.len();
    let verdict = match (&broken[..], named(&sound), named(&unsure)) {
        ([], None, None) => return None,
        ([], Some(_), None) => format!("No fault found in any of the {all} variants."),
        ([], None, Some(_)) => {
            format!("Too little evidence to say whether any of the {all} variants is broken.")
        }
        ([], Some(sound), Some(unsure)) => {
            format!("Too little evidence to judge {unsure}. No fault found in {sound}.")
        }
        ([worst, ..], None, None) => {
            let in_all = if all == 2 { "both".to_owned() } else { format!("all {all}") };
            let (most, least) = (clauses(worst), clauses(broken[all - 1]));
            format!("Broken in {in_all} variants. The most broken is {most}. The least is {least}.")
        }
        ([worst, ..], sound, unsure) => {
            let rest = chain(
                sound.map(|sound| format!("no fault found in {sound}")),
                unsure.map(|unsure| format!("too little evidence to judge {unsure}")),
            );
            let (count, rest, most) = (broken.len(), rest.format(", and "), clauses(worst));
            format!("Broken in {count} of {all} variants, with {rest}. The most broken is {most}.")
        }
    };
    let team = |judged: &Judged| {
        let result = judged.findings.team_result.as_ref()?;
        Some(format!("For {}, {result}.", setup_of(results, judged.cells[0])))
    };
    let teams = results.judged.iter().filter_map(team).collect_vec();
    let teams = Some(teams).filter(|teams| teams.len() <= MAX_TEAMS).unwrap_or_default();
    Some(chain([verdict], teams).join(" "))
}

/// Each result of perfect play, with the rules that have it.
fn perfect_play(results: &Results<'_>) -> Option<String> {
    let mut by_result: IndexMap<&str, Vec<String>> = IndexMap::new();
    for Judged { cells, findings, .. } in &results.judged {
        by_result.entry(findings.result.as_ref()?).or_default().push(setup_of(results, cells[0]));
    }
    let clause = |(result, names): (&&str, &Vec<String>)| {
        let all = if by_result.len() == 1 { "all " } else { "" };
        let names = list_within(names, MAX_LIST)
            .filter(|_| all.is_empty())
            .unwrap_or_else(|| format!("{all}{}", counted(names.len() as u64, "variant")));
        format!("{result}: {names}.")
    };
    let mut clauses = by_result.iter().map(clause);
    let first = format!("With perfect play, {}", clauses.next()?);
    Some(chain([first], clauses.map(|clause| capitalised(&clause))).join(" "))
}

/// The sets of rules, from the most broken to the least. Empty if there is only one, if there are too
/// many to list, or if any cannot be ranked.
fn ranked<'r>(results: &'r Results<'_>) -> Vec<&'r Judged> {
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
    let mut table = TextTable::new(chain!(["rank", "game", "faults"], headings.iter().copied()));
    for (rank, Judged { cells, findings, .. }) in (1..).zip(ranked) {
        let fact = |&heading: &&str| {
            findings.facts.iter().find(|fact| fact.0 == heading).map(|fact| fact.1.clone())
        };
        let facts = headings.iter().map(fact).map(Option::unwrap_or_default);
        let faults = findings.faults.iter().map(|fault| &fault.clause).join("; ");
        let none = if findings.could_hide_fault { "too little evidence" } else { "none found" };
        let faults = if faults.is_empty() { none.to_owned() } else { faults };
        table.push(chain!([format!("{rank}"), setup_of(results, cells[0]), faults], facts));
    }
    page.table("ranking", table.without_blank_columns());
}
