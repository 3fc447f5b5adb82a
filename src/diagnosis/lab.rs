//! Plays a diagnosis's games, as many as each share of its effort pays for.

use rayon::prelude::*;

use super::notes::{NoteTaker, Notes};
use super::plan::Plan;
use crate::game::{Monitor, Stop};
use crate::random::Trial;
use crate::tabletop::agent::Seat;
use crate::tabletop::{Halt, Record, Referee, Tabletop, Witness};

/// Effort is checked after this many games, and then after each quarter more.
const FIRST_BATCH: usize = 8;

pub struct Played {
    pub record: Record,
    pub steps: u64,
}

pub fn play(
    game: &Tabletop,
    seats: &[Seat],
    trial: Trial,
    monitor: Monitor<'_>,
    witness: &mut impl Witness,
) -> Result<Played, Halt> {
    monitor.check()?;
    let mut referee = Referee::new(game, seats, monitor)?;
    referee.play(trial, witness)?;
    Ok(Played { steps: referee.work(), record: referee.record })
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

/// Runs jobs 0, 1, … up to `count`, until `effort` is spent. Each job returns its result and its steps.
/// Batches have fixed sizes, so the number of results does not depend on the threads.
pub fn within<T: Send, E: Send>(
    effort: f64,
    count: usize,
    job: impl Fn(usize) -> Result<(T, u64), E> + Sync,
) -> Result<Vec<T>, E> {
    let (mut results, mut steps) = (Vec::new(), 0);
    while results.len() < count && (steps as f64) < effort {
        let batch = results.len()..count.min(results.len() + FIRST_BATCH.max(results.len() / 4));
        for done in batch.into_par_iter().map(&job).collect::<Vec<_>>() {
            let (result, spent) = done?;
            results.push(result);
            steps += spent;
        }
    }
    Ok(results)
}

/// The means to play a diagnosis's games.
#[derive(Clone, Copy)]
pub struct Lab<'a> {
    pub game: &'a Tabletop,
    pub plan: &'a Plan,
    pub monitor: Monitor<'a>,
}

impl Lab<'_> {
    pub fn skilled_game(self, trial: Trial) -> Result<Notes, Halt> {
        let seats = vec![self.plan.skilled.clone(); self.game.players()];
        let mut taker = NoteTaker::default();
        let played = play(self.game, &seats, trial, self.monitor, &mut taker)?;
        Ok(taker.finish(trial, played.record))
    }

    /// A game in which `subject` has one seat, and `others` the rest.
    pub fn probe(
        self,
        trial: Trial,
        seat: usize,
        subject: &Seat,
        others: &Seat,
    ) -> Result<Played, Stop> {
        let mut seats = vec![others.clone(); self.game.players()];
        seats[seat] = subject.clone();
        let played = play(self.game, &seats, trial, self.monitor, &mut ());
        played.map_err(|halt| in_an_experiment(self.game, halt))
    }
}
