//! Is the game broken? Sets out what the games found, and ranks several sets of rules.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};

use super::cards;
use super::faults::{self, with_sections};
use super::limits::MAX_ROWS;
use crate::analysis::{Judged, Results};
use crate::english::{capitalised, counted, sentence};
use crate::game::{Findings, FindingsTable, Method};
use crate::report::page::{Page, TextTable};
use crate::report::phrases::{list_within, setup_of, setups_or_count};

/// The characters that the variants with one result may take in a headline.
const MAX_LIST: usize = 300;
/// The most variants of a cooperative game whose results a headline gives.
const MAX_TEAMS: usize = 3;
/// The most variants whose faults a headline gives, and the most faults of each.
const MAX_FAULTY: usize = 3;
const MAX_CLAUSES: usize = 2;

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
            page.paragraphs(findings.reservation.as_ref().map(|why| format!("Provisional: {why}")));
            page.paragraphs(findings.conclusion.as_ref().filter(|_| findings.faults.is_empty()));
            page.paragraphs(findings.team_result.as_deref().map(sentence));
        }
        faults::add_table(page, one);
        page.list(findings.sentences.clone());
        faults::add_remedies(page, results, one, &mut offered);
        if let Some(diagnosis) = results.diagnosis(*main_cell) {
            faults::add_stand_ins(page, diagnosis);
            faults::add_options(page, diagnosis, number == 0);
            cards::add(page, diagnosis, if judged.len() > 1 { 4 } else { 3 }, number == 0);
        }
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
    results.judged.iter().all(|judged| judged.findings.soundness.is_some()).then_some(())?;
    let all = results.judged.len();
    let named = |is_wanted: &dyn Fn(&Findings) -> bool| {
        let some = results.judged.iter().filter(|judged| is_wanted(&judged.findings));
        let cells = some.map(|judged| judged.cells[0]).collect_vec();
        let every =
            if all == 2 { "both variants".to_owned() } else { format!("all {all} variants") };
        (!cells.is_empty())
            .then(|| if cells.len() == all { every } else { setups_or_count(results, &cells) })
    };
    let reasons = results.judged.iter().filter_map(|judged| judged.findings.reservation.as_ref());
    let provisional = named(&|found| found.reservation.is_some()).zip(reasons.clone().next()).map(
        |(some, why)| {
            let first = if reasons.clone().all_equal() { "" } else { "in the first, " };
            format!("Provisional for {some}: {first}{why}")
        },
    );
    let faulty = results.judged.iter().filter(|judged| !judged.findings.faults.is_empty());
    let faulty = faulty.sorted_by_key(|judged| &judged.findings.soundness).collect_vec();
    let faults = faulty.iter().take(MAX_FAULTY).map(|judged| {
        let clauses = judged.findings.faults.iter().take(MAX_CLAUSES).map(|fault| &fault.clause);
        format!("For {}, {}.", setup_of(results, judged.cells[0]), clauses.format("; "))
    });
    let more = match faulty.len().saturating_sub(MAX_FAULTY) {
        0 => None,
        1 => Some("One more variant has a fault.".to_owned()),
        more => Some(format!("{more} more variants have faults.")),
    };
    let unsure = named(&|found| found.faults.is_empty() && found.could_hide_fault);
    let sound = named(&|found| found.faults.is_empty() && !found.could_hide_fault);
    let verdict = chain!(
        provisional,
        faults,
        more,
        unsure.map(|unsure| format!("Too little evidence to judge {unsure}.")),
        sound.map(|sound| format!("No fault found for {sound}.")),
    );
    let team = |judged: &Judged| {
        let result = judged.findings.team_result.as_ref()?;
        Some(format!("For {}, {result}.", setup_of(results, judged.cells[0])))
    };
    let teams = results.judged.iter().filter_map(team).collect_vec();
    let teams = Some(teams).filter(|teams| teams.len() <= MAX_TEAMS).unwrap_or_default();
    Some(chain(verdict, teams).join(" ")).filter(|_| all > 0)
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
