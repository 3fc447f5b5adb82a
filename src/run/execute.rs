//! Plays some trials of one cell, or computes its answer, on this thread and with no cache.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::batch::{chunks, length, rows_at_once};
use super::{MAX_ROWS, Progress};
use crate::experiment::{Cell, Experiment, STANDARD_INPUT};
use crate::game::{
    Answer, Columns, Computation, MAX_KEYS, Monitor, Quantity, Sampler, Stop, Work, check_keys,
};
use crate::input::Problem;
use crate::random::Trial;
use crate::stats::Tally;

/// Gives a game's work a monitor. A failure that has no place gets the cell's.
pub fn monitored<T>(
    cell: &Cell,
    progress: &dyn Progress,
    report: impl Fn(f64) + Sync,
    work: impl FnOnce(Monitor<'_>) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let is_cancelled = |share: Option<f64>| {
        share.into_iter().for_each(&report);
        progress.is_cancelled()
    };
    let monitor = Monitor::new(&is_cancelled);
    monitor.check()?;
    let done = work(monitor);
    monitor.check()?;
    done.map_err(|stop| match stop {
        Stop::Failed(problem) => Stop::Failed(problem.at(&cell.place)),
        Stop::FailedIn(trial, problem) => Stop::FailedIn(trial, problem.at(&cell.place)),
        Stop::Cancelled => stop,
    })
}

/// Unwraps a failure to its [`Problem`], the type by which callers recognise bad input.
pub fn as_error(stop: Stop) -> anyhow::Error {
    match stop {
        Stop::Failed(problem) | Stop::FailedIn(_, problem) => problem.into(),
        Stop::Cancelled => stop.into(),
    }
}

/// Like [`as_error`], and adds the command that replays the failed trial of an experiment's cell.
pub fn explain(experiment: &Experiment, cell: usize, stop: Stop) -> anyhow::Error {
    let Stop::FailedIn(trial, problem) = stop else { return as_error(stop) };
    let command = replay_command(experiment, &experiment.path.display().to_string(), cell, trial);
    problem.help(format!("to see that game: {command}")).into()
}

/// The command that replays a trial. `file` is how the command names the experiment's file.
pub fn replay_command(
    experiment: &Experiment,
    file: &str,
    cell: usize,
    Trial { seed, number }: Trial,
) -> String {
    let mut overrides = experiment.overrides.clone();
    overrides.seed = None;
    if number >= experiment.cells[cell].trials {
        overrides.trials = Some(number + 1);
    }
    let skilled = (experiment.is_game_alone && experiment.cells[cell].examiner().is_some())
        .then(|| "--diagnosed".to_owned());
    let file = if experiment.piped.is_some() { STANDARD_INPUT } else { file };
    let words = chain!([file.to_owned()], skilled, overrides.arguments());
    let words = words
        .map(|word| shlex::try_quote(&word).map_or_else(|_| word.clone(), String::from))
        .join(" ");
    format!("playlab replay {words} --cell {cell} --seed {seed} --trial {number}")
}

/// The answer of the cell with this `number`.
pub fn compute(
    cell: &Cell,
    number: usize,
    computation: &dyn Computation,
    progress: &dyn Progress,
) -> anyhow::Result<Answer> {
    let report = |share: f64| progress.computing(number, share);
    monitored(cell, progress, report, |monitor| computation.compute(monitor)).map_err(as_error)
}

/// The game's own columns, which are all that the cache holds.
pub fn play_native(
    cell: &Cell,
    seed: u64,
    trials: Range<u64>,
    progress: &dyn Progress,
) -> Result<Columns, Stop> {
    let rows = length(&trials) as usize;
    let mut columns = Columns::new(cell.native_metrics().len(), rows);
    let sampler = cell.sampler().expect("only sampled cells play");
    monitored(cell, progress, drop, |monitor| {
        sampler.sample(seed, trials, &mut columns, monitor)?;
        if !columns.has_rows(rows) {
            let fault =
                format!("{} did not give a value for each metric in each trial", cell.game());
            return Err(Problem::new(fault).help("this is a fault in the game's code").into());
        }
        check_keys(columns.by_key.len(), MAX_KEYS, "in one cell")?;
        Ok(columns)
    })
}

/// A column for each of the cell's metrics.
pub fn play(
    cell: &Cell,
    seed: u64,
    trials: Range<u64>,
    progress: &dyn Progress,
) -> Result<Columns, Stop> {
    Ok(cell.with_derived(play_native(cell, seed, trials, progress)?))
}

/// Plays trials under seed 0 with a sampler that belongs to no cell, and gives this many `metrics`.
pub fn play_with(
    sampler: &dyn Sampler,
    metrics: usize,
    trials: Range<u64>,
) -> Result<Columns, Stop> {
    let mut columns = Columns::new(metrics, length(&trials) as usize);
    sampler.sample(0, trials, &mut columns, Monitor::NONE).map(|()| columns)
}

/// The mean of one metric, or its computed value.
pub fn measure(
    cell: &Cell,
    metric: &str,
    seed: u64,
    trials: Range<u64>,
    progress: &dyn Progress,
) -> anyhow::Result<Option<f64>> {
    let Some(metric) = cell.metric(metric) else { return Ok(None) };
    if let Work::Compute(computation) = &cell.work {
        let answer = monitored(cell, progress, drop, |monitor| computation.compute(monitor))
            .map_err(as_error)?;
        return Ok(cell.with_derived_means(answer).quantity(metric).map(Quantity::to_f64));
    }
    let mut tally = Tally::real(&[]);
    for chunk in chunks(trials, rows_at_once(MAX_ROWS, cell.metrics().len())) {
        tally.merge(&Tally::real(
            play(cell, seed, chunk, progress).map_err(as_error)?.column(metric),
        ));
    }
    Ok(tally.estimate().map(|mean| mean.value))
}
