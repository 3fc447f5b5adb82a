//! Cuts a range of trials into batches of a few milliseconds, and spreads them over the threads.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::cache::MAX_ROWS;
use crate::experiment::Cell;
use crate::game::Columns;

/// Long enough to hide the bookkeeping, short enough that threads finish together.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// How long trials are timed before the size of a batch is chosen.
const PROBE_TIME: Duration = Duration::from_micros(500);
/// A long range is stored this many batches at a time, which is still under a second's work.
const MAX_BATCHES_PER_PIECE: u64 = 50;
/// Enough pieces for each thread that none is left waiting at the end.
const PIECES_PER_THREAD: u64 = 64;

/// The game's own columns for some trials of a cell.
pub fn play(cell: &Cell, seed: u64, trials: Range<u64>) -> Columns {
    let rows = (trials.end - trials.start) as usize;
    let mut columns = Columns::new(cell.measures.native(), rows);
    cell.sampler().expect("only sampled cells play").sample(seed, trials, &mut columns);
    assert!(
        columns.0.iter().all(|column| column.len() == rows),
        "{} must give a value for each metric in each trial",
        cell.game()
    );
    columns
}

/// Calls `batch` on parts of `trials`, and hands `finish` the results for a run of neighbouring
/// ones. The clock decides only where the cuts fall, which no result depends on.
pub fn spread<T>(
    trials: Range<u64>,
    batch: impl Fn(Range<u64>) -> io::Result<T> + Sync,
    finish: impl Fn(Range<u64>, Vec<T>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let (began, mut next, mut probes) = (Instant::now(), trials.start, Vec::new());
    while next < trials.end
        && (probes.is_empty() || began.elapsed() < PROBE_TIME)
        && next - trials.start < MAX_ROWS / 8
    {
        let end = trials.end.min(next + 1 + 7 * (next - trials.start));
        probes.push(batch(next..end)?);
        next = end;
    }
    let size = (((next - trials.start) as f64 * BATCH_TIME.div_duration_f64(began.elapsed()))
        as u64)
        .clamp(1, MAX_ROWS);
    finish(trials.start..next, probes)?;

    let batches = (trials.end - next).div_ceil(size);
    let piece = size
        * (batches / (PIECES_PER_THREAD * rayon::current_num_threads() as u64))
            .clamp(1, MAX_BATCHES_PER_PIECE);
    (0..(trials.end - next).div_ceil(piece) as usize).into_par_iter().with_max_len(1).try_for_each(
        |index| {
            let piece =
                next + index as u64 * piece..trials.end.min(next + (index as u64 + 1) * piece);
            let results = piece
                .clone()
                .step_by(size as usize)
                .map(|start| batch(start..piece.end.min(start + size)))
                .collect::<io::Result<_>>()?;
            finish(piece, results)
        },
    )
}
