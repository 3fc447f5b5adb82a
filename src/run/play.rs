//! Some trials of one cell, or its answer, on this thread and with no cache.

use std::ops::Range;

use super::batch::{chunks, length, rows_at_once};
use super::{MAX_ROWS, Progress};
use crate::experiment::Cell;
use crate::game::{Answer, Columns, Computation, Monitor, Stop};
use crate::input::Problem;
use crate::stats::Tally;

/// Gives a game's work a monitor. A failure that has no place gets the cell's.
fn monitored<T>(
    cell: &Cell,
    progress: &dyn Progress,
    report: impl Fn(f64) + Sync,
    work: impl FnOnce(Monitor<'_>) -> Result<T, Stop>,
) -> anyhow::Result<T> {
    let is_cancelled = |share: Option<f64>| {
        share.into_iter().for_each(&report);
        progress.is_cancelled()
    };
    let monitor = Monitor::new(&is_cancelled);
    monitor.check()?;
    let done = work(monitor);
    monitor.check()?;
    done.map_err(|stop| match stop {
        Stop::Failed(problem) => problem.at(&cell.place).into(),
        Stop::Cancelled => stop.into(),
    })
}

/// The answer of the cell with this `number`.
pub fn compute(
    cell: &Cell,
    number: usize,
    computation: &dyn Computation,
    progress: &dyn Progress,
) -> anyhow::Result<Answer> {
    let report = |share: f64| progress.computing(number, share);
    monitored(cell, progress, report, |monitor| computation.try_compute(monitor))
}

/// The game's own columns, which are all that the cache holds.
pub fn play_native(
    cell: &Cell,
    seed: u64,
    trials: Range<u64>,
    progress: &dyn Progress,
) -> anyhow::Result<Columns> {
    let rows = length(&trials) as usize;
    let mut columns = Columns::new(cell.native_metrics().len(), rows);
    let sampler = cell.sampler().expect("only sampled cells play");
    monitored(cell, progress, drop, |monitor| {
        sampler.try_sample(seed, trials, &mut columns, monitor)?;
        if !columns.has_rows(rows) {
            let fault =
                format!("{} did not give a value for each metric in each trial", cell.game());
            return Err(Problem::new(fault).help("this is a fault in the game's code").into());
        }
        Ok(columns)
    })
}

/// A column for each of the cell's metrics.
pub fn play(
    cell: &Cell,
    seed: u64,
    trials: Range<u64>,
    progress: &dyn Progress,
) -> anyhow::Result<Columns> {
    Ok(cell.with_derived(play_native(cell, seed, trials, progress)?))
}

/// The mean of one metric.
pub fn measure(
    cell: &Cell,
    metric: &str,
    seed: u64,
    trials: Range<u64>,
    progress: &dyn Progress,
) -> anyhow::Result<Option<f64>> {
    let Some(metric) = cell.metric(metric) else { return Ok(None) };
    let mut tally = Tally::real(&[]);
    for chunk in chunks(trials, rows_at_once(MAX_ROWS, cell.metrics().len())) {
        tally.merge(&Tally::real(play(cell, seed, chunk, progress)?.column(metric)));
    }
    Ok(tally.estimate().map(|mean| mean.value))
}
