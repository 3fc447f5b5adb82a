//! What the sequential test decided of each match.

use itertools::Itertools;

use super::limits::MAX_ROWS;
use super::tournament::elo_gap;
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english::{count, listed};
use crate::report::page::{Page, TableEntry, TextTable};
use crate::report::phrases::{setup_of, sides, with_distinct};
use crate::stats::{Decision, Rating};

fn measured(results: &Results<'_>, cell: usize) -> Option<Rating> {
    let sample = results.outcomes[cell].sample()?;
    sample.outcomes.share(sample.copies.pooled).map(Rating::of_share)
}

fn elo(value: f64) -> String {
    value.to_string().replace('-', "−")
}

pub fn opening(results: &Results<'_>) -> Option<String> {
    let sprt = results.experiment.sprt?;
    let (elo0, elo1) = (elo(sprt.elo0), elo(sprt.elo1));
    let Ok((cell, _, decision)) = results.tested().exactly_one() else {
        let counts = results.tested().counts_by(|(.., decision)| decision);
        let words = [
            (Decision::H1, "passed"),
            (Decision::H0, "failed"),
            (Decision::Undecided, "stayed undecided"),
        ];
        let parts = words
            .iter()
            .filter_map(|(decision, word)| Some(format!("{} {word}", counts.get(decision)?)));
        return Some(format!(
            "In the test for a lead of {elo1} Elo rather than {elo0}, {}.",
            listed(&parts.collect_vec(), "and")
        ));
    };
    let [first, second] =
        sides(results, cell).unwrap_or(["the first player", "the second"].map(String::from));
    let games = with_distinct(results, cell, results.games(cell)?, "game");
    let finding = match decision {
        Decision::H1 => format!(
            "Passed: after {games}, the test accepts that {first} leads {second} by {elo1} Elo rather than {elo0}."
        ),
        Decision::H0 => format!(
            "Failed: after {games}, the test accepts that {first} leads {second} by {elo0} Elo rather than {elo1}."
        ),
        Decision::Undecided => format!(
            "Undecided: {games} do not tell whether {first} leads {second} by {elo0} Elo or by {elo1}."
        ),
    };
    let seats = if results.games(cell) == results.trials(cell) {
        " They did not change seats, so this includes the worth of moving first."
    } else {
        ""
    };
    Some(format!(
        "{finding} The measured lead is {}, which stopping early biases.{seats}",
        elo_gap(measured(results, cell)?)
    ))
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    let Some(sprt) = results.experiment.sprt else { return };
    page.heading(2, "Sequential test");
    let mut table = TextTable::new([
        "match",
        "games",
        "trials by their points",
        "log-likelihood ratio",
        "verdict",
        "measured",
    ]);
    for (cell, llr, decision) in results.tested().take(MAX_ROWS) {
        let outcomes =
            results.outcomes[cell].sample().into_iter().flat_map(|sample| sample.outcomes.counts());
        let outcomes = outcomes
            .map(|(points, trials)| format!("{:.0}%: {}", 100.0 * points, count(trials)))
            .join("; ");
        let lead = |rating: Rating| TableEntry::number(elo_gap(rating), rating.nearest_known());
        table.push([
            if results.cells() > 1 { setup_of(results, cell) } else { String::new() }.into(),
            results.games(cell).map(count).unwrap_or_default().into(),
            outcomes.into(),
            TableEntry::rounded(llr, Digits::fixed(false, 2)),
            <&str>::from(decision).into(),
            measured(results, cell).map(lead).unwrap_or_default(),
        ]);
    }
    page.table("sprt", table.without_blank_columns());
    let [lower, upper] =
        <[f64; 2]>::from(sprt.bounds()).map(|bound| Digits::fixed(false, 2).number(bound));
    page.paragraph(format!(
        "H0 is a lead of {} Elo and H1 one of {}. A match stops when the ratio falls to {lower} or rises to {upper}. It therefore tends to stop on a run of luck, so the Elo and the intervals measured here are biased away from the middle; for a fair estimate, play a fixed number of trials.",
        elo(sprt.elo0),
        elo(sprt.elo1)
    ));
}
