//! One cell's rules and limits, with what every method does with them.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use itertools::Itertools;

use super::audit::Auditor;
use super::definition::{BUDGET, MAX_EXPLOITABILITY, MAX_TURNS};
use super::graph::{self, Control, Exploration, Graph, Setback};
use super::key::Layouts;
use super::lineup::Player;
use super::solve::{self, Solution};
use super::{Engine, Halt, Rulebook, Scrutiny};
use crate::game::{Answer, Method, Metric, Monitor, Settings, Stop};
use crate::input::{Place, Problem};
use crate::random::Trial;

pub struct Ruleset<R> {
    pub rules: R,
    /// The rulebook's own.
    pub metrics: Vec<Metric>,
    pub max_turns: u32,
    pub budget: usize,
    pub max_exploitability: f64,
    /// Whether a solution need only be close beside the size of the scores.
    pub is_rough: bool,
    /// Shared by the cells with the same rules, for as long as one of them keeps it.
    solution: Arc<Mutex<Weak<Solution>>>,
}

impl<R: Rulebook> Ruleset<R> {
    pub fn read(
        rules: R,
        metrics: Vec<Metric>,
        method: Method,
        settings: &Settings<'_>,
    ) -> Result<Self, Problem> {
        let (budget, max_exploitability) =
            (settings.get(&BUDGET), settings.get(&MAX_EXPLOITABILITY));
        let is_rough = method == Method::Diagnose && !settings.is_written(&MAX_EXPLOITABILITY);
        let key = format!("{:?}", (rules.identity(), budget, max_exploitability, is_rough));
        Ok(Self {
            rules,
            metrics,
            max_turns: settings.optional(&MAX_TURNS).unwrap_or(u32::MAX),
            budget,
            max_exploitability,
            is_rough,
            solution: settings.once(&key, || Ok(Mutex::default()))?,
        })
    }

    /// Other rules within the same limits.
    pub fn with_rules(&self, rules: R) -> Self {
        Self { rules, metrics: self.metrics.clone(), solution: Arc::default(), ..*self }
    }

    /// An engine with these players' strategies in its seats.
    pub fn engine(&self, players: &[Player]) -> Result<R::Engine, Problem> {
        let mut engine = self.rules.engine()?;
        engine.seat(&players.iter().map(Player::strategy).collect_vec())?;
        Ok(engine)
    }

    pub fn stop(&self, halt: Halt, trial: Trial) -> Stop {
        match halt {
            Halt::Failed(problem) => Stop::FailedIn(trial, problem.at(&self.rules.place())),
            Halt::Enough | Halt::Cancelled => Stop::Cancelled,
        }
    }

    pub fn explore(
        &self,
        mut exploration: Exploration<'_>,
        monitor: Monitor<'_>,
    ) -> Result<Graph, Setback> {
        let player = |control: &Control| match *control {
            Control::Solver => Player::RANDOM,
            Control::Player(player) => player,
        };
        let players = exploration.seats.iter().map(player).collect_vec();
        Auditor::new(self, &players)?.audit(0)?;
        let mut explored = graph::explore(&mut self.engine(&players)?, exploration, monitor);
        if matches!(explored, Err(Setback::Layout)) {
            exploration.layouts = Layouts::Heeded;
            explored = graph::explore(&mut self.engine(&players)?, exploration, monitor);
        }
        // A fault that shows only once a function has returned has no line, until it is traced.
        if matches!(&explored, Err(Setback::Halted(Halt::Failed(problem))) if problem.place().is_none())
        {
            let mut engine = self.engine(&players)?;
            engine.scrutinise(Scrutiny::Lines);
            explored = graph::explore(&mut engine, exploration, monitor);
        }
        explored.map_err(|setback| match setback {
            Setback::Halted(Halt::Failed(problem)) => {
                let problem =
                    problem.help("this was met while trying every way that the game can go");
                problem.at(&self.rules.place()).into()
            }
            setback => setback,
        })
    }

    /// Solves the game, unless another cell has.
    pub fn solution(&self, monitor: Monitor<'_>) -> Result<Arc<Solution>, Setback> {
        let mut shared = self.solution.lock().unwrap_or_else(PoisonError::into_inner);
        let solution = shared
            .upgrade()
            .map_or_else(|| solve::solve(self, false, monitor).map(Arc::new), Ok)?;
        *shared = Arc::downgrade(&solution);
        Ok(solution)
    }

    /// The same for a `perfect` player, who cannot do without it.
    pub fn solution_to_play(&self, monitor: Monitor<'_>) -> Result<Arc<Solution>, Stop> {
        self.solution(monitor).map_err(|setback| match answer_to(setback, &self.rules.place()) {
            Ok(unsolved) => {
                let problem =
                    Problem::new("`perfect` needs the game's solution, and there is none");
                problem.help(unsolved.notes.concat()).help("`mcts` plays any game").into()
            }
            Err(stop) => stop,
        })
    }
}

/// What a computation gives after a setback. `place` is blamed for a game that the method does not fit.
pub fn answer_to(setback: Setback, place: &Place) -> Result<Answer, Stop> {
    match setback {
        Setback::Unsolved(why) => Ok(Answer::unsolved(why)),
        Setback::Unfit(problem) => Err(problem.at(place).into()),
        Setback::Halted(Halt::Failed(problem)) => Err(problem.into()),
        Setback::Halted(_) | Setback::Secret | Setback::Layout => Err(Stop::Cancelled),
    }
}
