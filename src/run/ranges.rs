//! Ranges of trials: their lengths, parts and gaps.

use std::iter;
use std::ops::Range;

use rayon::prelude::*;

/// The most values that one piece of work holds in memory.
const MAX_VALUES: u64 = 1 << 22;

/// The `usual` number of rows, or fewer if they are very wide.
pub fn rows_at_once(usual: u64, columns: usize) -> u64 {
    usual.min(MAX_VALUES.div_ceil(columns.max(1) as u64))
}

pub fn length(trials: &Range<u64>) -> u64 {
    trials.end - trials.start
}

/// `trials` in order, at most `size` at a time.
pub fn chunks(trials: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let end = trials.end;
    trials.step_by(size as usize).map(move |start| start..end.min(start + size))
}

/// The same parts, for every thread.
pub fn par_chunks(
    trials: Range<u64>,
    size: u64,
) -> impl IndexedParallelIterator<Item = Range<u64>> {
    (0..length(&trials).div_ceil(size) as usize).into_par_iter().map(move |index| {
        let start = trials.start + index as u64 * size;
        start..trials.end.min(start + size)
    })
}

/// What is left of `trials` after ranges that come in order of their starts.
pub fn gaps(covered: &[Range<u64>], trials: Range<u64>) -> Vec<Range<u64>> {
    let mut gaps = Vec::new();
    let mut next = trials.start;
    for range in covered.iter().chain(iter::once(&(trials.end..trials.end))) {
        if next < range.start {
            gaps.push(next..range.start);
        }
        next = next.max(range.end);
    }
    gaps
}
