//! Runs every cell: the sampled ones in rounds, and then the computed ones.

use std::fmt::Debug;
use std::io;
use std::ops::Range;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::batch::Shard;
use super::cache::{Cache, Key, Keys, RecordLabel};
use super::execute::compute;
use super::outcome::Outcome;
use super::players::PlayerCache;
use super::progress::Progress;
use super::repeats::{KnownDeals, copies};
use super::round::Round;
use super::sample::Sample;
use super::stopping::stop_cells;
use super::task::CellTask;
use super::training::Trainer;
use super::{examination, tune};
use crate::experiment::{Cell, Experiment};
use crate::game::{Answer, Columns, Computation, Monitor, Stop, Work};

/// Decides what cannot be known without playing: the winner of `[tune]`, the trained players, and
/// the number of trials that each diagnosis can afford.
pub fn settle(
    experiment: &mut Experiment,
    cache: Option<&Cache>,
    players: &PlayerCache,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    let trainer = Trainer { cache: players, progress };
    trainer.announce(experiment);
    // The search trains the players of its own candidates, and may change those of its cell.
    tune::search(experiment, cache, trainer)?;
    trainer.train(&experiment.cells)?;
    examination::prepare(experiment, cache, trainer)
}

/// Runs cells on rayon's current pool.
pub struct Runner<'a> {
    experiment: &'a Experiment,
    pub keys: Keys,
    /// The trial table is read from the cache, and so needs one.
    pub cache: Option<&'a Cache>,
    shard: Option<Shard>,
    progress: &'a dyn Progress,
}

impl<'a> Runner<'a> {
    pub fn new(
        experiment: &'a Experiment,
        cache: Option<&'a Cache>,
        progress: &'a dyn Progress,
    ) -> Self {
        Self::with_keys(experiment, Keys::new(experiment), cache, progress)
    }

    /// A runner that reuses an earlier runner's `keys`, and so finds that runner's work in the
    /// cache.
    pub fn with_keys(
        experiment: &'a Experiment,
        keys: Keys,
        cache: Option<&'a Cache>,
        progress: &'a dyn Progress,
    ) -> Self {
        Self { experiment, keys, cache, shard: None, progress }
    }

    pub fn run(&self) -> anyhow::Result<Vec<Outcome>> {
        let (cells, mut samples) = (&self.experiment.cells, self.sample()?);
        // A scheduled diagnosis keeps every thread busy, and holds much memory.
        let is_scheduled = |cell: &Cell| cell.schedule().is_some();
        for cell in cells.iter().positions(is_scheduled) {
            samples[cell] = self.examine(cell, std::mem::take(&mut samples[cell]))?;
        }
        samples
            .into_par_iter()
            .enumerate()
            .with_max_len(1)
            .map(|(cell, sample)| match &cells[cell].work {
                Work::Sample(_) if is_scheduled(&cells[cell]) => Ok(Outcome::Sampled(sample)),
                Work::Sample(_) => self.examine(cell, sample).map(Outcome::Sampled),
                Work::Compute(computation) => {
                    let answer = self.answer(cell, computation.as_ref())?;
                    Ok(Outcome::Computed(self.experiment.cells[cell].with_derived_means(answer)))
                }
            })
            .collect()
    }

    /// Fills the cache with one shard's part of the work, and gives no outcomes.
    pub fn run_shard(self, shard: Shard) -> anyhow::Result<()> {
        Self { shard: Some(shard), ..self }.run().map(drop)
    }

    /// All of a cell's columns for trials that have been run.
    pub fn rows(
        &self,
        cache: &Cache,
        cell: usize,
        seed: u64,
        trials: Range<u64>,
    ) -> io::Result<Columns> {
        let label = RecordLabel::new(self.keys.cells[cell], seed, trials);
        cache.cell_rows(&self.experiment.cells[cell], label)
    }

