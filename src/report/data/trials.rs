//! The table with a row for each trial.

use std::io;
use std::iter::repeat_n;
use std::ops::Range;

use super::frame::Frame;
use super::table::DataTable;
use crate::analysis::Results;
use crate::experiment::Experiment;
use crate::game::{Metric, Scale};
use crate::run::{Cache, Runner, rows_at_once};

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
    DataTable::new(TRIALS, end.div_ceil(rows) as usize, move |part| {
        let first = part as u64 * rows;
        frame(results.experiment, runner, cache, &stretches, first..first + rows)
    })
}

fn frame(
    experiment: &Experiment,
    runner: &Runner<'_>,
    cache: &Cache,
    stretches: &[Stretch],
    rows: Range<u64>,
) -> io::Result<Frame> {
    let is_sampled = |metric: &&Metric| experiment.schema.sampled.contains(&*metric.name);
    let metrics: Vec<&Metric> = experiment.schema.metrics.iter().filter(is_sampled).collect();
    let mut columns = vec![Vec::new(); metrics.len()];
    let (mut cells, mut seeds, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    let first = stretches.partition_point(|stretch| stretch.rows.end <= rows.start);
    for stretch in stretches[first..].iter().take_while(|stretch| stretch.rows.start < rows.end) {
        let trials = rows.start.saturating_sub(stretch.rows.start)
            ..rows.end.min(stretch.rows.end) - stretch.rows.start;
        let cell = &experiment.cells[stretch.cell];
        let count = (trials.end - trials.start) as usize;
        let played = runner.rows(cache, stretch.cell, stretch.seed, trials.clone())?;
        for (column, metric) in columns.iter_mut().zip(&metrics) {
            match cell.metric(&metric.name) {
                Some(index) => column.extend_from_slice(played.column(index)),
                None => column.extend(repeat_n(f64::NAN, count)),
            }
        }
        cells.extend(repeat_n(stretch.cell, count));
        seeds.extend(repeat_n(stretch.seed, count));
        numbers.extend(trials);
    }
    let frame = Frame::default()
        .wholes("cell", cells.into_iter().map(Some))
        .wholes("seed", seeds.into_iter().map(Some))
        .wholes("trial", numbers.into_iter().map(Some));
    Ok(metrics.iter().zip(columns).fold(frame, |frame, (metric, column)| {
        let values = column.into_iter().map(|value| (!value.is_nan()).then_some(value));
        match metric.scale {
            Scale::Rate => frame.flags(&metric.name, values.map(|value| Some(value? != 0.0))),
            Scale::Whole => frame.wholes(&metric.name, values.map(|value| Some(value? as i64))),
            Scale::Share | Scale::Real => frame.numbers(&metric.name, values),
        }
    }))
}
