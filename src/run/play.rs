//! Some trials of one cell, on this thread and with no cache.

use std::ops::Range;

use super::cache::MAX_ROWS;
use super::ranges::{chunks, length};
use crate::experiment::Cell;
use crate::game::Columns;
use crate::stats::Tally;

/// The game's own columns, which are all that the cache holds.
pub fn play_native(cell: &Cell, seed: u64, trials: Range<u64>) -> Columns {
    let rows = length(&trials) as usize;
    let mut columns = Columns::new(cell.native_metrics().len(), rows);
    cell.sampler().expect("only sampled cells play").sample(seed, trials, &mut columns);
    assert!(
        columns.has_rows(rows),
        "{} must give a value for each metric in each trial",
        cell.game()
    );
    columns
}

/// A column for each of the cell's metrics.
pub fn play(cell: &Cell, seed: u64, trials: Range<u64>) -> Columns {
    cell.with_derived(play_native(cell, seed, trials))
}

/// The mean of one metric.
pub fn measure(cell: &Cell, metric: &str, seed: u64, trials: Range<u64>) -> Option<f64> {
    let metric = cell.metric(metric)?;
    let mut tally = Tally::real(&[]);
    for chunk in chunks(trials, MAX_ROWS) {
        tally.merge(&Tally::real(play(cell, seed, chunk).column(metric)));
    }
    Some(tally.estimate()?.value)
}
