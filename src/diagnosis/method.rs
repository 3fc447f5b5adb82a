//! The method `diagnose` for a script. The cell's trials are the games of skilled play.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::examine::examine;
use super::lab::Lab;
use super::notes::Notes;
use super::tryout::{MAX_GAMES, Tryout};
use crate::game::{
    Columns, Diagnosis, Examiner, Example, Extras, Metric, Monitor, Replay, Sampler, Step, Stop,
};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::Seated;
use crate::tabletop::agent::{Random, Seat};
use crate::tabletop::method::rehearsal;
use crate::tabletop::metrics::{game_metrics, push_keys, trial_row, warnings};
use crate::tabletop::solve::Solver;
use crate::tabletop::transcript;
use crate::tabletop::transcript::Told;

/// `total_playouts` counts games of this many steps.
const STEPS_PER_PLAYOUT: u64 = 100;
/// The most lines of a game that shows a fault.
const MAX_EXAMPLE_LINES: usize = 2000;

pub struct Diagnose {
    solver: Solver,
    /// In steps.
    effort: u64,
    tryout: OnceLock<Result<Tryout, Stop>>,
    /// The notes of the trials, by seed and number, kept so that examining need not play them again.
    notes: Mutex<HashMap<(u64, u64), Notes>>,
}

impl Diagnose {
    pub fn new(solver: Solver, playouts: u64) -> Self {
        let effort = playouts * STEPS_PER_PLAYOUT;
        Self { solver, effort, tryout: OnceLock::new(), notes: Mutex::default() }
    }

    fn tryout(&self, monitor: Monitor<'_>) -> Result<&Tryout, Stop> {
        let run = || {
            rehearsal::of_random_play(&self.solver.game, 0)?;
            Tryout::run(&self.solver, self.effort, monitor)
        };
        self.tryout.get_or_init(run).as_ref().map_err(Stop::clone)
    }

    fn lab<'a>(&'a self, monitor: Monitor<'a>) -> Result<Lab<'a>, Stop> {
        Ok(Lab { game: &self.solver.game, plan: &self.tryout(monitor)?.plan, monitor })
    }

    /// The skilled players, or random ones if a fault in the rules has kept those from being chosen.
    fn seated(&self) -> [Seated<'_>; 1] {
        let seat = self
            .tryout(Monitor::NONE)
            .map_or(Seat::of(Random), |tryout| tryout.plan.skilled.clone());
        [Seated { game: &self.solver.game, seats: vec![seat; self.solver.game.players()] }]
    }

    fn with_row(&self, told: Told) -> Replay {
        told.with_row(|records| trial_row(self.solver.game.players(), &records[0]))
    }

    fn kept_notes(&self) -> MutexGuard<'_, HashMap<(u64, u64), Notes>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn play(&self, lab: Lab<'_>, trial: Trial) -> Result<Notes, Stop> {
        lab.skilled_game(trial).map_err(|halt| transcript::locate(&self.seated(), halt, trial))
    }

    fn example(&self, trial: Trial) -> Example {
        let replay = transcript::replay(&self.seated(), trial).replay;
        let mut rest = replay.steps.iter().flat_map(Step::lines);
        let mut lines = rest.by_ref().take(MAX_EXAMPLE_LINES).collect_vec();
        lines.extend(rest.next().map(|_| "…".to_owned()));
        Example { trial: Some(trial), is_best_line: false, lines }
    }
}

impl Examiner for Diagnose {
    fn plans_trials(&self) -> bool {
        true
    }

    fn plan_trials(&self, monitor: Monitor<'_>) -> Result<Option<u64>, Stop> {
        Ok(Some(self.tryout(monitor)?.games))
    }

    fn examine(&self, trials: &[Trial], monitor: Monitor<'_>) -> Result<Diagnosis, Stop> {
        let lab = self.lab(monitor)?;
        let noted = |&trial: &Trial| {
            let kept = self.kept_notes().remove(&(trial.seed, trial.number));
            kept.map_or_else(|| self.play(lab, trial), Ok)
        };
        let games: Vec<Notes> =
            trials.par_iter().with_max_len(8).map(noted).collect::<Result<_, _>>()?;
        examine(lab, &games, |trial| self.example(trial))
    }
}

impl Sampler for Diagnose {
    fn metrics(&self) -> Vec<Metric> {
        let game = &self.solver.game;
        chain(game_metrics(game.players(), &game.metrics), warnings()).collect()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let lab = self.lab(monitor)?;
        for number in trials {
            let notes = self.play(lab, Trial { seed, number })?;
            rows.push(trial_row(lab.game.players(), &notes.record));
            push_keys(rows, 0, lab.game.players(), &notes.record);
            let mut kept = self.kept_notes();
            if kept.len() < MAX_GAMES as usize {
                kept.insert((seed, number), notes);
            }
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        Some(self.with_row(transcript::replay(&self.seated(), trial)))
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        rehearsal::of_random_play(&self.solver.game, seed)?;
        rehearsal::of_strategies(&self.solver.game, seed)
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl Extras for Diagnose {
    fn replay_as(&self, trial: Trial, seat: usize) -> Result<Replay, Problem> {
        Ok(self.with_row(transcript::replay_as(&self.seated(), trial, seat)?))
    }

    fn examiner(&self) -> Option<&dyn Examiner> {
        Some(self)
    }
}
