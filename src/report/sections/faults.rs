//! One set of rules' faults: each with a game that shows it and a way to mend it, and its options.

use std::collections::HashSet;

use itertools::{Itertools, chain};

use super::settings::as_from_here;
use super::tuning::parameters;
use crate::analysis::{Judged, Results};
use crate::digits::Digits;
use crate::english::{count, one_line};
use crate::game::{Diagnosis, Fault, Method, OptionRecord, StandIn};
use crate::report::page::{Page, Style, TableEntry, TextTable};
use crate::run::replay_command;

/// More rule sets than this get a row in the ranking, and no section.
const MAX_SECTIONS: usize = 12;
const MAX_OPTIONS: usize = 24;

/// The sets of rules whose findings are given in full.
pub fn with_sections<'r>(results: &'r Results<'_>) -> &'r [Judged] {
    if results.judged.len() <= MAX_SECTIONS { &results.judged } else { &[] }
}

/// The faults of the sets of rules [`with_sections`], each with its position among the faults of its set.
pub fn all<'r>(results: &'r Results<'_>) -> impl Iterator<Item = (&'r Judged, usize, &'r Fault)> {
    with_sections(results).iter().flat_map(|judged| {
        let faults = judged.findings.faults.iter().enumerate();
        faults.map(move |(number, fault)| (judged, number, fault))
    })
}

pub fn replay_file(judged: &Judged, number: usize, fault: &Fault) -> String {
    format!("replays/{}-{}-{}.txt", judged.main_cell, number + 1, <&str>::from(fault.kind))
}

/// The name and the text of each game that the report links to.
pub fn replays(results: &Results<'_>) -> Vec<(String, String)> {
    let file = as_from_here(&results.experiment.path);
    let replay = |(judged, number, fault): (&Judged, usize, &Fault)| {
        let example = fault.example.as_ref()?;
        let command = example
            .trial
            .map(|trial| replay_command(results.experiment, &file, judged.main_cell, trial));
        let lines = chain!([fault.text()], command, [String::new()], example.lines.iter().cloned());
        Some((
            replay_file(judged, number, fault),
            lines.map(|line| one_line(&line) + "\n").collect(),
        ))
    };
    all(results).filter_map(replay).collect()
}

pub fn add_table(page: &mut Page, judged: &Judged) {
    let mut table = TextTable::new(["kind", "finding", "example"]);
    for (number, fault) in judged.findings.faults.iter().enumerate() {
        let link =
            |_| TableEntry::from("a game").styled(Style::Game(replay_file(judged, number, fault)));
        let kind = <&str>::from(fault.kind).replace('_', " ");
        table.push([
            kind.into(),
            fault.text().into(),
            fault.example.as_ref().map(link).unwrap_or_default(),
        ]);
    }
    if table.row_count() > 0 {
        page.table("findings", table.without_blank_columns());
    }
}

/// How other players fare in a skilled player's place.
pub fn add_stand_ins(page: &mut Page, diagnosis: &Diagnosis) {
    if diagnosis.stand_ins.is_empty() {
        return;
    }
    let Diagnosis { stand_ins, has_shares, sides, .. } = diagnosis;
    let digits = Digits::of(*has_shares, stand_ins.iter().map(|row| row.result));
    let has_teams = sides.iter().any(|side| side.len() > 1);
    page.paragraph(match (sides.len(), has_teams) {
        (1, _) => "How good the players are: the result of each kind of player by itself, on the same deals.",
        (_, true) => "How good the players are: each of these takes the seats of one team in turn, against skilled players and on the same deals.",
        (_, false) => "How good the players are: each of these takes one seat in turn, among skilled players and on the same deals.",
    });
    let mut table =
        TextTable::new(["player", if *has_shares { "wins" } else { "score" }, "difference"]);
    for StandIn { player, result, gain } in stand_ins {
        let (result, gain) = (
            TableEntry::of(*result, |it| digits.range(it)),
            TableEntry::of(*gain, |it| digits.difference(it)),
        );
        table.push([player.into(), result, gain]);
    }
    page.table("players", table);
}