    /// Does further work on a cell, unless the cache has the result. `what` describes everything
    /// besides the cell that the result depends on.
    pub fn once<T: Serialize + DeserializeOwned>(
        &self,
        number: usize,
        what: impl Debug,
        work: impl FnOnce(Monitor<'_>) -> Result<T, Stop>,
    ) -> anyhow::Result<T> {
        let &Self { experiment, cache, progress, .. } = self;
        let key = Key::describing((self.keys.cells[number], &experiment.formulas, what));
        CellTask { experiment, number, cache, progress }.once(key, work)
    }

    /// Adds the cell's diagnosis to its sample. A shard has only some of the trials, and leaves the
    /// diagnosis to the merge.
    fn examine(&self, number: usize, mut sample: Sample) -> anyhow::Result<Sample> {
        let &Self { experiment, cache, progress, .. } = self;
        if self.shard.is_none() {
            let task = CellTask { experiment, number, cache, progress };
            sample.diagnosis = examination::examine(&task, self.keys.cells[number], sample.trials)?;
        }
        Ok(sample)
    }

    fn answer(&self, cell: usize, computation: &dyn Computation) -> anyhow::Result<Answer> {
        let label = RecordLabel::whole(self.keys.cells[cell]);
        if let Some(cache) = self.cache
            && let Some(known) = cache.get(label)?
        {
            self.progress.recall(1);
            return Ok(known);
        }
        if self.shard.is_some_and(|shard| !shard.computes(cell)) {
            self.progress.skip(1);
            return Ok(Answer::default());
        }
        let answer = compute(&self.experiment.cells[cell], cell, computation, self.progress)?;
        self.progress.advance(1);
        if let Some(cache) = self.cache {
            cache.put(label, &answer)?;
        }
        Ok(answer)
    }

    /// A sample for each cell; a computed cell's is empty. A round ends at the next trial count
    /// where a cell might stop, so without `precision` there is usually just one.
    fn sample(&self) -> anyhow::Result<Vec<Sample>> {
        let Self { experiment, ref keys, cache, shard, progress } = *self;
        let cells = &experiment.cells;
        let mut samples: Vec<Mutex<Sample>> = cells.iter().map(|_| Mutex::default()).collect();
        let mut running = cells.iter().map(Cell::is_sampled).collect_vec();
        let mut deals: Vec<KnownDeals> =
            cells.par_iter().map(|cell| KnownDeals::of(cell.sampler())).collect();
        let mut played = 0;
        while let Some(cap) =
            running.iter().positions(|&runs| runs).map(|cell| cells[cell].trials).min()
        {
            let checkpoint = experiment.checkpoint_after(played);
            let end = checkpoint.map_or(cap, |checkpoint| checkpoint.min(cap));
            let round = Round {
                experiment,
                keys,
                cache,
                shard,
                progress,
                samples: &samples,
                running: &running,
                trials: played..end,
            };
            round.play()?;
            played = end;

            let mut samples = samples
                .iter_mut()
                .map(|sample| sample.get_mut().expect("no player panicked"))
                .collect_vec();
            self.count_repeats(&mut deals, &mut samples, &running, played)?;
            let at_checkpoint = checkpoint == Some(played);
            for cell in stop_cells(experiment, &mut samples, &running, played, at_checkpoint) {
                running[cell] = false;
                let spared = (cells[cell].trials - played) * experiment.seeds.len() as u64;
                progress.skip(spared * cells[cell].units_a_trial);
            }
        }
        let unlock = |sample: Mutex<Sample>| sample.into_inner().expect("no player panicked");
        Ok(samples.into_iter().map(unlock).collect())
    }

    /// Tells each running cell's sample how far its `played` trials repeat one another. A shard
    /// leaves this to the merge.
    fn count_repeats(
        &self,
        deals: &mut [KnownDeals],
        samples: &mut [&mut Sample],
        running: &[bool],
        played: u64,
    ) -> anyhow::Result<()> {
        let &Self { experiment, cache, progress, shard: None, .. } = self else { return Ok(()) };
        let surveyed = deals.par_iter_mut().enumerate().filter(|&(number, _)| running[number]);
        surveyed.try_for_each(|(number, deals)| {
            let task = CellTask { experiment, number, cache, progress };
            deals.survey(&task, self.keys.cells[number], played)
        })?;
        let seeds = experiment.seeds.len();
        for number in running.iter().positions(|&runs| runs) {
            samples[number].copies = copies([&deals[number]], played, seeds);
            if let Some(baseline) = experiment.cells[number].baseline.filter(|&cell| running[cell])
            {
                samples[number].paired_copies =
                    copies([&deals[number], &deals[baseline]], played, seeds);
            }
        }
        Ok(())
    }
}
