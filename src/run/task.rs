//! A cell's cached work other than trials, such as planning and making its diagnosis.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Progress;
use super::cache::{Cache, Key, Keys, RecordLabel};
use super::execute::{explain, monitored};
use crate::experiment::{Cell, Experiment};
use crate::game::{Diagnosis, Monitor, Stop};
use crate::random::Trial;

/// The most trials that a diagnosis rests on.
const MAX_EXAMINED: usize = 20_000;

/// Lowers the trials of each diagnosis that has no `trials` to as many as its effort pays for.
pub fn plan_trials(
    experiment: &mut Experiment,
    cache: Option<&Cache>,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let unplanned = experiment.cells.iter().positions(Cell::plans_trials).collect_vec();
    if unplanned.is_empty() {
        return Ok(());
    }
    let keys = Keys::new(experiment);
    let plan_cell = |&number: &usize| {
        let task = CellTask { experiment, number, cache, progress };
        let examiner = experiment.cells[number].examiner();
        let plan = |monitor: Monitor<'_>| {
            examiner.map_or(Ok(None), |examiner| examiner.plan_trials(monitor))
        };
        task.once(Key::describing((keys.cells[number], "plan")), plan)
    };
    let planned: Vec<Option<u64>> =
        unplanned.par_iter().with_max_len(1).map(plan_cell).collect::<anyhow::Result<_>>()?;
    for (number, trials) in unplanned.into_iter().zip(planned) {
        let cell = &mut experiment.cells[number];
        let trials = trials.unwrap_or(cell.trials).min(cell.trials);
        progress.skip((cell.trials - trials) * experiment.seeds.len() as u64);
        (cell.trials, cell.has_usual_trials) = (trials, false);
    }
    Ok(())
}

/// One cell's work that is not trials.
pub struct CellTask<'a> {
    pub experiment: &'a Experiment,
    pub number: usize,
    pub cache: Option<&'a Cache>,
    pub progress: &'a dyn Progress,
}

impl CellTask<'_> {
    /// The cell's diagnosis, if it makes one. `trials` is how many the cell has played with each
    /// seed.
    pub fn examine(&self, key: Key, trials: u64) -> anyhow::Result<Option<Box<Diagnosis>>> {
        let Some(examiner) = self.experiment.cells[self.number].examiner() else { return Ok(None) };
        let seeds = &self.experiment.seeds;
        let played = iproduct!(0..trials, seeds).map(|(number, &seed)| Trial { seed, number });
        let played = played.take(MAX_EXAMINED).collect_vec();
        let key = Key::describing((key, seeds, trials));
        self.once(key, |monitor| examiner.examine(&played, monitor).map(Box::new)).map(Some)
    }

    /// Does the work, unless the cache has its result.
    pub fn once<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        work: impl FnOnce(Monitor<'_>) -> Result<T, Stop>,
    ) -> anyhow::Result<T> {
        let &Self { experiment, number, cache, progress } = self;
        if let Some(known) =
            cache.map(|cache| cache.get(RecordLabel::whole(key))).transpose()?.flatten()
        {
            return Ok(known);
        }
        let report = |share: f64| progress.computing(number, share);
        let result = monitored(&experiment.cells[number], progress, report, work)
            .map_err(|stop| explain(experiment, number, stop))?;
        cache.map(|cache| cache.put(RecordLabel::whole(key), &result)).transpose()?;
        Ok(result)
    }
}
