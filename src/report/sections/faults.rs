//! One set of rules' faults: each with a game that shows it and a way to mend it, and its options.

use std::collections::HashSet;

use itertools::{Itertools, chain};

use super::settings::portable_name;
use super::tuning::parameters;
use crate::analysis::{Judged, Results};
use crate::digits::Digits;
use crate::english::count;
use crate::game::{Diagnosis, Fault, Method, Metric, OptionRecord, Scale};
use crate::report::page::{Page, Style, TableEntry, TextTable, one_line};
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
    let file = portable_name(&results.experiment.path);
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
        let link = |_| TableEntry {
            text: "a game".to_owned(),
            style: Style::Link(replay_file(judged, number, fault)),
        };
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

/// `is_first` says whether the columns have yet to be explained.
pub fn add_options(page: &mut Page, diagnosis: &Diagnosis, is_first: bool) {
    let is_tried = |record: &&OptionRecord| record.always.is_some();
    let (tried, others) = (
        diagnosis.options.iter().filter(is_tried),
        diagnosis.options.iter().filter(|record| !is_tried(record)),
    );
    let shown = chain(tried, others).take(MAX_OPTIONS).collect_vec();
    if shown.is_empty() {
        return;
    }
    let metric =
        Metric::new("score", if diagnosis.has_shares { Scale::Share } else { Scale::Real }, "");
    let digits = Digits::new(
        &metric,
        shown.iter().flat_map(|record| [record.takers, record.always, record.never]).flatten(),
    );
    let result = if diagnosis.has_shares { "its takers won" } else { "its takers scored" };
    let mut table = TextTable::new([
        "option",
        "offered",
        "taken",
        result,
        "always taking it",
        "never taking it",
    ]);
    for record in &shown {
        let [always, never] = [record.always, record.never]
            .map(|gain| gain.map_or(String::new(), |gain| digits.difference(gain)));
        table.push([
            record.option.clone(),
            count(record.offered),
            Digits::fixed(true, 0).number(record.taken as f64 / record.offered as f64),
            record.takers.map_or("–".to_owned(), |score| digits.estimate(score)),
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
    let more = (diagnosis.options.len() > shown.len()).then_some(" options.parquet has the rest.");
    page.paragraph(format!(
        "The options in skilled play. How an option's takers fared may only reflect when it is taken.{}{}",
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
        page.paragraph(format!(
            "The parameter {} bears on the finding that {}. To tune it, save this beside {} and run it:",
            remedy.parameter,
            fault.clause,
            portable_name(&results.experiment.path)
        ));
        let is_rule = |path: &str| {
            cell.listing
                .parameter(path)
                .is_some_and(|listed| listed.field.affects(Method::Simulate))
        };
        let written = parameters(cell, |path| is_rule(path) && !cell.has_default(path));
        page.code(format!("game = {}\n\n{written}{}", toml::Value::from(cell.game()), remedy.toml));
    }
}
