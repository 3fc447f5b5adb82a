//! What solving and diagnosing found out about one set of rules.

use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::names::setup_factors;
use crate::analysis::Results;
use crate::experiment::{Cell, describe};
use crate::game::{Method, Value};
use crate::report::digits::{Digits, count};
use crate::stats::Estimate;

/// The cells that study one set of rules.
pub struct Study<'a> {
    results: &'a Results<'a>,
    pub name: String,
    pub solved: Option<usize>,
    pub diagnosed: Option<usize>,
}

/// How searches of each depth fared against the depth before. 0 stands for none.
#[derive(Default)]
struct Ladder {
    /// The last depth that is shown to be the stronger.
    pays_to: u32,
    tried_to: u32,
}

/// The first studies of two-player games, at most `limit`, each with all of its cells.
pub fn studies<'a>(results: &'a Results<'a>, limit: usize) -> Vec<Study<'a>> {
    let experiment = results.experiment;
    let is_judging = |(_, cell): &(usize, &Cell)| {
        cell.nature.is_some_and(|nature| nature.two_players)
            && matches!(cell.method, Method::Solve | Method::Diagnose)
    };
    let mut studies: IndexMap<_, Study<'a>> = IndexMap::new();
    for (number, cell) in experiment.cells.iter().enumerate().filter(is_judging) {
        let key = (cell.game(), rules(cell));
        if studies.len() == limit && !studies.contains_key(&key) {
            continue;
        }
        let study = studies.entry(key).or_insert_with(|| Study {
            results,
            name: describe(cell, setup_factors(experiment)),
            solved: None,
            diagnosed: None,
        });
        match cell.method {
            Method::Solve => study.solved.get_or_insert(number),
            _ => study.diagnosed.get_or_insert(number),
        };
    }
    studies.into_values().collect()
}

/// The values of the parameters that all methods heed.
fn rules(cell: &Cell) -> Vec<&Option<Value>> {
    let parameters = cell.listing.outline.parameters.iter().zip(&cell.values);
    parameters
        .filter(|(parameter, _)| parameter.methods.is_empty())
        .map(|(_, value)| value)
        .collect_vec()
}

pub fn result_in_words(value: f64) -> &'static str {
    match value {
        0.0 => "a draw",
        0.0.. => "the first player wins",
        _ => "the second player wins",
    }
}

/// Such as `1 ply` or `1,009 plies`.
fn plies(number: impl ToString) -> String {
    let number = count(number);
    format!("{number} {}", if number == "1" { "ply" } else { "plies" })
}

