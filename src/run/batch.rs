//! Cuts a range of trials into batches of a few milliseconds, and spreads them over the threads.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::ranges::{chunks, length, par_chunks};

/// Long enough to hide the bookkeeping, short enough that threads finish together.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// How long trials are timed before the size of a batch is chosen.
const PROBE_TIME: Duration = Duration::from_micros(500);
/// Each timed batch multiplies the trials so far by about this.
const PROBE_GROWTH: u64 = 8;
/// A long range is stored this many batches at a time, which is still under a second's work.
const MAX_BATCHES_PER_PIECE: u64 = 50;
/// Enough pieces for each thread that none is left waiting at the end.
const PIECES_PER_THREAD: u64 = 64;

/// Calls `batch` on parts of `trials`, none longer than `most`, and hands `finish` the results for a
/// run of neighbouring ones. The clock decides only where the cuts fall, which no result depends on.
pub fn spread<T>(
    trials: Range<u64>,
    most: u64,
    batch: impl Fn(Range<u64>) -> anyhow::Result<T> + Sync,
    finish: impl Fn(Range<u64>, Vec<T>) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<()> {
    let began = Instant::now();
    let mut probed = trials.start..trials.start;
    let mut results = Vec::new();
    while probed.end < trials.end
        && (results.is_empty() || began.elapsed() < PROBE_TIME)
        && length(&probed) < most.div_ceil(PROBE_GROWTH)
    {
        let end = trials.end.min(probed.start + PROBE_GROWTH * length(&probed) + 1);
        results.push(batch(probed.end..end)?);
        probed.end = end;
    }
    let fitting = length(&probed) as f64 * BATCH_TIME.div_duration_f64(began.elapsed());
    let batch_size = (fitting as u64).clamp(1, most);
    let rest = probed.end..trials.end;
    finish(probed, results)?;

    let pieces = PIECES_PER_THREAD * rayon::current_num_threads() as u64;
    let batches_per_piece =
        (length(&rest).div_ceil(batch_size) / pieces).clamp(1, MAX_BATCHES_PER_PIECE);
    par_chunks(rest, batch_size * batches_per_piece).with_max_len(1).try_for_each(|piece| {
        let results =
            chunks(piece.clone(), batch_size).map(&batch).collect::<anyhow::Result<_>>()?;
        finish(piece, results)
    })
}
