//! One range of trials, for every cell that is still running.
//!
//! With a trial table, rows go to the cache and are tallied from there. Without one, a cell is
//! played beside its baseline, and only the tallies are cached.

use std::io;
use std::iter;
use std::ops::Range;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::batch::{play, spread};
use super::cache::{Cache, MAX_ROWS};
use super::{Runner, Sample};
use crate::game::Columns;
use crate::random::Trial;

/// The most cells that share one play of their baseline. More would make batches too short.
const FAMILY_SIZE: usize = 32;

pub struct Round<'a> {
    pub runner: &'a Runner<'a>,
    pub samples: &'a [Mutex<Sample>],
    pub running: &'a [bool],
    pub trials: Range<u64>,
}

impl Round<'_> {
    pub fn play(&self) -> io::Result<()> {
        let cells = (0..self.running.len()).filter(|&cell| self.running[cell]).collect_vec();
        let seeds = &self.runner.experiment.seeds;
        let Some(cache) = self.runner.cache.filter(|_| self.runner.experiment.keep_trials) else {
            let families = cells
                .into_iter()
                .into_group_map_by(|&cell| self.baseline(cell).unwrap_or(cell))
                .into_iter()
                .sorted()
                .collect_vec();
            let families = families
                .iter()
                .flat_map(|(head, cells)| {
                    cells.chunks(FAMILY_SIZE).map(move |cells| (*head, cells))
                })
                .collect_vec();
            return each_with_seeds(&families, seeds, |&(head, cells), seed| {
                self.sum_up(head, cells, seed)
            });
        };
        each_with_seeds(&cells, seeds, |&cell, seed| self.fill(cache, cell, seed))?;
        if self.runner.shard.is_some() {
            Ok(())
        } else {
            each_with_seeds(&cells, seeds, |&cell, seed| self.tally(cache, cell, seed))
        }
    }

    fn baseline(&self, cell: usize) -> Option<usize> {
        self.runner.experiment.cells[cell].baseline.filter(|&baseline| self.running[baseline])
    }

    /// This run's part of the round. `turn` spreads the odd trials over the shards.
    fn share(&self, turn: usize, cells: usize) -> Range<u64> {
        let share = self
            .runner
            .shard
            .map_or(self.trials.clone(), |shard| shard.part(self.trials.clone(), turn));
        self.runner
            .progress
            .skip((self.trials.end - self.trials.start - (share.end - share.start)) * cells as u64);
        share
    }

    fn fill(&self, cache: &Cache, cell: usize, seed: u64) -> io::Result<()> {
        let (Runner { experiment, keys, progress, .. }, share) = (self.runner, self.share(cell, 1));
        let gaps = cache.missing_rows(keys.cells[cell], seed, share.clone());
        progress.skip(
            share.end - share.start - gaps.iter().map(|gap| gap.end - gap.start).sum::<u64>(),
        );
        let store = |trials: Range<u64>| {
            progress.advance(trials.end - trials.start);
            cache.put_rows(
                keys.cells[cell],
                seed,
                trials.clone(),
                &play(&experiment.cells[cell], seed, trials),
            )
        };
        gaps.into_iter().try_for_each(|gap| spread(gap, store, |_, _| Ok(())))
    }

    fn tally(&self, cache: &Cache, cell: usize, seed: u64) -> io::Result<()> {
        (0..(self.trials.end - self.trials.start).div_ceil(4 * MAX_ROWS))
            .into_par_iter()
            .try_for_each(|index| {
                let start = self.trials.start + index * 4 * MAX_ROWS;
                let read = |cell: usize| {
                    self.runner.rows(
                        cache,
                        cell,
                        seed,
                        start..self.trials.end.min(start + 4 * MAX_ROWS),
                    )
                };
                let baseline = self.baseline(cell).map(read).transpose()?;
                self.add(
                    cell,
                    self.sample(
                        cell,
                        Trial { seed, number: start },
                        &read(cell)?,
                        baseline.as_ref(),
                    ),
                );
                Ok(())
            })
    }

    /// `cells` are `head`, or have it as their baseline. Those that lack the same trials play together.
    fn sum_up(&self, head: usize, cells: &[usize], seed: u64) -> io::Result<()> {
        let (Runner { experiment, keys, progress, cache, .. }, share) =
            (self.runner, self.share(head, cells.len()));
        let key = |cell: usize| keys.sums(experiment, cell, self.baseline(cell));
        let mut lacking = Vec::new();
        for &cell in cells {
            let (known, mut gaps) = cache.map_or((Vec::new(), vec![share.clone()]), |cache| {
                cache.tile(key(cell), seed, share.clone())
            });
            for (cache, trials) in cache.iter().cartesian_product(known) {
                match cache.get(key(cell), seed, trials.clone())? {
                    Some(sample) => {
                        self.add(cell, sample);
                        progress.skip(trials.end - trials.start);
                    }
                    None => gaps.push(trials),
                }
            }
            lacking.extend(gaps.into_iter().map(|gap| ((gap.start, gap.end), cell)));
        }
        lacking.into_iter().into_group_map().into_iter().try_for_each(|((start, end), cells)| {
            let batch = |trials: Range<u64>| {
                let columns = |cell: usize| {
                    experiment.cells[cell].with_derived(play(
                        &experiment.cells[cell],
                        seed,
                        trials.clone(),
                    ))
                };
                let (first, heads) = (Trial { seed, number: trials.start }, columns(head));
                progress.advance((trials.end - trials.start) * cells.len() as u64);
                Ok(cells
                    .iter()
                    .map(|&cell| {
                        if cell == head {
                            self.sample(cell, first, &heads, None)
                        } else {
                            self.sample(cell, first, &columns(cell), Some(&heads))
                        }
                    })
                    .collect_vec())
            };
            spread(start..end, batch, |trials, batches| {
                let mut sums = iter::repeat_with(Sample::default).take(cells.len()).collect_vec();
                batches.into_iter().for_each(|batch| {
                    sums.iter_mut().zip(batch).for_each(|(sum, sample)| sum.merge(sample))
                });
                for (&cell, sum) in cells.iter().zip(sums) {
                    cache
                        .map_or(Ok(()), |cache| cache.put(key(cell), seed, trials.clone(), &sum))?;
                    self.add(cell, sum);
                }
                Ok(())
            })
        })
    }

    fn sample(
        &self,
        cell: usize,
        first: Trial,
        columns: &Columns,
        baseline: Option<&Columns>,
    ) -> Sample {
        let cells = &self.runner.experiment.cells;
        let mut sample = Sample::of(self.runner.experiment, cell, first, columns);
        if let Some((number, theirs)) = self.baseline(cell).zip(baseline) {
            sample.compare((&cells[cell], columns), (&cells[number], theirs));
        }
        sample
    }

    fn add(&self, cell: usize, sample: Sample) {
        self.samples[cell].lock().expect("no player panicked").merge(sample);
    }
}

fn each_with_seeds<T: Sync>(
    items: &[T],
    seeds: &[u64],
    work: impl Fn(&T, u64) -> io::Result<()> + Sync,
) -> io::Result<()> {
    (0..items.len() * seeds.len())
        .into_par_iter()
        .with_max_len(1)
        .try_for_each(|job| work(&items[job / seeds.len()], seeds[job % seeds.len()]))
}
