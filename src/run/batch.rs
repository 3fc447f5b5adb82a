//! Cuts a range of trials into batches, plays them and records what came.

use std::io;
use std::iter;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Progress, Sample, Spool};
use crate::experiment::{Cell, Experiment};
use crate::game::Columns;
use crate::random::Trial;

/// Long enough to hide the bookkeeping, short enough that threads finish together.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// How long trials are timed before the size of a batch is chosen.
const PROBE_TIME: Duration = Duration::from_micros(500);
/// Keeps a batch's columns in the processor's cache.
const MAX_BATCH: u64 = 16_384;

/// Cells that play the same trials together: a head, and the cells whose baseline it is.
#[derive(Clone)]
pub struct Family {
    pub head: usize,
    /// A head with many members leads several families, and only one records its trials.
    pub records_head: bool,
    pub members: Vec<usize>,
}

pub struct Player<'a> {
    pub experiment: &'a Experiment,
    pub samples: &'a [Mutex<Sample>],
    pub spool: Option<&'a Spool>,
    pub progress: &'a dyn Progress,
}

impl Player<'_> {
    /// Times a few trials, then spreads the rest over the threads. The clock decides only where
    /// batches are cut, which no result depends on.
    pub fn play(&self, family: &Family, seed: u64, trials: Range<u64>) -> io::Result<()> {
        let mut probe = Batch::new(self.experiment, family, seed, trials.start, 0);
        let began = Instant::now();
        while probe.trials.end < trials.end
            && began.elapsed() < PROBE_TIME
            && probe.len() < MAX_BATCH / 4
        {
            probe.play_until(trials.end.min(probe.trials.end + 1 + 3 * probe.len()));
        }
        if probe.len() == 0 {
            probe.play_until(trials.start + 1);
        }
        let pace = probe.len() as f64 * BATCH_TIME.div_duration_f64(began.elapsed());
        let (size, rest) = ((pace as u64).clamp(1, MAX_BATCH), probe.trials.end);
        self.record(probe)?;

        let batches = (trials.end - rest).div_ceil(size) as usize;
        (0..batches).into_par_iter().with_max_len(1).try_for_each(|index| {
            let start = rest + index as u64 * size;
            let mut batch = Batch::new(self.experiment, family, seed, start, size as usize);
            batch.play_until(trials.end.min(start + size));
            self.record(batch)
        })
    }

    fn record(&self, mut batch: Batch<'_>) -> io::Result<()> {
        let rows = batch.len();
        for (_, cell, columns) in &mut batch.plays {
            cell.measures.derive(&cell.values, columns, rows as usize);
        }
        let (head, head_cell, head_columns) = &batch.plays[0];
        for (number, cell, columns) in batch.plays.iter().skip(usize::from(!batch.records_head)) {
            let mut sample = Sample::of(
                self.experiment,
                *number,
                Trial { seed: batch.seed, number: batch.trials.start },
                columns,
            );
            if number != head {
                sample.compare((cell, columns), (head_cell, head_columns));
            }
            self.samples[*number].lock().expect("no player panicked").merge(sample);
            if let Some(spool) = self.spool {
                spool.append(*number, batch.seed, batch.trials.clone(), columns)?;
            }
            self.progress.advance(rows);
        }
        Ok(())
    }
}

/// A family's play of one range of trials.
struct Batch<'a> {
    seed: u64,
    trials: Range<u64>,
    records_head: bool,
    /// Each cell with its number and its columns, the head first.
    plays: Vec<(usize, &'a Cell, Columns)>,
}

impl<'a> Batch<'a> {
    fn new(
        experiment: &'a Experiment,
        family: &Family,
        seed: u64,
        start: u64,
        room: usize,
    ) -> Self {
        let play = |&number: &usize| {
            let cell = &experiment.cells[number];
            (number, cell, Columns::new(cell.measures.native(), room))
        };
        let plays = iter::once(&family.head).chain(&family.members).map(play).collect();
        Self { seed, trials: start..start, records_head: family.records_head, plays }
    }

    fn len(&self) -> u64 {
        self.trials.end - self.trials.start
    }

    fn play_until(&mut self, end: u64) {
        for (_, cell, columns) in &mut self.plays {
            let sampler = cell.sampler().expect("only sampled cells play");
            sampler.sample(self.seed, self.trials.end..end, columns);
            let filled =
                columns.0.iter().all(|column| column.len() as u64 == end - self.trials.start);
            assert!(filled, "{} must give a value for each metric in each trial", cell.game());
        }
        self.trials.end = end;
    }
}
