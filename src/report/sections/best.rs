//! The cell that comes closest to a goal in each group, and those that cannot be told from it.

use itertools::{Itertools, chain};

use super::limits::MAX_ROWS;
use crate::analysis::{Contest, Results};
use crate::digits::{Digits, as_printed};
use crate::english::{count, counted};
use crate::experiment::{Best, Factor, Goal};
use crate::game::{Better, Metric};
use crate::report::page::{Page, TableEntry, TextTable};
use crate::report::phrases::{list_within, setup_of, setups_or_count, value};

/// A headline names the winners of at most this many groups.
const MAX_NAMED: usize = 4;
const MAX_RIVALS: usize = 6;

/// Such as `best` or `closest to 50%`.
fn superlative(metric: &Metric, goal: Goal) -> String {
    match (goal, metric.better) {
        (Goal::Max, Some(Better::Higher)) | (Goal::Min, Some(Better::Lower)) => "best".to_owned(),
        (Goal::Max, _) => "highest".to_owned(),
        (Goal::Min, _) => "lowest".to_owned(),
        (Goal::Near(target), _) => format!("closest to {}", as_printed(metric, target, None)),
    }
}

/// A sentence on the winner of a contest, and on the rivals that cannot be told from it.
pub fn outcome_of(results: &Results<'_>, metric: &Metric, goal: Goal, contest: &Contest) -> String {
    let is_sampled = |cell: &usize| results.experiment.cells[*cell].is_sampled();
    let rivals = match &contest.rivals[..] {
        [] => String::new(),
        rivals if chain([&contest.winner], rivals).any(is_sampled) => {
            format!(", but it cannot be told from {}", setups_or_count(results, rivals))
        }
        rivals => format!(", level with {}", setups_or_count(results, rivals)),
    };
    format!(
        "For {}, the {} is {}, at {}{rivals}.",
        results.names().metric(metric),
        superlative(metric, goal),
        setup_of(results, contest.winner),
        value(metric, contest.estimate)
    )
}

/// The file's `best`, with its metric and the factors that tell a group's cells apart.
struct Selection<'a> {
    results: &'a Results<'a>,
    best: &'a Best,
    metric: &'a Metric,
    others: Vec<&'a Factor>,
}

impl<'a> Selection<'a> {
    fn of(results: &'a Results<'a>) -> Option<Self> {
        let experiment = results.experiment;
        let best =
            experiment.presentation.best.as_ref().filter(|_| !results.contests.is_empty())?;
        let is_open = |factor: &&Factor| {
            !best.per.iter().any(|per| per.covers(factor))
                && factor.varies(best.cells.iter().map(|&cell| &experiment.cells[cell]))
        };
        Some(Self {
            results,
            best,
            metric: experiment.schema.metric(&best.metric)?,
            others: experiment.setup_factors().filter(is_open).collect(),
        })
    }

    fn name(&self, cell: usize) -> String {
        let name = self
            .results
            .names()
            .describe(&self.results.experiment.cells[cell], self.others.iter().copied());
        if name.is_empty() { format!("setup {cell}") } else { name }
    }

    fn rivals(&self, contest: &Contest) -> String {
        let names = contest.rivals.iter().take(MAX_RIVALS).map(|&cell| self.name(cell));
        let more = contest
            .rivals
            .len()
            .checked_sub(MAX_RIVALS + 1)
            .map(|more| format!("{} more", count(more + 1)));
        list_within(&chain(names, more).collect_vec(), usize::MAX).unwrap_or_default()
    }
}

pub fn opening(results: &Results<'_>) -> Option<String> {
    let selection @ Selection { best, metric, .. } = Selection::of(results)?;
    let (names, contests) = (results.names(), &results.contests);
    if best.per.is_empty() {
        return Some(outcome_of(results, metric, best.goal, &contests[0]));
    }
    let winner = |contest: &Contest| {
        let group = names.describe(&results.experiment.cells[contest.winner], &best.per);
        format!(
            "With {group}: {}, at {}.",
            selection.name(contest.winner),
            value(metric, contest.estimate)
        )
    };
    let (shown, how) = match &contests[..] {
        [first, .., last] if contests.len() > MAX_NAMED => (
            vec![first, last],
            format!(", in the first and the last of {} groups", count(contests.len())),
        ),
        all => (all.iter().collect(), String::new()),
    };
    let close = match contests.iter().filter(|contest| !contest.rivals.is_empty()).count() {
        0 => String::new(),
        close => format!(" In {}, others cannot be told from it.", counted(close as u64, "group")),
    };
    Some(format!(
        "The {} for {}{how}. {}{close}",
        superlative(metric, best.goal),
        names.metric(metric),
        shown.into_iter().map(winner).join(" ")
    ))
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    let Some(selection @ Selection { best, metric, .. }) = &Selection::of(results) else { return };
    let (names, contests) = (results.names(), &results.contests);
    page.heading(2, format!("The {}", superlative(metric, best.goal)));
    let factors = chain(&best.per, selection.others.iter().copied()).collect_vec();
    let headings = factors.iter().map(|factor| names.factor(factor));
    let mut table =
        TextTable::new(chain!(headings, [names.metric(metric), "cannot be told from".to_owned()]));
    let digits = Digits::new(metric, contests.iter().map(|contest| contest.estimate));
    for contest in contests.iter().take(MAX_ROWS) {
        let levels = factors.iter().map(|factor| {
            names.level(factor, &results.experiment.cells[contest.winner]).unwrap_or_default()
        });
        let estimate = TableEntry::of(contest.estimate, |it| digits.estimate(it));
        table.push(chain!(levels.map_into(), [estimate, selection.rivals(contest).into()]));
    }
    page.table("best", table.without_blank_columns());
    let more = (contests.len() > MAX_ROWS).then(|| {
        format!(
            "These are the first {MAX_ROWS} groups; best.parquet has all {}.",
            count(contests.len())
        )
    });
    let is_sampled = best.cells.iter().any(|&cell| results.experiment.cells[cell].is_sampled());
    let is_counted = contests.iter().take(MAX_ROWS).any(|found| found.rivals.len() > MAX_RIVALS);
    let scope = if more.is_some() { " of these groups" } else { "" };
    let luck = is_sampled.then(|| {
        format!(
            "A sampled winner owes some of its estimate to luck. Any setup{scope} that has an estimate and is {} is clearly behind the winner of its group.",
            if is_counted { "neither named nor counted here" } else { "not named here" }
        )
    });
    page.paragraph(chain(more, luck).join(" "));
}
