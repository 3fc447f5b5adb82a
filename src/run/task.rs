//! A cell's cached work other than trials, such as filming a game.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Progress;
use super::cache::{Cache, Key, RecordLabel};
use super::execute::{explain, monitored};
use crate::experiment::Experiment;
use crate::game::{Monitor, Stop};

/// One cell's work that is not trials.
pub struct CellTask<'a> {
    pub experiment: &'a Experiment,
    pub number: usize,
    pub cache: Option<&'a Cache>,
    pub progress: &'a dyn Progress,
}

impl CellTask<'_> {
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
