//! The metrics that were counted by key, each as a table.

use itertools::{Itertools, chain};

use super::limits::MAX_VALUE_COLUMNS;
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english::count;
use crate::game::Metric;
use crate::report::page::{Page, TableEntry, TextTable};
use crate::report::phrases::name_of;

const MAX_KEYS: usize = 20;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let cells = (0..results.cells()).filter(|&cell| results.has_keys(cell)).collect_vec();
    if cells.is_empty() {
        return;
    }
    page.heading(2, "By key");
    if cells.len() > MAX_VALUE_COLUMNS {
        return page.paragraph("The setups are too many to list by key; by_key.parquet has them.");
    }
    for metric in results.shown().into_iter().filter(|metric| metric.may_have_keys) {
        add_table(page, results, metric, &cells);
    }
}

fn add_table(page: &mut Page, results: &Results<'_>, metric: &Metric, cells: &[usize]) {
    let keys = results.ranked_keys(&metric.name, cells);
    if keys.is_empty() {
        return;
    }
    let shown = || keys.iter().take(MAX_KEYS);
    let estimates =
        shown().flat_map(|(_, readings)| readings).filter_map(|(_, found)| found.reading.estimate);
    let digits = Digits::of(false, estimates);
    let headings = match cells {
        [_] => vec!["mean in a game".to_owned(), "share".to_owned()],
        _ => cells.iter().map(|&cell| name_of(results, cell)).collect(),
    };
    let mut table = TextTable::new(chain([results.names().metric(metric)], headings));
    for (&key, readings) in shown() {
        let mean = |&cell: &usize| {
            let found = readings.iter().find(|&&(of, _)| of == cell);
            found.map_or(TableEntry::number("never", 0.0), |(_, found)| {
                TableEntry::of(found.reading.estimate, |_| digits.reading(&found.reading, 0))
                    .or("–")
            })
        };
        let share =
            readings[0].1.share.map(|share| TableEntry::rounded(share, Digits::fixed(true, 1)));
        let share = (cells.len() == 1).then(|| share.unwrap_or_default());
        table.push(chain!([key.into()], cells.iter().map(mean), share));
    }
    page.table("by_key", table.without_blank_columns());
    if keys.len() > MAX_KEYS {
        let all = count(keys.len());
        page.paragraph(format!(
            "These are the largest {MAX_KEYS} of {all} keys. by_key.parquet has them all."
        ));
    }
}
