//! Differences from the baseline, in words and in a table.

use std::collections::HashSet;

use itertools::Itertools;

use super::limits::MAX_ROWS;
use crate::analysis::{Comparison, Results, Sign};
use crate::digits::{self, Digits};
use crate::english;
use crate::english::capitalised;
use crate::game::{Better, Metric};
use crate::report::page::{Page, TableEntry, TextTable};
use crate::report::phrases::{setup_of, setups_or_count};

pub fn add(page: &mut Page, results: &Results<'_>) {
    let comparisons = telling(results);
    let Some(first) = comparisons.first() else { return };
    page.heading(2, "Comparisons");
    let baselines = comparisons.iter().map(|comparison| comparison.baseline).dedup();
    let one_baseline = baselines.map(|cell| setup_of(results, cell)).all_equal();
    let baseline = if one_baseline {
        format!("the baseline ({})", setup_of(results, first.baseline))
    } else {
        "its baseline".to_owned()
    };
    let pairing = if comparisons.iter().any(|comparison| comparison.pairs.is_some()) {
        ", paired by trial. A difference counts as established when its p-value, after Holm's adjustment within the metric, is below 0.05. The intervals are not adjusted."
    } else {
        "."
    };
    page.paragraph(format!("Each setup less {baseline}{pairing}"));
    let method_of = |comparison: &Comparison<'_>| results.experiment.cells[comparison.cell].method;
    let methods = comparisons.iter().copied().map(method_of).unique().collect_vec();
    for (metric, &method) in results.shown().into_iter().cartesian_product(&methods) {
        let rows = comparisons
            .iter()
            .copied()
            .filter(|row| row.metric.name == metric.name && method_of(row) == method)
            .collect_vec();
        if rows.is_empty() {
            continue;
        }
        match methods.len() {
            1 => page.heading(3, capitalised(&results.names().metric(metric))),
            _ => page.heading(
                3,
                format!("{} ({})", capitalised(&results.names().metric(metric)), method.name()),
            ),
        }
        add_metric(page, results, metric, &rows, one_baseline);
    }
}

/// The comparisons of the metrics shown, without the sampled ones that are also known exactly.
pub fn telling<'r, 'a>(results: &'r Results<'a>) -> Vec<&'r Comparison<'a>> {
    let shown = results.shown();
    let is_shown =
        |row: &&Comparison<'_>| shown.iter().any(|metric| metric.name == row.metric.name);
    let rows = || results.comparisons.iter().filter(is_shown);
    if rows().all(|row| row.pairs.is_some()) {
        return rows().collect();
    }
    let subject = |row: &Comparison<'a>| (setup_of(results, row.cell), &*row.metric.name);
    let exact: HashSet<_> =
        rows().filter(|row| row.pairs.is_none() && row.estimate.is_some()).map(subject).collect();
    rows().filter(|row| row.pairs.is_none() || !exact.contains(&subject(row))).collect()
}

/// A sentence for each finding, and the table if it is short and says more than they do.
fn add_metric(
    page: &mut Page,
    results: &Results<'_>,
    metric: &Metric,
    rows: &[&Comparison<'_>],
    one_baseline: bool,
) {
    let digits = Digits::new(metric, rows.iter().filter_map(|row| row.estimate));
    let by_sign = rows.iter().copied().into_group_map_by(|row| row.sign());
    let groups = by_sign.into_iter().sorted_by_key(|&(sign, _)| sign);
    page.list(groups.map(|(sign, rows)| sentence(results, metric, sign, &rows, digits)).collect());
    if rows.len() <= MAX_ROWS && rows.iter().any(|row| row.sign() != Sign::Same) {
        page.table("comparisons", table(results, metric, rows, digits, one_baseline));
    }
}

fn word(metric: &Metric, sign: Sign, sampled: bool) -> &'static str {
    match (sign, metric.better) {
        (Sign::Higher, Some(Better::Higher)) | (Sign::Lower, Some(Better::Lower)) => "better",
        (Sign::Higher | Sign::Lower, Some(_)) => "worse",
        (Sign::Higher, None) => "higher",
        (Sign::Lower, None) => "lower",
        (Sign::Same, _) if sampled => "the same in every trial",
        (Sign::Same, _) => "the same",
        (Sign::Unknown, _) => "cannot be told yet",
    }
}

fn sentence(
    results: &Results<'_>,
    metric: &Metric,
    sign: Sign,
    rows: &[&Comparison<'_>],
    digits: Digits,
) -> String {
    let word = word(metric, sign, rows[0].pairs.is_some());
    let names = setups_or_count(results, &rows.iter().map(|row| row.cell).collect_vec());
    let estimates = || rows.iter().filter_map(|row| Some((row.cell, row.estimate?)));
    let largest = estimates().max_by(|a, b| a.1.value.abs().total_cmp(&b.1.value.abs()));
    let allowed = estimates()
        .filter_map(|(_, estimate)| estimate.interval)
        .map(|interval| interval.high.max(-interval.low))
        .reduce(f64::max);
    // A row with no interval allows any difference.
    let is_bounded = rows
        .iter()
        .all(|row| row.pairs.and(row.estimate).and_then(|found| found.interval).is_some());
    let size = match (sign, largest, allowed) {
        (Sign::Higher | Sign::Lower, Some((_, estimate)), _) if rows.len() == 1 => {
            format!(" The difference is {}.", digits.gap(estimate.value.abs()))
        }
        (Sign::Higher | Sign::Lower, Some((cell, estimate)), _) => {
            format!(
                " The largest difference is {} ({}).",
                digits.gap(estimate.value.abs()),
                setup_of(results, cell)
            )
        }
        (Sign::Unknown | Sign::Same, _, Some(allowed)) if allowed > 0.0 && is_bounded => {
            format!(" The data still allow a difference of up to {}.", digits.gap_at_most(allowed))
        }
        _ => String::new(),
    };
    format!("{}: {names}.{size}", capitalised(word))
}

fn table(
    results: &Results<'_>,
    metric: &Metric,
    rows: &[&Comparison<'_>],
    digits: Digits,
    one_baseline: bool,
) -> TextTable {
    let unit = if digits.gap_unit().is_empty() {
        "difference"
    } else {
        "difference, in percentage points"
    };
    let mut table =
        TextTable::new(["setup", "baseline", "trials", unit, "p", "p (Holm)", "finding"]);
    let pairs_vary =
        !rows.iter().map(|row| row.pairs).all_equal() || results.experiment.stops_early();
    for row in rows {
        table.push([
            setup_of(results, row.cell).into(),
            if one_baseline { String::new() } else { setup_of(results, row.baseline) }.into(),
            row.pairs.filter(|_| pairs_vary).map_or(String::new(), english::count).into(),
            TableEntry::of(row.estimate, |it| digits.difference(it)).or("–"),
            TableEntry::number(digits::p_value(row.p_value), row.p_value),
            TableEntry::number(digits::p_value(row.p_holm), row.p_holm),
            word(metric, row.sign(), row.pairs.is_some()).into(),
        ]);
    }
    table.without_blank_columns()
}
