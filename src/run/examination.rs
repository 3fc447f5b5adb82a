//! Takes the diagnosed cells through their stages, and keeps each finished task in the cache.

use std::sync::atomic::{AtomicU64, Ordering};

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::Progress;
use super::cache::{Cache, Key, Keys, RecordLabel};
use super::execute::{as_error, explain, monitored};
use super::task::CellTask;
use super::training::Trainer;
use crate::experiment::{Cell, Experiment};
use crate::game::{Clerk, Diagnosis, Examiner, Monitor, Schedule, Stop, Trainee, Workshop};
use crate::input::Problem;
use crate::random::Trial;

/// The most trials that a diagnosis rests on.
const MAX_EXAMINED: usize = 20_000;

/// Chooses the players of each diagnosis. One that has no `trials` gets as many as its effort pays for.
pub fn prepare(
    experiment: &mut Experiment,
    cache: Option<&Cache>,
    trainer: Trainer<'_>,
) -> anyhow::Result<()> {
    let scheduled =
        experiment.cells.iter().positions(|cell| cell.schedule().is_some()).collect_vec();
    if scheduled.is_empty() {
        return Ok(());
    }
    let (keys, progress) = (Keys::new(experiment), trainer.progress);
    let stage = |number: usize| Stage {
        cell: &experiment.cells[number],
        records: cache.map(|cache| (cache, keys.cells[number])),
        progress,
    };
    let survey = |&number: &usize| stage(number).survey();
    scheduled.par_iter().with_max_len(1).try_for_each(survey).map_err(as_error)?;
    let cast = scheduled.iter().map(|&number| stage(number).cast(trainer));
    let affordable: Vec<u64> = cast.try_collect().map_err(as_error)?;

    let seeds = experiment.seeds.len() as u64;
    for (number, affordable) in scheduled.into_iter().zip(affordable) {
        let cell = &mut experiment.cells[number];
        let for_trials = cell.units(|schedule| schedule.trials) + cell.trials * seeds;
        if std::mem::take(&mut cell.has_usual_trials) {
            cell.trials = cell.trials.min(affordable);
        }
        cell.units_a_trial = for_trials / (cell.trials * seeds);
        progress.skip(for_trials % (cell.trials * seeds));
    }
    Ok(())
}

/// The units that [`cast`] reports to its progress.
pub fn cast_units(cell: &Cell) -> u64 {
    cell.units(|schedule| schedule.survey) + cell.units(|schedule| schedule.cast)
}

/// Chooses the players of a diagnosed cell that is played outside a run.
pub fn cast(cell: &Cell, trainer: Trainer<'_>) -> anyhow::Result<()> {
    let stage = Stage { cell, records: None, progress: trainer.progress };
    stage.survey().and_then(|()| stage.cast(trainer)).map(drop).map_err(as_error)
}

/// The cell's diagnosis, if it makes one. `trials` is how many the cell has played with each seed.
pub fn examine(
    task: &CellTask<'_>,
    key: Key,
    trials: u64,
) -> anyhow::Result<Option<Box<Diagnosis>>> {
    let &CellTask { experiment, number, cache, progress } = task;
    let (cell, seeds) = (&experiment.cells[number], &experiment.seeds);
    if !cell.is_diagnosed() {
        return Ok(None);
    }
    let played = iproduct!(0..trials, seeds).map(|(number, &seed)| Trial { seed, number });
    let played = played.take(MAX_EXAMINED).collect_vec();
    let records = cache.map(|cache| (cache, Key::describing((key, seeds, trials))));
    let examine = |examiner: &dyn Examiner, workshop: Workshop<'_>| {
        workshop.once("diagnosis", 0.0, || examiner.examine(&played, workshop).map(Box::new))
    };
    let found = Stage { cell, records, progress }.run(|schedule| schedule.examine, None, examine);
    found.map_err(|stop| explain(experiment, number, stop))
}

/// One stage of one cell's diagnosis.
#[derive(Clone, Copy)]
struct Stage<'a> {
    cell: &'a Cell,
    /// Where its tasks are kept, and the key of all that they depend on.
    records: Option<(&'a Cache, Key)>,
    progress: &'a dyn Progress,
}

impl Stage<'_> {
    fn survey(self) -> Result<(), Stop> {
        self.run(|schedule| schedule.survey, None, |examiner, workshop| examiner.survey(workshop))
            .map(drop)
    }

    fn cast(self, trainer: Trainer<'_>) -> Result<u64, Stop> {
        let cast = |examiner: &dyn Examiner, workshop: Workshop<'_>| examiner.cast(workshop);
        Ok(self.run(|schedule| schedule.cast, Some(trainer), cast)?.unwrap_or(u64::MAX))
    }

    /// `None` if the cell has no examiner.
    fn run<T>(
        self,
        share: fn(Schedule) -> f64,
        trainer: Option<Trainer<'_>>,
        work: impl FnOnce(&dyn Examiner, Workshop<'_>) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let Some(examiner) = self.cell.examiner() else { return Ok(None) };
        let clerk = &StageClerk { stage: self, trainer, left: self.cell.units(share).into() };
        let work = |monitor: Monitor<'_>| work(examiner, Workshop { monitor, clerk });
        let done = monitored(self.cell, self.progress, drop, work)?;
        clerk.spare(1.0);
        Ok(Some(done))
    }
}

struct StageClerk<'a> {
    stage: Stage<'a>,
    trainer: Option<Trainer<'a>>,
    /// The stage's units that the progress has not yet heard of.
    left: AtomicU64,
}

impl StageClerk<'_> {
    /// Takes a share of the schedule from the units that are left.
    fn take(&self, share: f64) -> u64 {
        let wanted = self.stage.cell.schedule().map_or(0.0, |all| share * all.units).round() as u64;
        let less = |left: u64| Some(left.saturating_sub(wanted));
        self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, less).unwrap_or(0).min(wanted)
    }

    fn record(&self, task: &str) -> Option<(&Cache, RecordLabel)> {
        let (cache, key) = self.stage.records?;
        Some((cache, RecordLabel::whole(Key::describing((key, task)))))
    }
}

impl Clerk for StageClerk<'_> {
    fn recall(&self, task: &str, share: f64) -> Option<Vec<u8>> {
        let (cache, label) = self.record(task)?;
        cache.read(label).ok()?.inspect(|_| self.stage.progress.recall(self.take(share)))
    }

    fn keep(&self, task: &str, share: f64, result: &[u8]) -> Result<(), Problem> {
        self.advance(share);
        self.record(task).map_or(Ok(()), |(cache, label)| cache.append(label, result)).map_err(
            |error| {
                Problem::new(format!("cannot write to the cache: {error}"))
                    .help("make room there, or choose another `--out`")
            },
        )
    }

    fn advance(&self, share: f64) {
        self.stage.progress.advance(self.take(share));
    }

    fn spare(&self, share: f64) {
        self.stage.progress.skip(self.take(share));
    }

    fn train(&self, trainee: &dyn Trainee, share: f64) -> Result<(), Stop> {
        let trainer = self.trainer.expect("players are trained only outside parallel work");
        trainer.train_within(trainee, self.stage.cell, self.take(share)).map_err(|error| {
            let other = |error: anyhow::Error| Problem::new(format!("{error:#}")).into();
            error.downcast::<Problem>().map_or_else(other, Stop::from)
        })
    }
}
