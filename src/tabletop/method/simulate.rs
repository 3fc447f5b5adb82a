//! The method `simulate`: plays trials of a lineup.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::{Itertools, chain};

use super::lineup::Lineup;
use super::watch::OptionWatch;
use super::{guest, rehearsal};
use crate::game::{
    Columns, Extras, Guest, Metric, Monitor, Repeats, Replay, Sampler, Stop, Trainee,
};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::agent::{Master, Seat};
use crate::tabletop::audit::{Assurance, audit, audit_each};
use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::metrics::{OPTION_TAKEN, trial_row};
use crate::tabletop::referee::{Referee, Witness};
use crate::tabletop::solve::{Solution, Solver};
use crate::tabletop::training::{Pupil, aim_in_words};
use crate::tabletop::transcript;

pub struct Simulation {
    solver: Solver,
    lineup: Lineup,
    /// The text of the option whose offers are counted.
    watched: Option<String>,
    /// The trained player that gives a person hints.
    coach: Option<Arc<Pupil>>,
    assurance: OnceLock<Result<Assurance, Stop>>,
    /// Made only if a perfect player needs it.
    solution: OnceLock<Result<Arc<Solution>, Stop>>,
}

impl Simulation {
    pub fn new(solver: Solver, lineup: Lineup, watched: Option<String>) -> Self {
        let (assurance, solution) = Default::default();
        Self { solver, lineup, watched, coach: None, assurance, solution }
    }

    pub fn coached_by(self, coach: Arc<Pupil>) -> Self {
        Self { coach: Some(coach), ..self }
    }

    /// By game of a trial, its seats.
    fn seats(&self, monitor: Monitor<'_>) -> Result<Vec<Vec<Seat>>, Stop> {
        let solve = || self.solution.get_or_init(|| self.solver.solution_to_play(monitor)).clone();
        Ok(self.lineup.seats(self.lineup.has_perfect().then(solve).transpose()?.as_deref())?)
    }

    fn seats_to_replay(&self) -> Result<Vec<Vec<Seat>>, Problem> {
        self.seats(Monitor::NONE).map_err(|stop| match stop {
            Stop::Failed(problem) | Stop::FailedIn(_, problem) => problem,
            Stop::Cancelled => Problem::new(stop.to_string()),
        })
    }

    /// A replay's row lacks the watched option's share, and so is not the trial's.
    fn without_wrong_row(&self, replay: Replay) -> Replay {
        if self.watched.is_some() { Replay { row: None, ..replay } } else { replay }
    }
}

impl Sampler for Simulation {
    fn metrics(&self) -> Vec<Metric> {
        let watched = self.watched.as_ref().map(|_| OPTION_TAKEN);
        chain(watched, self.lineup.metrics(&self.solver.game.metrics)).collect()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let (game, trials) = (&self.solver.game, trials.map(|number| Trial { seed, number }));
        let assurance = self.assurance.get_or_init(|| audit(game, &self.lineup.stand_ins(), seed));
        if assurance.clone()? == Assurance::Doubtful {
            audit_each(game, &self.lineup.stand_ins(), trials.clone())?;
        }
        let lineup = self.seats(monitor)?;
        let mut referees: Vec<Referee<'_>> =
            lineup.iter().map(|seats| Referee::new(game, seats, monitor)).try_collect()?;
        let (mut watch, mut row) = (self.watched.as_deref().map(OptionWatch::new), Vec::new());
        for trial in trials {
            for referee in &mut referees {
                let played = referee.play(trial, &mut watch);
                played.map_err(|halt| transcript::locate(game, &lineup, halt, trial))?;
            }
            trial_row(&mut row, game.players(), referees.iter().map(|referee| &referee.record));
            rows.push(chain(watch.as_mut().map(OptionWatch::take_share), row.iter().copied()));
        }
        Ok(())
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        rehearsal::of_lineup(&self.solver.game, &self.lineup, seed)
    }

    /// A tabletop game has no deal apart from its play, so its trials differ only by luck.
    fn repeats(&self) -> Repeats {
        Repeats::Always
    }

    fn is_settled(&self, trial: Trial, monitor: Monitor<'_>) -> Result<bool, Stop> {
        let (game, lineup) = (&self.solver.game, self.seats(monitor)?);
        for seats in &lineup {
            match Referee::new(game, seats, monitor)?.play(trial, &mut StopAtLuck) {
                Ok(_) => {}
                Err(Halt::Enough) => return Ok(false),
                Err(halt) => return Err(transcript::locate(game, &lineup, halt, trial)),
            }
        }
        Ok(true)
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        Some(match self.seats_to_replay() {
            Ok(lineup) => {
                self.without_wrong_row(transcript::replay(&self.solver.game, &lineup, trial))
            }
            Err(problem) => Replay::default().with_failure(problem),
        })
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl Extras for Simulation {
    fn games_per_trial(&self) -> u64 {
        self.lineup.games() as u64
    }

    fn may_grow_stronger(&self) -> bool {
        self.lineup.inexact_kind().is_some()
    }

    fn trainees(&self) -> Vec<Arc<dyn Trainee>> {
        self.lineup.pupils().chain(&self.coach).map(|pupil| Arc::clone(pupil) as _).collect()
    }

    fn note_on_players(&self) -> Option<String> {
        let note = || format!("The player mcts {}.", aim_in_words(self.solver.game.aim()));
        self.lineup.has_mcts().then(note)
    }

    fn replay_as(&self, trial: Trial, seat: usize) -> Result<Replay, Problem> {
        let replay =
            transcript::replay_as(&self.solver.game, &self.seats_to_replay()?, trial, seat)?;
        Ok(self.without_wrong_row(replay))
    }

    fn host(&self, trial: Trial, seat: usize, guest: &mut dyn Guest) -> Result<(), Stop> {
        let seats = self.seats(Monitor::NONE)?.swap_remove(0);
        let model = self.coach.as_deref().map(Pupil::model).transpose()?;
        let coach = model.map(|model| Seat::of(Master { model, playouts: None }));
        guest::host(&self.solver.game, seats, coach, trial, seat, guest)
    }
}

/// Ends a game at its first use of random numbers.
struct StopAtLuck;

impl Witness for StopAtLuck {
    fn luck(&mut self, event: &Event<'_>) -> Result<(), Halt> {
        if event.is_uncertain() { Err(Halt::Enough) } else { Ok(()) }
    }
}
