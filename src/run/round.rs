//! One range of trials, for every cell that is still running.
//!
//! With a trial table, rows go to the cache and are tallied from there. Without one, a cell is
//! played beside its baseline, and only the tallies are cached.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::batch::{gaps, length, par_chunks, rows_at_once, spread};
use super::cache::{Cache, Keys, MAX_ROWS, RecordLabel};
use super::execute::{explain, play, play_native};
use super::{Progress, Sample, Shard};
use crate::experiment::Experiment;
use crate::game::{Columns, MAX_KEYS, check_keys};
use crate::random::Trial;

/// The most cells that share one play of their baseline. With more, a batch would hold too few
/// trials.
const FAMILY_SIZE: usize = 32;
/// The same where cells have trained players, since a family needs all of its own in memory at once.
const TRAINED_FAMILY_SIZE: usize = 4;

pub struct Round<'a> {
    pub experiment: &'a Experiment,
    pub keys: &'a Keys,
    pub cache: Option<&'a Cache>,
    pub shard: Option<Shard>,
    pub progress: &'a dyn Progress,
    /// Each cell's sample so far, which the round adds to.
    pub samples: &'a [Mutex<Sample>],
    pub running: &'a [bool],
    pub trials: Range<u64>,
}

/// Cells that are played together: each is `head`, or has `head` as its baseline.
#[derive(Clone, Copy)]
struct Family<'a> {
    head: usize,
    cells: &'a [usize],
}

