//! The method `diagnose` for a script. The cell's trials are the games of skilled play.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::casting::{Audition, Company, MAX_GAMES, Prospect, Selection};
use super::examine::examine;
use super::lab::Lab;
use super::plan::{Cast, Plan};
use super::shares;
use super::story::Story;
use crate::game::{
    Brief, Columns, Diagnosis, Examiner, Example, Extras, Film, Metric, Monitor, Replay, Sampler,
    Schedule, Step, Stop, Trainee, Workshop,
};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::film;
use crate::tabletop::method::rehearsal;
use crate::tabletop::metrics::{game_metrics, push_keys, trial_row, warnings};
use crate::tabletop::solve::Solution;
use crate::tabletop::transcript::{self, Told};
use crate::tabletop::{Record, Seated};

/// The most lines of a game that shows a fault.
const MAX_EXAMPLE_LINES: usize = 2000;

/// Each stage leaves its result here for the next.
pub struct Diagnose {
    company: Company,
    prospect: OnceLock<Prospect>,
    selection: OnceLock<Selection>,
    /// These two are made only when a game must be played, which it need not be if the cache has all.
    solution: OnceLock<Result<Option<Arc<Solution>>, Stop>>,
    plan: OnceLock<Result<Plan, Stop>>,
    /// The stories of the trials, by seed and number, kept so that examining need not play them again.
    stories: Mutex<HashMap<(u64, u64), Story>>,
}

impl Diagnose {
    pub fn new(company: Company) -> Self {
        let (prospect, selection, solution, plan, stories) = Default::default();
        Self { company, prospect, selection, solution, plan, stories }
    }

    fn prospect(&self) -> Result<&Prospect, Problem> {
        self.prospect.get().ok_or_else(unprepared)
    }

    fn solution(&self, monitor: Monitor<'_>) -> Result<Option<Arc<Solution>>, Stop> {
        let prospect = self.prospect()?;
        let solve = || match prospect.unsolved {
            Some(_) => Ok(None),
            None => Ok(prospect.solution(&self.company, monitor)?.ok()),
        };
        self.solution.get_or_init(solve).clone()
    }

    fn plan(&self, monitor: Monitor<'_>) -> Result<&Plan, Stop> {
        let (prospect, selection) =
            (self.prospect()?, self.selection.get().ok_or_else(unprepared)?);
        let make = || {
            let solution = self.solution(monitor)?;
            Audition { company: &self.company, prospect, solution: solution.as_ref(), monitor }
                .plan(selection)
        };
        self.plan.get_or_init(make).as_ref().map_err(Stop::clone)
    }

    /// The skilled players, or random ones if a fault in the rules has kept those from being chosen.
    fn seated(&self, trial: Trial) -> [Seated<'_>; 1] {
        let (game, plan) = (self.company.game(), self.plan(Monitor::NONE));
        let cast = plan.map_or_else(|_| Cast::random(game.players()), |plan| plan.skilled.clone());
        [Seated { game, seats: cast.seats(trial).to_vec() }]
    }

    fn with_row(&self, told: Told) -> Replay {
        told.with_row(|records| trial_row(self.company.game().players(), &records[0]))
    }

    fn stories(&self) -> MutexGuard<'_, HashMap<(u64, u64), Story>> {
        self.stories.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lab<'a>(&'a self, workshop: Workshop<'a>) -> Result<Lab<'a>, Stop> {
        Ok(Lab { game: self.company.game(), plan: self.plan(workshop.monitor)?, workshop })
    }

    fn play(&self, lab: Lab<'_>, trial: Trial) -> Result<(Story, Record), Stop> {
        let played = lab.skilled_game(trial).map(|(story, played)| (story, played.record));
        played.map_err(|halt| transcript::locate(&self.seated(trial), halt, trial))
    }

    fn example(&self, trial: Trial) -> Example {
        let replay = transcript::replay(&self.seated(trial), trial).replay;
        let mut rest = replay.steps.iter().flat_map(Step::lines);
        let mut lines = rest.by_ref().take(MAX_EXAMPLE_LINES).collect_vec();
        lines.extend(rest.next().map(|_| "…".to_owned()));
        Example { trial: Some(trial), lines, ..Example::default() }
    }
}

fn unprepared() -> Problem {
    Problem::new("the diagnosis has not yet chosen its players").help("run the experiment")
}

impl Examiner for Diagnose {
    fn schedule(&self) -> Option<Schedule> {
        Some(self.company.effort.schedule())
    }

    fn survey(&self, workshop: Workshop<'_>) -> Result<(), Stop> {
        let prospect = workshop.once("survey", shares::FOR_SOLVING, || {
            let (prospect, solution) = Prospect::of(&self.company, workshop.monitor)?;
            self.solution.get_or_init(|| Ok(solution));
            Ok(prospect)
        })?;
        self.prospect.get_or_init(|| prospect);
        Ok(())
    }

    fn cast(&self, workshop: Workshop<'_>) -> Result<u64, Stop> {
        let solve = || self.solution(workshop.monitor);
        let selection = Selection::make(&self.company, self.prospect()?, solve, workshop)?;
        Ok(self.selection.get_or_init(|| selection).games)
    }

    fn examine(&self, trials: &[Trial], workshop: Workshop<'_>) -> Result<Diagnosis, Stop> {
        let lab = self.lab(workshop)?;
        let story = |&trial: &Trial| {
            let kept = self.stories().remove(&(trial.seed, trial.number));
            kept.map_or_else(|| Ok(self.play(lab, trial)?.0), Ok)
        };
        let stories: Vec<Story> =
            trials.par_iter().with_max_len(8).map(story).collect::<Result<_, Stop>>()?;
        examine(lab, &stories, |trial| self.example(trial))
    }
}

impl Sampler for Diagnose {
    fn metrics(&self) -> Vec<Metric> {
        let game = self.company.game();
        chain(game_metrics(game.players(), &game.metrics), warnings()).collect()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let lab = self.lab(Workshop { monitor, clerk: &() })?;
        for number in trials {
            let (story, record) = self.play(lab, Trial { seed, number })?;
            rows.push(trial_row(lab.game.players(), &record));
            push_keys(rows, 0, lab.game.players(), &record);
            let mut kept = self.stories();
            if kept.len() < MAX_GAMES as usize {
                kept.insert((seed, number), story);
            }
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        Some(self.with_row(transcript::replay(&self.seated(trial), trial)))
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        rehearsal::of_random_play(self.company.game(), seed)?;
        rehearsal::of_strategies(self.company.game(), seed)
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl Extras for Diagnose {
    fn trainees(&self) -> Vec<Arc<dyn Trainee>> {
        self.company.fixture.lineup.pupils().map(|pupil| Arc::clone(pupil) as _).collect()
    }

    fn replay_as(&self, trial: Trial, seat: usize) -> Result<Replay, Problem> {
        Ok(self.with_row(transcript::replay_as(&self.seated(trial), trial, seat)?))
    }

    fn film(&self, trial: Trial, brief: Brief) -> Result<Option<Film>, Problem> {
        let plan = self.plan(Monitor::NONE).ok();
        let judge = plan.and_then(|plan| plan.judge(brief.foresight * shares::FOR_A_FILM));
        film::shoot(&self.seated(trial), trial, brief, judge).map(Some)
    }

    fn examiner(&self) -> Option<&dyn Examiner> {
        Some(self)
    }
}
