//! How trials are divided: into ranges, among machines, and into batches for the threads.

use std::ops::Range;
use std::str::FromStr;
use std::time::{Duration, Instant};
use std::{fmt, iter};

use rayon::prelude::*;

/// Long enough to hide the bookkeeping, short enough that threads finish together.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// How long a probe batch must take before it is used to size the other batches. A shorter batch
/// may be mostly setting up.
const PROBE_TIME: Duration = Duration::from_millis(2);
/// The first trial may pay for starting the game, so its time is trusted only if it exceeds this.
const START_UP_TIME: Duration = Duration::from_millis(500);
/// Each timed batch multiplies the trials so far by about this.
const PROBE_GROWTH: u64 = 8;
/// A long range is stored this many times as seldom, which is still under a second's work. Its batches
/// are longer too, since some games are played many at a time, and start and finish slowly.
const MAX_PIECE_GROWTH: u64 = 50;
const MAX_BATCH_GROWTH: u64 = 10;
/// Enough pieces for each thread that none is left waiting at the end.
const PIECES_PER_THREAD: u64 = 64;

/// Calls `batch` on parts of `trials`, none longer than `most`, and hands `finish` the results of
/// each stretch of consecutive parts. Timing decides only where the cuts fall, and no result
/// depends on the cuts.
pub fn spread<T>(
    trials: Range<u64>,
    most: u64,
    batch: impl Fn(Range<u64>) -> anyhow::Result<T> + Sync,
    finish: impl Fn(Range<u64>, Vec<T>) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<()> {
    let mut probed = trials.start..trials.start;
    let mut results = Vec::new();
    // The trials of the last batch, and their time.
    let mut last = (0, Duration::ZERO);
    while probed.end < trials.end
        && last.1 < if results.len() == 1 { START_UP_TIME } else { PROBE_TIME }
        && length(&probed) < most.div_ceil(PROBE_GROWTH)
    {
        let growth = if last.1 < PROBE_TIME { PROBE_GROWTH } else { 1 };
        let end = trials.end.min(probed.start + growth * length(&probed) + 1);
        let began = Instant::now();
        results.push(batch(probed.end..end)?);
        last = (end - probed.end, began.elapsed());
        probed.end = end;
    }
    let fitting = last.0 as f64 * BATCH_TIME.div_duration_f64(last.1);
    let least = (fitting as u64).clamp(1, most);
    let rest = probed.end..trials.end;
    finish(probed, results)?;

    let pieces = PIECES_PER_THREAD * rayon::current_num_threads() as u64;
    let growth = (length(&rest).div_ceil(least) / pieces).clamp(1, MAX_PIECE_GROWTH);
    let batch_size = most.min(least * growth.min(MAX_BATCH_GROWTH));
    par_chunks(rest, least * growth / batch_size * batch_size).with_max_len(1).try_for_each(
        |piece| {
            let results =
                chunks(piece.clone(), batch_size).map(&batch).collect::<anyhow::Result<_>>()?;
            finish(piece, results)
        },
    )
}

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

/// Like [`chunks`], as a parallel iterator.
pub fn par_chunks(
    trials: Range<u64>,
    size: u64,
) -> impl IndexedParallelIterator<Item = Range<u64>> {
    (0..length(&trials).div_ceil(size) as usize).into_par_iter().map(move |index| {
        let start = trials.start + index as u64 * size;
        start..trials.end.min(start + size)
    })
}

/// The parts of `trials` outside `covered`, whose ranges are sorted by their starts.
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

pub const MAX_SHARDS: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// Every shard of a set of `count`.
    pub fn all(count: u64) -> impl Iterator<Item = Self> {
        (0..count).map(move |index| Self { index, count })
    }

    /// This shard's part of `trials`. `rotation` shifts the parts among the shards, so that the odd
    /// trials do not always fall to the same shard.
    pub(super) fn part(self, trials: Range<u64>, rotation: usize) -> Range<u64> {
        let place = (self.index + rotation as u64) % self.count;
        let cut = |place: u64| trials.start + length(&trials) * place / self.count;
        cut(place)..cut(place + 1)
    }

    /// Whether this shard computes the cell with this number. Computed cells are dealt to the
    /// shards in turn.
    pub(super) fn computes(self, cell: usize) -> bool {
        !self.part(0..1, cell).is_empty()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        parsed.filter(|shard| shard.index < shard.count && shard.count <= MAX_SHARDS).ok_or_else(
            || format!("write I/N, with I from 0 to N - 1 and N at most {MAX_SHARDS}, as in 0/4"),
        )
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
