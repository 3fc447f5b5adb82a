//! Plays a diagnosis's games, as many as each share of its effort pays for.

use std::fmt::Debug;
use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::plan::{Cast, Plan};
use super::story::{Recorder, Story};
use crate::game::{Monitor, Stop, Workshop};
use crate::random::Trial;
use crate::tabletop::agent::Seat;
use crate::tabletop::{Halt, Record, Referee, Tabletop, Witness};

/// Effort is checked after this many games, and then after each quarter more.
const FIRST_BATCH: usize = 4;
const MAX_TRYOUT_GAMES: u64 = 200;
/// The deals of a diagnosis's own trial runs, which no experiment has.
pub const PILOT_SEED: u64 = u64::MAX;
/// What a step costs, beside one of random play. A search also copies and hashes states, and a strategy
/// runs code of its own.
pub const SEARCHING: f64 = 2.0;
const ADVISING: f64 = 3.0;

pub struct Played {
    pub record: Record,
    pub steps: u64,
}

/// A game that its `witness` has seen enough of counts as unfinished.
pub fn play(
    game: &Tabletop,
    seats: &[Seat],
    trial: Trial,
    monitor: Monitor<'_>,
    witness: &mut impl Witness,
) -> Result<Played, Halt> {
    monitor.check()?;
    let mut referee = Referee::new(game, seats, monitor)?;
    match referee.play(trial, witness) {
        Ok(_) | Err(Halt::Enough) => {}
        Err(halt) => return Err(halt),
    }
    Ok(Played { steps: (weight(seats) * referee.work() as f64) as u64, record: referee.record })
}

/// What each step counts for in a game of these players.
pub fn weight(seats: &[Seat]) -> f64 {
    let needs = || seats.iter().map(|seat| seat.player.needs());
    match (needs().any(|needs| needs.simulator), needs().any(|needs| needs.strategy.is_some())) {
        (true, _) => SEARCHING,
        (_, true) => ADVISING,
        _ => 1.0,
    }
}

/// What to tell the runner of a halt in a game that is not one of the cell's trials, and so has no replay.
pub fn in_an_experiment(game: &Tabletop, halt: Halt) -> Stop {
    match halt {
        Halt::Failed(problem) => {
            let cure = "this was in a game that the diagnosis tried; to replay one like it, simulate with `everyone = \"mcts\"`";
            game.rulebook.blame(problem.help(cure)).into()
        }
        Halt::Enough | Halt::Cancelled => Stop::Cancelled,
    }
}

/// Runs these `jobs` in order, until `effort` is spent. Each returns its result and its steps. Batches
/// have fixed sizes, so the number of results does not depend on the threads.
pub fn within<T: Send, E: Send>(
    effort: f64,
    jobs: Range<usize>,
    job: impl Fn(usize) -> Result<(T, u64), E> + Sync,
) -> Result<Vec<T>, E> {
    let (mut results, mut steps) = (Vec::new(), 0);
    while results.len() < jobs.len() && (steps as f64) < effort {
        // The last batch is cut to what the effort is likely to pay for.
        let affordable = (effort - steps as f64) * results.len() as f64 / steps as f64;
        let size = FIRST_BATCH.max((results.len() / 4).min(affordable as usize));
        let first = jobs.start + results.len();
        let batch = first..jobs.end.min(first + size);
        for done in batch.into_par_iter().map(&job).collect::<Vec<_>>() {
            let (result, spent) = done?;
            results.push(result);
            steps += spent;
        }
    }
    Ok(results)
}

/// The mean steps of a game of this cast, over as many games as `effort` pays for.
pub fn mean_steps(
    game: &Tabletop,
    cast: &Cast,
    effort: f64,
    monitor: Monitor<'_>,
) -> Result<f64, Stop> {
    let (mut games, mut steps) = (0, 0);
    while games < MAX_TRYOUT_GAMES && (steps as f64) < effort {
        let trial = Trial { seed: PILOT_SEED, number: games };
        let played = play(game, cast.seats(trial), trial, monitor, &mut ());
        steps += played.map_err(|halt| in_an_experiment(game, halt))?.steps;
        games += 1;
    }
    Ok(steps as f64 / games as f64)
}

/// The means to play a diagnosis's games.
#[derive(Clone, Copy)]
pub struct Lab<'a> {
    pub game: &'a Tabletop,
    pub plan: &'a Plan,
    pub workshop: Workshop<'a>,
}

impl Lab<'_> {
    pub fn skilled_game(self, trial: Trial) -> Result<(Story, Played), Halt> {
        Recorder::play(self.game, &self.plan.skilled, trial, self.workshop.monitor)
    }

    /// A game that is none of the cell's trials.
    pub fn probe(
        self,
        seats: &[Seat],
        trial: Trial,
        witness: &mut impl Witness,
    ) -> Result<Played, Stop> {
        let played = play(self.game, seats, trial, self.workshop.monitor, witness);
        played.map_err(|halt| in_an_experiment(self.game, halt))
    }

    /// Does a task with this `share` of the effort, which `work` is given in steps. The result is kept,
    /// so a run that is stopped loses only the tasks under way.
    pub fn task<T: Serialize + DeserializeOwned>(
        self,
        name: impl Debug,
        share: f64,
        work: impl FnOnce(f64) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.workshop.once(name, share, || work(share * self.plan.effort))
    }

    /// Tells the progress of a share that goes unspent.
    pub fn spare(self, share: f64) {
        self.workshop.clerk.spare(share);
    }
}

/// Maps in parallel. Of several faults it gives the first, on any threads.
pub fn each<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&I) -> Result<T, Stop> + Send + Sync,
) -> Result<Vec<T>, Stop> {
    items.par_iter().with_max_len(1).map(work).collect::<Vec<_>>().into_iter().collect()
}
