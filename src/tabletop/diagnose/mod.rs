//! The method `diagnose`: games of skilled play, and then the experiments that they call for.
//!
//! A cell's trials are those games. All effort is counted in the engines' steps, so that a seed
//! gives one diagnosis on every machine.

mod course;
mod lab;
mod notes;
mod options;
mod plan;
mod remedy;
mod results;
mod review;
mod skill;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use itertools::{Itertools, chain};
use rayon::prelude::*;

use self::lab::Lab;
use self::notes::Notes;
use self::plan::Plan;
use self::results::Stakes;
use super::Rulebook;
use super::lineup::{Kind, Lineup, Player};
use super::rehearsal::rehearse_strategies;
use super::ruleset::Ruleset;
use super::simulate::Simulation;
use crate::english::counted;
use crate::game::{
    Columns, Diagnosis, Examiner, Example, Extras, Fault, FaultKind, Findings, Method, Metric,
    Monitor, Replay, Sampler, Step, Stop, Study,
};
use crate::input::Problem;
use crate::random::Trial;

pub const USUAL_PLAYOUTS: u64 = 2_000_000;
const STEPS_PER_PLAYOUT: u64 = 100;
/// The most lines of a game that shows a fault.
const MAX_EXAMPLE_LINES: usize = 2000;

pub struct Examination<R> {
    ruleset: Arc<Ruleset<R>>,
    /// In steps.
    effort: u64,
    plan: OnceLock<Result<Plan, Stop>>,
    /// Of games that were costly to play, until they are examined.
    notes: Mutex<HashMap<(u64, u64), Notes>>,
}

impl<R: Rulebook> Examination<R> {
    pub fn new(ruleset: Arc<Ruleset<R>>, playouts: u64) -> Self {
        Self {
            ruleset,
            effort: playouts * STEPS_PER_PLAYOUT,
            plan: OnceLock::new(),
            notes: Mutex::default(),
        }
    }

    /// Games in which everyone is of this kind.
    fn simulation(&self, kind: Kind) -> Simulation<R> {
        let players = vec![Player::of(kind); self.ruleset.rules.players()];
        Simulation::new(Arc::clone(&self.ruleset), Lineup::Table(players), None)
    }

    fn plan(&self, monitor: Monitor<'_>) -> Result<&Plan, Stop> {
        let make = || {
            self.simulation(Kind::Random).rehearse(0)?;
            Plan::make(&self.ruleset, self.effort, monitor)
        };
        self.plan.get_or_init(make).as_ref().map_err(Stop::clone)
    }

    /// The skilled games, or random ones if a fault keeps those from being planned.
    fn shown(&self) -> Simulation<R> {
        self.simulation(self.plan(Monitor::NONE).map_or(Kind::Random, |plan| plan.skilled))
    }

    fn kept_notes(&self) -> MutexGuard<'_, HashMap<(u64, u64), Notes>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn play(&self, lab: &Lab<'_, R>, trial: Trial) -> Result<Notes, Stop> {
        lab.noted(trial).map_err(|halt| self.shown().locate(halt, trial))
    }

    fn example(&self, trial: Trial) -> Example {
        let replay = self.shown().told(trial);
        let mut rest = replay.steps.iter().flat_map(Step::lines);
        let mut lines = rest.by_ref().take(MAX_EXAMPLE_LINES).collect_vec();
        lines.extend(rest.next().map(|_| "…".to_owned()));
        Example { trial: Some(trial), lines }
    }
}

impl<R: Rulebook> Examiner for Examination<R> {
    fn plan_trials(&self, monitor: Monitor<'_>) -> Result<Option<u64>, Stop> {
        Ok(Some(self.plan(monitor)?.games))
    }

    fn is_thorough(&self) -> bool {
        true
    }