impl Study<'_> {
    pub fn solution(&self, metric: &str) -> Option<f64> {
        Some(self.results.estimate(self.solved?, metric)?.value)
    }

    pub fn diagnosis(&self, metric: &str) -> Option<Estimate> {
        self.results.estimate(self.diagnosed?, metric)
    }

    /// A metric of the diagnosis, as text.
    pub fn shown(&self, metric: &str) -> String {
        self.written(metric, Digits::value)
    }

    pub fn with_interval(&self, metric: &str) -> String {
        self.written(metric, Digits::estimate)
    }

    fn written(&self, metric: &str, write: fn(Digits, Estimate) -> String) -> String {
        let found = self.results.experiment.schema.metric(metric).zip(self.diagnosis(metric));
        found.map_or("–".to_owned(), |(metric, estimate)| write(Digits::rough(metric), estimate))
    }

    pub fn has_rule(&self) -> bool {
        self.solution("by_rule") == Some(1.0)
    }

    pub fn is_fully_judged(&self) -> bool {
        self.diagnosis("judged").is_some_and(|judged| judged.value == 1.0)
    }

    pub fn result(&self) -> Option<&'static str> {
        self.solution("value").or_else(|| self.solution("score")).map(result_in_words)
    }

    /// The depth up to which thinking is shown to pay, for a table.
    pub fn paying_depth(&self) -> String {
        match self.ladder() {
            Ladder { tried_to: 0, .. } => String::new(),
            Ladder { pays_to: 0, .. } => "not shown".to_owned(),
            Ladder { pays_to, tried_to } if pays_to == tried_to => format!("{pays_to} or more"),
            Ladder { pays_to, .. } => pays_to.to_string(),
        }
    }

    fn ladder(&self) -> Ladder {
        let mut ladder = Ladder::default();
        for (depth, points) in self.diagnosed.into_iter().flat_map(|cell| self.results.rungs(cell))
        {
            ladder.tried_to = depth;
            if points.bounds().0 > 0.5 {
                ladder.pays_to = depth;
            }
        }
        ladder
    }

    /// All that was found, a sentence or two at a time.
    pub fn findings(&self) -> Vec<String> {
        let answer = self.solved.and_then(|cell| self.results.outcomes[cell].answer());
        let notes = answer.into_iter().flat_map(|answer| answer.notes.clone());
        let mut findings = chain!(self.perfect_play(), notes).collect_vec();
        if let Some(points) = self.diagnosis("points") {
            findings.extend(self.random_play(points));
            findings.extend(chain!(self.safe_moves(), self.lookahead(), self.thinking()));
        }
        findings
    }

    fn perfect_play(&self) -> Option<String> {
        let Some(result) = self.result() else {
            return self.solved.map(|_| "The result of perfect play is not known.".to_owned());
        };
        let length = self.solution("remoteness").map(|number| format!(" in {}", plies(number)));
        let margin = self
            .solution("score")
            .filter(|&score| score != 0.0)
            .map(|score| format!(" by {}", score.abs()));
        let rule = if self.has_rule() {
            " A short rule achieves it, so the game is over for anyone who learns the rule."
        } else {
            ""
        };
        Some(format!("With perfect play: {result}{}.{rule}", length.or(margin).unwrap_or_default()))
    }

    fn random_play(&self, points: Estimate) -> [String; 2] {
        let edge = match points.bounds() {
            (low, _) if low > 0.5 => "So moving first is an advantage even without thought.",
            (_, high) if high < 0.5 => "So moving second is an advantage even without thought.",
            _ => "These are too few games to tell whether either seat has an advantage.",
        };
        let [first, draws, second] =
            ["first_wins", "draws", "second_wins"].map(|metric| self.with_interval(metric));
        let [length, branching] = ["plies", "branching"].map(|metric| self.shown(metric));
        [
            format!(
                "In random play the first player wins {first} of the games, the second {second}, and {draws} are drawn. {edge}"
            ),
            format!("Such a game lasts {length} plies, with {branching} moves to choose from."),
        ]
    }

    fn safe_moves(&self) -> Option<String> {
        let safe = self.diagnosis("safe_moves").map(|_| self.shown("safe_moves"))?;
        let scope = if self.is_fully_judged() {
            "Where the position is".to_owned()
        } else {
            let judged = self.shown("judged");
            format!(
                "The solver could judge only the last {judged} of each game. Where a position in that part is"
            )
        };
        Some(format!("{scope} not already lost, {safe} of the moves keep its value."))
    }

    fn lookahead(&self) -> Option<String> {
        let depths = self.results.distribution(self.diagnosed?, "lookahead")?;
        let deepest = depths.percentile(100)?;
        let part = if self.is_fully_judged() { "such a game" } else { "the judged part" };
        let need = match depths.counts().len() {
            1 => format!("{} of look-ahead, in every game sampled", plies(deepest)),
            _ => format!(
                "{} plies of look-ahead on average, and at most {} in this sample",
                self.shown("lookahead"),
                count(deepest)
            ),
        };
        Some(format!("Finding a perfect move throughout {part} takes {need}."))
    }

    fn thinking(&self) -> Option<String> {
        let Ladder { pays_to, tried_to } = self.ladder();
        Some(match pays_to {
            _ if tried_to == 0 => return None,
            0 => format!("More thinking is not shown to win more, at any depth up to {tried_to}."),
            _ if pays_to == tried_to => {
                format!("More thinking still wins more at depth {tried_to}, the deepest tried.")
            }
            _ => format!(
                "More thinking wins more up to depth {pays_to}; from there to {tried_to}, no gain is shown."
            ),
        })
    }
}
