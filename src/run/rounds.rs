//! Runs sampled cells in rounds, after each of which some cells stop.
//!
//! Within a round every running cell plays the same range of trials. A round ends at the next
//! trial count where a cell might stop, so without `precision` there is usually just one.

use std::io;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::batch::{Family, Player};
use super::{Progress, Sample, Spool, stopping};
use crate::experiment::{Cell, Experiment, Precision};

/// The most cells that share one play of their baseline. More would make batches too short.
const FAMILY_SIZE: usize = 32;

/// A sample for each cell; a computed cell's is empty.
pub fn sample_all(
    experiment: &Experiment,
    spool: Option<&Spool>,
    progress: &dyn Progress,
) -> io::Result<Vec<Sample>> {
    let cells = &experiment.cells;
    let mut samples: Vec<Mutex<Sample>> = cells.iter().map(|_| Mutex::default()).collect();
    let mut running: Vec<bool> = cells.iter().map(Cell::is_sampled).collect();
    let mut played = 0;
    while let Some(cap) = cells
        .iter()
        .zip(&running)
        .filter(|(_, running)| **running)
        .map(|(cell, _)| cell.trials)
        .min()
    {
        let checkpoint = experiment.precision.as_ref().map(|_| Precision::checkpoint_after(played));
        let end = checkpoint.map_or(cap, |checkpoint| checkpoint.min(cap));
        let player = Player { experiment, samples: &samples, spool, progress };
        let jobs: Vec<(Family, u64)> = families(cells, &running)
            .into_iter()
            .cartesian_product(experiment.seeds.iter().copied())
            .collect();
        jobs.par_iter()
            .with_max_len(1)
            .try_for_each(|(family, seed)| player.play(family, *seed, played..end))?;
        played = end;

        let stops = {
            let mut samples: Vec<&mut Sample> = samples
                .iter_mut()
                .map(|sample| sample.get_mut().expect("no player panicked"))
                .collect();
            stopping::stop_cells(
                experiment,
                &mut samples,
                &running,
                played,
                checkpoint == Some(played),
            )
        };
        for number in stops {
            running[number] = false;
            progress.advance((cells[number].trials - played) * experiment.seeds.len() as u64);
        }
    }
    Ok(samples.into_iter().map(|sample| sample.into_inner().expect("no player panicked")).collect())
}

/// Groups the running cells so that each is played beside its baseline, if that is running too.
fn families(cells: &[Cell], running: &[bool]) -> Vec<Family> {
    let numbers = || (0..cells.len()).filter(|&number| running[number]);
    let baseline = |number: usize| cells[number].baseline.filter(|&baseline| running[baseline]);
    let members = numbers().filter_map(|number| Some((baseline(number)?, number))).into_group_map();
    let mut families = Vec::new();
    for head in numbers().filter(|&number| baseline(number).is_none()) {
        let mut chunks =
            members.get(&head).into_iter().flat_map(|members| members.chunks(FAMILY_SIZE));
        families.push(Family {
            head,
            records_head: true,
            members: chunks.next().unwrap_or_default().to_vec(),
        });
        families.extend(chunks.map(|members| Family {
            head,
            records_head: false,
            members: members.to_vec(),
        }));
    }
    families
}
