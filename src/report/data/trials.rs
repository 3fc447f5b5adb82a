//! The table with a row for each trial: writing it, and reading it back in order.

use std::io;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;

use super::DataTable;
use super::frame::{ColumnData, Frame};
use super::parquet::{MAX_GROUP_ROWS, ParquetFile};
use crate::analysis::Results;
use crate::experiment::Experiment;
use crate::game::{Columns, Scale};
use crate::run::{Cache, MAX_ROWS, Runner, chunks, length, rows_at_once};

pub const TRIALS: &str = "trials";
pub const TRIALS_FILE: &str = "trials.parquet";
/// The cell, the seed and the trial.
const KEY_COLUMNS: usize = 3;

/// The trials of one cell and seed.
struct Stretch {
    cell: usize,
    seed: u64,
    /// The rows that these trials take in the table.
    rows: Range<u64>,
}

pub fn table<'a>(
    results: &'a Results<'a>,
    runner: &'a Runner<'a>,
    cache: &'a Cache,
) -> DataTable<'a> {
    let (mut stretches, mut end) = (Vec::new(), 0);
    for (cell, sample) in results.samples() {
        for &seed in &results.experiment.seeds {
            stretches.push(Stretch { cell, seed, rows: end..end + sample.trials });
            end += sample.trials;
        }
    }
    let rows = rows_at_once(MAX_GROUP_ROWS, KEY_COLUMNS + results.experiment.schema.sampled.len());
    DataTable::new(TRIALS, end.div_ceil(rows) as usize, move |part| {
        let first = part as u64 * rows;
        frame(results.experiment, runner, cache, &within(&stretches, first..first + rows))
    })
}

/// The cell, the seed and the trials of each stretch that has some of the table's `rows`.
fn within(stretches: &[Stretch], rows: Range<u64>) -> Vec<(usize, u64, Range<u64>)> {
    let first = stretches.partition_point(|stretch| stretch.rows.end <= rows.start);
    let overlapping = stretches[first..].iter().take_while(|stretch| stretch.rows.start < rows.end);
    let clipped = |Stretch { cell, seed, rows: Range { start, end } }: &Stretch| {
        (*cell, *seed, rows.start.saturating_sub(*start)..rows.end.min(*end) - start)
    };
    overlapping.map(clipped).collect()
}

/// A row for each trial of `runs`. A metric that a cell lacks is null.
fn frame(
    experiment: &Experiment,
    runner: &Runner<'_>,
    cache: &Cache,
    runs: &[(usize, u64, Range<u64>)],
) -> io::Result<Frame> {
    let schema = &experiment.schema;
    let metrics = schema.metrics.iter().filter(|metric| schema.sampled.contains(&*metric.name));
    let height = runs.iter().map(|(.., trials)| length(trials) as usize).sum();
    let mut columns = metrics.map(|metric| (metric, Vec::with_capacity(height))).collect_vec();
    for &(cell, seed, ref trials) in runs {
        for trials in chunks(trials.clone(), MAX_ROWS) {
            let count = length(&trials) as usize;
            let played = runner.rows(cache, cell, seed, trials)?;
            for (metric, column) in &mut columns {
                match experiment.cells[cell].metric(&metric.name) {
                    Some(index) => column.extend_from_slice(played.column(index)),
                    None => column.resize(column.len() + count, f64::NAN),
                }
            }
        }
    }
    let keys = || {
        runs.iter()
            .flat_map(|(cell, seed, trials)| trials.clone().map(|trial| (*cell, *seed, trial)))
    };
    let frame = Frame::default()
        .wholes("cell", keys().map(|(cell, ..)| Some(cell)))
        .wholes("seed", keys().map(|(_, seed, _)| Some(seed)))
        .wholes("trial", keys().map(|(.., trial)| Some(trial)));
    Ok(columns.into_iter().fold(frame, |frame, (metric, column)| {
        let values = column.iter().map(|&value| (!value.is_nan()).then_some(value));
        match metric.scale {
            Scale::Rate => frame.flags(&metric.name, values.map(|value| Some(value? != 0.0))),
            Scale::Whole => frame.wholes(&metric.name, values.map(|value| Some(value? as i64))),
            Scale::Share | Scale::Real => frame.numbers(&metric.name, values),
        }
    }))
}

/// Reads a trial table from its first row to its last.
pub struct StoredTrials {
    stored: ParquetFile,
    /// The number of rows read from the file.
    read: usize,
    /// The slice that was read last, and how many of its rows have been given out.
    part: Frame,
    used: usize,
}

impl StoredTrials {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self { stored: ParquetFile::open(path)?, read: 0, part: Frame::default(), used: 0 })
    }

    /// These metrics' columns, for the next `rows` rows.
    pub fn next(&mut self, mut rows: usize, metrics: &[String]) -> anyhow::Result<Columns> {
        let mut columns = Columns::new(metrics.len(), rows);
        while rows > 0 {
            if self.used == self.part.rows() {
                self.read_part()?;
            }
            let (start, end) = (self.used, self.part.rows().min(self.used + rows));
            for (column, metric) in columns.values.iter_mut().zip(metrics) {
                match self.part.get(metric) {
                    Some(ColumnData::Flags(flags)) => extend(column, &flags[start..end], f64::from),
                    Some(ColumnData::Wholes(wholes)) => {
                        extend(column, &wholes[start..end], |whole| whole as f64)
                    }
                    Some(ColumnData::Numbers(numbers)) => {
                        extend(column, &numbers[start..end], |number| number)
                    }
                    _ => anyhow::bail!("the trial table lacks `{metric}`"),
                }
            }
            self.used = end;
            rows -= end - start;
        }
        Ok(columns)
    }

    fn read_part(&mut self) -> anyhow::Result<()> {
        self.part = self.stored.slice(self.read)?;
        self.read += self.part.rows();
        self.used = 0;
        anyhow::ensure!(self.part.rows() > 0, "the trial table lacks rows");
        Ok(())
    }
}

fn extend<T: Copy>(column: &mut Vec<f64>, values: &[Option<T>], number: impl Fn(T) -> f64) {
    column.extend(values.iter().map(|value| value.map_or(f64::NAN, &number)));
}
