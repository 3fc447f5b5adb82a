//! Published figures beside ours.

use std::iter::zip;

use itertools::chain;
use serde::{Deserialize, Serialize};

use crate::analysis::{ClaimVerdict, Results};
use crate::english;

use crate::digits::{self, Digits};
use crate::report::page::{Page, TableEntry, TextTable};

pub const HEADINGS: [&str; 6] = ["source", "what", "published", "playlab", "tolerance", "verdict"];
pub const METHOD: &str = "A figure differs when it is further from ours than the tolerance: half of its last printed digit, plus 2.576 standard errors, ours and the source's combined. A test is inconclusive if it could hardly have failed (the tolerance is over 10 points, or over half the way from the figure to 0 or to 100%), or failed only by a few rare events. A difference is a finding, not a failure.";

/// A verdict in words. The manifest keeps it for the list of all experiments.
#[derive(Debug, Serialize, Deserialize)]
pub struct ClaimRow {
    source: String,
    what: String,
    published: String,
    playlab: String,
    tolerance: String,
    pub verdict: String,
    /// The published figure, ours and the tolerance, unrounded, for the report to sort by.
    #[serde(skip)]
    values: [Option<f64>; 3],
}

impl ClaimRow {
    fn new(results: &Results<'_>, verdict: &ClaimVerdict<'_>) -> Self {
        let (claim, metric) = (verdict.claim, verdict.metric);
        let digits = telling_digits(verdict);
        let cell = results
            .names()
            .describe(&results.experiment.cells[claim.cell], &results.experiment.schema.factors);
        let name = results.names().metric(metric);
        let sample = claim
            .trials
            .map_or(String::new(), |trials| format!(" (n = {})", english::count(trials)));
        Self {
            source: claim.source.clone(),
            what: if cell.is_empty() { name } else { format!("{name}: {cell}") },
            published: digits::as_printed(metric, claim.value, claim.rounded_to) + &sample,
            playlab: digits.reading(&verdict.reading, 0),
            tolerance: verdict
                .tolerance
                .map_or("–".to_owned(), |tolerance| format!("±{}", digits.gap(tolerance))),
            verdict: match verdict.word() {
                Some(_) if verdict.is_inconclusive() => "inconclusive",
                word => word.unwrap_or("untested"),
            }
            .to_owned(),
            values: [
                Some(claim.value),
                verdict.reading.estimate.map(|ours| ours.value),
                verdict.tolerance,
            ],
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = TableEntry> {
        let numbers = zip([&self.published, &self.playlab, &self.tolerance], self.values);
        chain!(
            [&self.source, &self.what].map(TableEntry::from),
            numbers.map(|(text, value)| TableEntry::number(text, value)),
            [TableEntry::from(&self.verdict).strong_if(self.verdict == "differs")]
        )
    }
}

/// The usual digits, or as many more as let a reader reach the verdict from the numbers shown.
fn telling_digits(verdict: &ClaimVerdict<'_>) -> Digits {
    let usual = Digits::new(verdict.metric, verdict.reading.estimate);
    let (Some(estimate), Some(tolerance)) = (verdict.reading.estimate, verdict.tolerance) else {
        return usual;
    };
    let shows_verdict = |digits: &Digits| {
        let distance = (digits.as_read(estimate.value) - verdict.claim.value).abs();
        // The subtraction's rounding error must not decide the verdict.
        let noise = 4.0 * f64::EPSILON * verdict.claim.value.abs().max(distance);
        verdict.agrees() == Some(distance <= digits.as_read(tolerance) + noise)
    };
    usual.showing(estimate).and_finer().find(shows_verdict).unwrap_or(usual)
}

pub fn rows(results: &Results<'_>) -> Vec<ClaimRow> {
    results.verdicts.iter().map(|verdict| ClaimRow::new(results, verdict)).collect()
}

/// How the published figures fared, in a sentence.
pub fn tally(results: &Results<'_>) -> Option<String> {
    let rows = rows(results);
    if let [ClaimRow { published, verdict, .. }] = &rows[..] {
        let verdict =
            if verdict.ends_with('s') { verdict.clone() } else { format!("is {verdict}") };
        return Some(format!("The published figure, {published}, {verdict}."));
    }
    let kinds = [
        ("agrees", "agree"),
        ("differs", "differ"),
        ("inconclusive", "cannot be judged"),
        ("untested", "cannot be tested"),
    ];
    let part = |(verdict, verb): (&str, &str)| match rows
        .iter()
        .filter(|row| row.verdict == verdict)
        .count()
    {
        0 => None,
        1 if verdict.ends_with('s') => Some(format!("1 {verdict}")),
        count => Some(format!("{count} {verb}")),
    };
    let parts = Vec::from_iter(kinds.into_iter().filter_map(part));
    (!rows.is_empty()).then(|| {
        format!(
            "Of {} comparisons with published figures, {}.",
            rows.len(),
            english::listed(&parts, "and")
        )
    })
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    if results.verdicts.is_empty() {
        return;
    }
    page.heading(2, "Published figures");
    let mut table = TextTable::new(HEADINGS);
    for row in rows(results) {
        table.push(row.entries());
    }
    page.table("claims", table);
    page.paragraph(METHOD);
}