    fn examine(&self, trials: &[Trial], monitor: Monitor<'_>) -> Result<Diagnosis, Stop> {
        let plan = self.plan(monitor)?;
        let lab = Lab::new(&self.ruleset, plan, monitor);
        let noted = |&trial: &Trial| {
            let kept = self.kept_notes().remove(&(trial.seed, trial.number));
            kept.map_or_else(|| self.play(&lab, trial), Ok)
        };
        let games: Vec<Notes> =
            trials.par_iter().with_max_len(8).map(noted).collect::<Result<_, _>>()?;
        let options = options::tally(&games);
        let inquiry = lab.inquiry(&games, 2 + options::tests(&options, &games))?;

        let mut diagnosis = Diagnosis::default();
        let played = counted(games.len() as u64, "game");
        diagnosis
            .sentences
            .push(format!("{} The findings rest on {played} of skilled play.", plan.method));
        let mut tell =
            |fault: &mut Fault, game: usize| fault.example = Some(self.example(games[game].trial));
        results::examine(&inquiry, &mut diagnosis, &mut tell);
        diagnosis.has_shares = inquiry.scale.has_shares;
        skill::examine(&inquiry, &mut diagnosis, &mut tell)?;
        monitor.report(0.3)?;
        options::examine(&inquiry, &options, &mut diagnosis, &mut tell)?;
        monitor.report(0.8)?;
        if inquiry.lab.players() > 1 && inquiry.stakes != Stakes::Shared {
            course::examine(&inquiry, &mut diagnosis, &mut tell)?;
        }
        diagnosis.faults.sort_by_key(|fault| fault.kind);
        for fault in diagnosis.faults.iter_mut().filter(|fault| fault.kind == FaultKind::Endless) {
            let limit = counted(self.ruleset.max_turns.into(), "turn");
            fault.evidence = format!("They were stopped after {limit}, which is max_turns.");
        }
        remedy::prescribe(&inquiry, &options, &mut diagnosis.faults)?;
        Ok(diagnosis)
    }
}

impl<R: Rulebook> Sampler for Examination<R> {
    fn metrics(&self) -> Vec<Metric> {
        self.simulation(Kind::Perfect).metrics()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let plan = self.plan(monitor)?;
        let (lab, simulation) = (Lab::new(&self.ruleset, plan, monitor), self.shown());
        let mut row = Vec::new();
        for number in trials {
            let notes = self.play(&lab, Trial { seed, number })?;
            simulation.fill(&mut row, std::slice::from_ref(&notes.record));
            rows.push(row.iter().copied());
            let mut kept = self.kept_notes();
            if kept.len() < plan::MAX_GAMES as usize {
                kept.insert((seed, number), notes);
            }
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        Some(self.shown().told(trial))
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        self.simulation(Kind::Random).rehearse(seed)?;
        rehearse_strategies(&self.ruleset, seed)
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl<R: Rulebook> Extras for Examination<R> {
    fn replay_as(&self, trial: Trial, seat: usize) -> Result<Replay, Problem> {
        self.shown().replay_as(trial, seat)
    }

    fn examiner(&self) -> Option<&dyn Examiner> {
        Some(self)
    }
}

/// What solving and diagnosing one set of rules found.
pub fn judge(study: &Study<'_>) -> Option<Findings> {
    let answer = study.by(Method::Solve).and_then(|cell| cell.answer());
    let diagnosis = study.by(Method::Diagnose).and_then(|cell| cell.diagnosis());
    let solved = answer
        .map(|answer| answer.conclusion.clone().unwrap_or("The game is unsolved.".to_owned()));
    let faults = diagnosis.map_or(Vec::new(), |diagnosis| diagnosis.faults.clone());
    let notes = answer.into_iter().flat_map(|answer| &answer.notes);
    let sentences = diagnosis.into_iter().flat_map(|diagnosis| &diagnosis.sentences);
    let gravest = faults.first().map_or(u64::MAX, |fault| fault.kind as u64);
    Some(Findings {
        sentences: chain!(solved.iter().filter(|_| diagnosis.is_some()), notes, sentences)
            .cloned()
            .collect_vec(),
        tables: answer.map_or(Vec::new(), |answer| answer.tables.clone()),
        soundness: diagnosis.map(|_| vec![u64::MAX - faults.len() as u64, gravest]),
        ranked_by:
            "From the most broken to the least: by the number of faults, and then by the gravest."
                .to_owned(),
        conclusion: diagnosis.map(Diagnosis::without_faults).or(solved),
        faults,
        could_hide_fault: diagnosis.is_some_and(|diagnosis| diagnosis.could_hide_fault),
        team_result: diagnosis.and_then(|diagnosis| diagnosis.team_result.clone()),
        ..Findings::default()
    })
}