/// `is_first` says whether the columns have yet to be explained.
pub fn add_options(page: &mut Page, diagnosis: &Diagnosis, is_first: bool) {
    let is_tried = |record: &&OptionRecord| record.always.is_some();
    let plain = diagnosis.options.iter().filter(|record| !record.names_card);
    let (tried, others) =
        (plain.clone().filter(is_tried), plain.filter(|record| !is_tried(record)));
    let shown = chain(tried, others).take(MAX_OPTIONS).collect_vec();
    if shown.is_empty() {
        return;
    }
    let estimates = shown.iter().flat_map(|record| [record.takers, record.always, record.never]);
    let digits = if diagnosis.has_shares {
        Digits::fixed(true, 1)
    } else {
        Digits::of(false, estimates.flatten())
    };
    let result = if diagnosis.has_shares { "its takers won" } else { "its takers scored" };
    let mut table = TextTable::new([
        "option",
        "decision",
        "offered",
        "taken",
        result,
        "always taking it",
        "never taking it",
    ]);
    let has_decisions = !shown.iter().map(|record| &record.decision).all_equal();
    for record in &shown {
        let [always, never] = [record.always, record.never]
            .map(|gain| TableEntry::of(gain, |it| digits.difference(it)));
        let taken = record.taken as f64 / record.offered as f64;
        table.push([
            record.option.clone().into(),
            record.decision.clone().filter(|_| has_decisions).unwrap_or_default().into(),
            count(record.offered).into(),
            TableEntry::rounded(taken, Digits::fixed(true, 0)),
            TableEntry::of(record.takers, |it| digits.estimate(it)).or("–"),
            always,
            never,
        ]);
    }
    page.table("options", table.without_blank_columns());
    if !is_first {
        return;
    }
    let unit = if diagnosis.has_shares { ", in points of their wins" } else { "" };
    let tried = shown.iter().any(is_tried).then(|| {
        format!(" The last two columns show cause: what a skilled player gains or loses by that rule, on the same deals{unit}.")
    });
    let decision =
        has_decisions.then_some(" A decision is the line of the script that offers the option.");
    let more = (diagnosis.options.len() > shown.len()).then_some(" options.parquet has the rest.");
    page.paragraph(format!(
        "The options in skilled play. How an option's takers fared may only reflect when it is taken.{}{}{}",
        decision.unwrap_or_default(),
        tried.unwrap_or_default(),
        more.unwrap_or_default()
    ));
}

/// `offered` are the parameters that the report has already proposed to tune.
pub fn add_remedies<'a>(
    page: &mut Page,
    results: &Results<'_>,
    judged: &'a Judged,
    offered: &mut HashSet<&'a str>,
) {
    let cell = &results.experiment.cells[judged.main_cell];
    let remedies =
        judged.findings.faults.iter().filter_map(|fault| Some((fault, fault.remedy.as_ref()?)));
    for (fault, remedy) in remedies.filter(|(_, remedy)| offered.insert(&remedy.parameter)) {
        let (file, parameter) = (as_from_here(&results.experiment.path), &remedy.parameter);
        let (method, purpose) = match (remedy.confirms, fault.subject.as_deref()) {
            (true, Some(card)) => (
                Method::Diagnose,
                format!("To confirm the new cost of {card} with players who train afresh"),
            ),
            _ => (
                Method::Simulate,
                format!(
                    "The parameter {parameter} bears on the finding that {}. To tune it",
                    fault.clause
                ),
            ),
        };
        page.paragraph(format!("{purpose}, save this beside {file} and run it:"));
        let is_kept = |path: &str| {
            let listed = cell.listing.parameter(path).filter(|listed| listed.field.affects(method));
            let is_chosen =
                listed.is_some_and(|listed| listed.is_kind() || !cell.has_default(path));
            is_chosen && !(remedy.confirms && path == parameter)
        };
        let (game, method) = (toml::Value::from(cell.game()), method.name());
        page.code(format!(
            "game = {game}\nmethod = \"{method}\"\n\n{}{}",
            parameters(cell, is_kept),
            remedy.toml
        ));
    }
}