impl Round<'_> {
    pub fn play(&self) -> anyhow::Result<()> {
        let cells = self.running.iter().positions(|&runs| runs).collect_vec();
        match self.cache {
            Some(cache) if self.experiment.keep_trials => self.play_rows(cache, &cells),
            _ => self.play_families(cells),
        }
    }

    fn play_rows(&self, cache: &Cache, cells: &[usize]) -> anyhow::Result<()> {
        self.with_each_seed(cells, |&cell, seed| self.fill(cache, cell, seed))?;
        if self.shard.is_none() {
            self.with_each_seed(cells, |&cell, seed| self.tally(cache, cell, seed))?;
        }
        Ok(())
    }

    /// What so many trials of a cell count for in the progress.
    fn units(&self, cell: usize, trials: u64) -> u64 {
        trials * self.experiment.cells[cell].units_a_trial
    }

    /// Plays the rows that the cache lacks.
    fn fill(&self, cache: &Cache, cell: usize, seed: u64) -> anyhow::Result<()> {
        let label = |trials| RecordLabel::new(self.keys.cells[cell], seed, trials);
        let share = self.share(cell, 1);
        let gaps = cache.missing_rows(label(share.clone()));
        let known = length(&share) - gaps.iter().map(length).sum::<u64>();
        self.progress.recall(self.units(cell, known));
        let store = |trials: Range<u64>| {
            let columns =
                play_native(&self.experiment.cells[cell], seed, trials.clone(), self.progress)
                    .map_err(|stop| explain(self.experiment, cell, stop))?;
            self.progress.advance(self.units(cell, length(&trials)));
            Ok(cache.put_rows(label(trials), &columns)?)
        };
        gaps.into_iter().try_for_each(|gap| spread(gap, MAX_ROWS, store, |_, _| Ok(())))
    }

    fn tally(&self, cache: &Cache, cell: usize, seed: u64) -> anyhow::Result<()> {
        par_chunks(self.trials.clone(), self.rows_at_once(MAX_ROWS)).try_for_each(|trials| {
            let read = |cell: usize| {
                let label = RecordLabel::new(self.keys.cells[cell], seed, trials.clone());
                cache.cell_rows(&self.experiment.cells[cell], label)
            };
            let baseline = self.baseline(cell).map(read).transpose()?;
            let first = Trial { seed, number: trials.start };
            self.add(cell, self.sample(cell, first, &read(cell)?, baseline.as_ref()))
        })
    }

    fn play_families(&self, cells: Vec<usize>) -> anyhow::Result<()> {
        let by_head =
            cells.into_iter().into_group_map_by(|&cell| self.baseline(cell).unwrap_or(cell));
        let mut families = Vec::new();
        for (&head, cells) in by_head.iter().sorted() {
            let trains = cells.iter().any(|&cell| self.experiment.cells[cell].trains());
            let size = if trains { TRAINED_FAMILY_SIZE } else { FAMILY_SIZE };
            families.extend(cells.chunks(size).map(|cells| Family { head, cells }));
        }
        self.with_each_seed(&families, |&family, seed| self.sum_up(family, seed))
    }

    /// Tallies a family's trials. Cells that lack the same trials in the cache play them together.
    fn sum_up(&self, family: Family<'_>, seed: u64) -> anyhow::Result<()> {
        let share = self.share(family.head, family.cells.len());
        let mut lacking: HashMap<Range<u64>, Vec<usize>> = HashMap::new();
        for &cell in family.cells {
            for gap in self.add_cached_sums(cell, seed, share.clone())? {
                lacking.entry(gap).or_default().push(cell);
            }
        }
        for (gap, cells) in lacking {
            let family = Family { cells: &cells, ..family };
            let batch = |trials| self.sample_family(family, seed, trials);
            let finish = |trials, batches| self.add_batches(&cells, seed, trials, batches);
            spread(gap, self.rows_at_once(MAX_ROWS), batch, finish)?;
        }
        Ok(())
    }

    /// Adds what the cache has of these trials, and gives the ranges that are left to play.
    fn add_cached_sums(
        &self,
        cell: usize,
        seed: u64,
        trials: Range<u64>,
    ) -> anyhow::Result<Vec<Range<u64>>> {
        let Some(cache) = self.cache else { return Ok(vec![trials]) };
        let known = cache.tiles(self.sums_label(cell, seed, trials.clone()));
        let mut gaps = gaps(&known, trials);
        for trials in known {
            match cache.get(self.sums_label(cell, seed, trials.clone()))? {
                Some(sample) => {
                    self.add(cell, sample)?;
                    self.progress.recall(self.units(cell, length(&trials)));
                }
                None => gaps.push(trials),
            }
        }
        Ok(gaps)
    }

    /// A sample for each of the family's cells, from one play of its head.
    fn sample_family(
        &self,
        family: Family<'_>,
        seed: u64,
        trials: Range<u64>,
    ) -> anyhow::Result<Vec<Sample>> {
        let columns = |cell: usize| {
            play(&self.experiment.cells[cell], seed, trials.clone(), self.progress)
                .map_err(|stop| explain(self.experiment, cell, stop))
        };
        let first = Trial { seed, number: trials.start };
        let head = columns(family.head)?;
        self.progress
            .advance(family.cells.iter().map(|&cell| self.units(cell, length(&trials))).sum());
        let sample = |&cell: &usize| {
            Ok(if cell == family.head {
                self.sample(cell, first, &head, None)
            } else {
                self.sample(cell, first, &columns(cell)?, Some(&head))
            })
        };
        family.cells.iter().map(sample).collect()
    }

    /// Adds and caches `batches`, which cover `trials`. Each has a sample for each of `cells`.
    fn add_batches(
        &self,
        cells: &[usize],
        seed: u64,
        trials: Range<u64>,
        batches: Vec<Vec<Sample>>,
    ) -> anyhow::Result<()> {
        let mut sums = cells.iter().map(|_| Sample::default()).collect_vec();
        for batch in batches {
            sums.iter_mut().zip(batch).for_each(|(sum, sample)| sum.merge(sample));
        }
        for (&cell, sum) in cells.iter().zip(sums) {
            if let Some(cache) = self.cache {
                cache.put(self.sums_label(cell, seed, trials.clone()), &sum)?;
            }
            self.add(cell, sum)?;
        }
        Ok(())
    }

    fn sums_label(&self, cell: usize, seed: u64, trials: Range<u64>) -> RecordLabel {
        RecordLabel::new(self.keys.sums(self.experiment, cell, self.baseline(cell)), seed, trials)
    }

    fn rows_at_once(&self, usual: u64) -> u64 {
        rows_at_once(usual, self.experiment.schema.metrics.len())
    }

    fn baseline(&self, cell: usize) -> Option<usize> {
        self.experiment.cells[cell].baseline.filter(|&baseline| self.running[baseline])
    }

    /// This run's part of the round. `rotation` spreads the odd trials over the shards.
    fn share(&self, rotation: usize, cells: usize) -> Range<u64> {
        let share = match self.shard {
            Some(shard) => shard.part(self.trials.clone(), rotation),
            None => self.trials.clone(),
        };
        self.progress.skip((length(&self.trials) - length(&share)) * cells as u64);
        share
    }

    fn sample(
        &self,
        cell: usize,
        first: Trial,
        columns: &Columns,
        baseline: Option<&Columns>,
    ) -> Sample {
        let cells = &self.experiment.cells;
        let mut sample = Sample::of(self.experiment, cell, first, columns);
        if let Some((number, theirs)) = self.baseline(cell).zip(baseline) {
            sample.compare((&cells[cell], columns), (&cells[number], theirs));
        }
        sample
    }

    fn add(&self, cell: usize, sample: Sample) -> anyhow::Result<()> {
        let mut sum = self.samples[cell].lock().expect("no player panicked");
        sum.merge(sample);
        let checked = check_keys(sum.by_key().len(), MAX_KEYS, "in one cell");
        Ok(checked.map_err(|problem| problem.at(&self.experiment.cells[cell].place))?)
    }

    fn with_each_seed<T: Sync>(
        &self,
        items: &[T],
        work: impl Fn(&T, u64) -> anyhow::Result<()> + Sync,
    ) -> anyhow::Result<()> {
        let seeds = &self.experiment.seeds;
        (0..items.len() * seeds.len())
            .into_par_iter()
            .with_max_len(1)
            .try_for_each(|job| work(&items[job / seeds.len()], seeds[job % seeds.len()]))
    }
}
