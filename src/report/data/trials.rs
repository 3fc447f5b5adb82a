//! The table with a row for each trial: writing it, and reading it back in order.

use std::io;
use std::iter::repeat_n;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;

use super::DataTable;
use super::frame::{Frame, Values};
use super::parquet::Stored;
use crate::analysis::Results;
use crate::experiment::Experiment;
use crate::game::{Columns, Metric, Scale};
use crate::run::{Cache, MAX_ROWS, Runner, chunks, length, rows_at_once};

pub const TRIALS: &str = "trials";
pub const ROWS_PER_PART: u64 = 1 << 17;
/// The cell, the seed and the trial.
pub const KEY_COLUMNS: usize = 3;

/// The trials of one cell and seed.
struct Stretch {
    cell: usize,
    seed: u64,
    /// Their rows in the table.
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
    let rows = rows_at_once(ROWS_PER_PART, results.experiment.schema.metrics.len());
    DataTable::of_trials(end.div_ceil(rows) as usize, move |part| {
        let first = part as u64 * rows;
        TrialRows::read(results.experiment, runner, cache, &stretches, first..first + rows)
    })
}

/// One part of the table. A missing value is NaN.
pub struct TrialRows<'a> {
    /// Each cell and seed, with its trials.
    runs: Vec<(usize, u64, Range<u64>)>,
    metrics: Vec<&'a Metric>,
    /// A column after another. An allocator keeps one large block for the next part, where it would
    /// give several back to the system.
    values: Vec<f64>,
}

impl<'a> TrialRows<'a> {
    fn read(
        experiment: &'a Experiment,
        runner: &Runner<'_>,
        cache: &Cache,
        stretches: &[Stretch],
        rows: Range<u64>,
    ) -> io::Result<Self> {
        let is_sampled = |metric: &&Metric| experiment.schema.sampled.contains(&*metric.name);
        let metrics = experiment.schema.metrics.iter().filter(is_sampled).collect_vec();
        let first = stretches.partition_point(|stretch| stretch.rows.end <= rows.start);
        let within = stretches[first..].iter().take_while(|stretch| stretch.rows.start < rows.end);
        let run = |stretch: &Stretch| {
            let trials = rows.start.saturating_sub(stretch.rows.start)
                ..rows.end.min(stretch.rows.end) - stretch.rows.start;
            (stretch.cell, stretch.seed, trials)
        };
        let mut part = Self { runs: within.map(run).collect(), metrics, values: Vec::new() };
        let (height, mut row) = (part.len(), 0);
        part.values.resize(height * part.metrics.len(), f64::NAN);
        for &(cell, seed, ref trials) in &part.runs {
            for trials in chunks(trials.clone(), MAX_ROWS) {
                let end = row + length(&trials) as usize;
                let played = runner.rows(cache, cell, seed, trials)?;
                for (metric, column) in part.metrics.iter().zip(part.values.chunks_mut(height)) {
                    if let Some(index) = experiment.cells[cell].metric(&metric.name) {
                        column[row..end].copy_from_slice(played.column(index));
                    }
                }
                row = end;
            }
        }
        Ok(part)
    }

    pub fn metrics(&self) -> impl Iterator<Item = (&'a Metric, &[f64])> {
        let height = self.len();
        let column = move |index: usize| &self.values[index * height..][..height];
        self.metrics.iter().enumerate().map(move |(index, &metric)| (metric, column(index)))
    }

    pub fn len(&self) -> usize {
        self.runs.iter().map(|(.., trials)| length(trials) as usize).sum()
    }

    /// One of the [`KEY_COLUMNS`].
    pub fn key(&self, column: usize) -> Vec<i64> {
        let mut values = Vec::with_capacity(self.len());
        for (cell, seed, trials) in &self.runs {
            match [*cell as i64, *seed as i64].get(column) {
                Some(&value) => values.extend(repeat_n(value, length(trials) as usize)),
                None => values.extend(trials.start as i64..trials.end as i64),
            }
        }
        values
    }

    pub fn into_frame(self) -> Frame {
        let keys = ["cell", "seed", "trial"].into_iter().enumerate();
        let frame = keys.fold(Frame::default(), |frame, (column, name)| {
            frame.wholes(name, self.key(column).into_iter().map(Some))
        });
        self.metrics().fold(frame, |frame, (metric, column)| {
            let values = column.iter().map(|&value| (!value.is_nan()).then_some(value));
            match metric.scale {
                Scale::Rate => frame.flags(&metric.name, values.map(|value| Some(value? != 0.0))),
                Scale::Whole => frame.wholes(&metric.name, values.map(|value| Some(value? as i64))),
                Scale::Share | Scale::Real => frame.numbers(&metric.name, values),
            }
        })
    }
}

pub struct StoredTrials {
    stored: Stored,
    /// The rows read so far, and the last part of them, of which `used` have been given out.
    read: usize,
    part: Frame,
    used: usize,
}

impl StoredTrials {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self { stored: Stored::open(path)?, read: 0, part: Frame::default(), used: 0 })
    }

    /// These metrics' columns, for the next `rows` rows.
    pub fn next(&mut self, mut rows: usize, metrics: &[String]) -> anyhow::Result<Columns> {
        let mut columns = Columns::new(metrics.len(), rows);
        while rows > 0 {
            if self.used == self.part.rows() {
                self.read_part()?;
            }
            let (start, end) = (self.used, self.part.rows().min(self.used + rows));
            for (column, metric) in columns.0.iter_mut().zip(metrics) {
                match self.part.get(metric) {
                    Some(Values::Flags(flags)) => extend(column, &flags[start..end], f64::from),
                    Some(Values::Wholes(wholes)) => {
                        extend(column, &wholes[start..end], |whole| whole as f64)
                    }
                    Some(Values::Numbers(numbers)) => {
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
        let rows = rows_at_once(ROWS_PER_PART, self.stored.columns().saturating_sub(KEY_COLUMNS));
        self.part = self.stored.read(self.read, rows as usize)?;
        self.read += self.part.rows();
        self.used = 0;
        anyhow::ensure!(self.part.rows() > 0, "the trial table lacks rows");
        Ok(())
    }
}

fn extend<T: Copy>(column: &mut Vec<f64>, values: &[Option<T>], number: impl Fn(T) -> f64) {
    column.extend(values.iter().map(|value| value.map_or(f64::NAN, &number)));
}
