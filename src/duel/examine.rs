//! Hands a two-player game to the diagnosis, with its own solver and search as the skilled players.

use std::sync::Arc;

use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::matches::Record;
use super::players::Expert;
use super::rules::{Rules, legal};
use super::solve::SharedGame;
use super::solve::account::proof;
use super::terms::{MAX_PLIES, SEATS, Terms};
use super::{replay, tabletop};
use crate::diagnosis::{self, Cast, Contender, Lab, Plan, Role, Skill, Story, Tuning, mean_steps};
use crate::game::{Diagnosis, Examiner, Example, Fault, Monitor, Stop, Workshop};
use crate::random::Trial;
use crate::tabletop::agent::Seat;
use crate::tabletop::{Event, Halt, Referee, Tabletop, Witness};

/// The positions that the solver may hold.
const BUDGET: usize = 1_000_000;
const MAX_GAMES: usize = 2000;
/// A solved game's main fault is proved, so its skilled games are cut down to this many steps in all,
/// though not below `MIN_GAMES`.
const MAX_STEPS_WHEN_SOLVED: f64 = 5e6;
const MIN_GAMES: usize = 20;
/// However cheap the skilled games are, the other experiments get effort as if each took this many steps.
const MIN_STEPS_PER_GAME: f64 = 2000.0;
/// The whole effort, over that of the skilled games.
const EFFORT_A_GAME: f64 = 5.0;
/// Random playouts are so cheap here that judging who is ahead can always have this many steps.
const COURSE_STEPS: f64 = 1e7;
/// The steps spent on measuring the cost of a game.
const TRYOUT_STEPS: f64 = 1e5;
/// The random games in which every position must be known, for skilled play to be called perfect.
const GAMES_TO_LOOK_UP: u64 = 20;
/// A search has no luck of its own, so its games against itself start with this many random moves.
const OPENING_PLIES: usize = 4;
/// The reviewer looks this many plies deeper than the skilled search. The ladder goes down by the same.
const DEPTH_STEP: u32 = 2;
const MAX_SEARCH_RUNGS: usize = 3;

pub struct Examination<R: Rules> {
    pub game: Arc<SharedGame<R>>,
    pub terms: Terms,
    /// The depth of the skilled search.
    pub depth: u32,
}

impl<R: Rules> Examination<R> {
    /// The forced win or forced draw, if the solver finds it.
    fn prove(&self) -> Option<Fault> {
        let (rules, mut solver) = (&self.game.rules, self.game.solver(BUDGET));
        let solution = solver.solve(&rules.start())?;
        let has_rule = solver.rule(&rules.start()).is_some();
        let line = solver.best_line(rules);
        let mut fault = proof(solution, has_rule, replay::of_best_line(rules, &line));
        fault.example.iter_mut().for_each(|example| example.moves = replay::names(rules, &line));
        Some(fault)
    }

    /// A perfect player, if solutions can be looked up throughout the game.
    fn perfect(&self) -> Option<Seat> {
        let (mut expert, mut record) = (Expert::searching(&self.game, self.depth), Record::new());
        expert.looks_up = true;
        let is_known = (0..GAMES_TO_LOOK_UP).all(|number| {
            record.open(&self.game.rules, self.terms.limit(), Trial { seed: 0, number });
            expert.can_look_up(&record.positions)
        });
        is_known.then(|| Seat::of(expert))
    }

    /// A plan with no effort yet.
    fn players(&self, is_solved: bool) -> Plan {
        let (search, depth) = (|depth| Expert::searching(&self.game, depth), self.depth);
        let perfect = is_solved.then(|| self.perfect()).flatten();
        let (skilled, skill, method) = match &perfect {
            Some(seat) => (
                seat.clone(),
                Skill::Perfect,
                "The game is solved, so skilled play is perfect play.".to_owned(),
            ),
            None => {
                let mut skilled = search(depth);
                skilled.opening_plies = OPENING_PLIES;
                let reviewer = Seat::of(search(depth + DEPTH_STEP));
                let method = format!(
                    "Perfect play is too slow for whole games, so the skilled player is a search of depth {depth}, after {OPENING_PLIES} random moves."
                );
                (Seat::of(skilled), Skill::Thinking { reviewer: Some(reviewer) }, method)
            }
        };
        let depths = (1..=depth).rev().step_by(DEPTH_STEP as usize).take(MAX_SEARCH_RUNGS);
        let searches = depths.map(|depth| Contender {
            name: format!("a search of depth {depth}"),
            strength: depth,
            role: Role::Search,
            cast: Cast::of(Seat::of(search(depth)), SEATS.len()),
        });
        let perfect = perfect.map(|seat| Contender::perfect(seat, SEATS.len()));
        let ladder = chain(perfect, searches).collect();
        let turn_limit = MAX_PLIES.name();
        Plan {
            skilled: Cast::of(skilled, SEATS.len()),
            skill,
            ladder,
            stand_ins: Vec::new(),
            models: Vec::new(),
            tuning: Tuning::default(),
            caution: None,
            effort: 0.0,
            course_effort: COURSE_STEPS,
            method,
            turn_limit,
            plays_trials: false,
        }
    }

    /// A skilled game, told move by move.
    fn example(&self, game: &Tabletop, skilled: &Cast, trial: Trial) -> Example {
        let mut outcomes = Outcomes(Vec::new());
        // The game has been played before, so it cannot fail.
        _ = Referee::new(game, skilled.seats(trial), Monitor::NONE)
            .map(|mut referee| referee.play(trial, &mut outcomes).is_ok());
        let rules = &self.game.rules;
        let moves = outcomes.0.into_iter().scan(rules.start(), |position, outcome| {
            let mv = legal(rules, position)[outcome];
            *position = rules.play(position, mv);
            Some(mv)
        });
        let moves = moves.collect_vec();
        let told = replay::example(replay::of_game(rules, &moves, SEATS, None));
        Example { moves: replay::names(rules, &moves), ..told }
    }
}

struct Outcomes(Vec<usize>);

impl Witness for Outcomes {
    fn event(&mut self, _: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        self.0.push(outcome);
        Ok(())
    }
}

impl<R: Rules> Examiner for Examination<R> {
    fn examine(&self, trials: &[Trial], workshop: Workshop<'_>) -> Result<Diagnosis, Stop> {
        let (game, proof) = (&tabletop::of(&self.game, self.terms.sure_limit()), self.prove());
        let mut plan = self.players(proof.is_some());
        let cost = mean_steps(game, &plan.skilled, TRYOUT_STEPS, workshop.monitor)?;
        let most = match proof {
            Some(_) => ((MAX_STEPS_WHEN_SOLVED / cost) as usize).clamp(MIN_GAMES, MAX_GAMES),
            None => MAX_GAMES,
        };
        let trials = &trials[..trials.len().min(most)];
        plan.effort = trials.len() as f64 * cost.max(MIN_STEPS_PER_GAME) * EFFORT_A_GAME;

        let lab = Lab { game, plan: &plan, workshop };
        let play = |&trial: &Trial| lab.skilled_game(trial).map_err(|halt| game.stop(halt, trial));
        let story = |trial| play(trial).map(|(story, _)| story);
        let games: Vec<Story> = trials.par_iter().map(story).collect::<Result<_, _>>()?;
        let mut found =
            diagnosis::examine(lab, &games, |trial| self.example(game, &plan.skilled, trial))?;
        if proof.is_none() {
            found.blind_spots.push("a win that only deeper thought finds".to_owned());
        }
        Ok(Diagnosis { proof, ..found })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::rules::Value;
    use crate::game::FaultKind;

    /// Twelve moves of "left" or "right". The first player wins if the very first was "left". With
    /// `can_resign`, a third move loses at once.
    struct Parade {
        can_resign: bool,
    }

    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Progress {
        ply: usize,
        first_is_ahead: bool,
        has_resigned: bool,
    }

    impl Rules for Parade {
        type Position = Progress;
        type Move = &'static str;

        fn start(&self) -> Progress {
            Progress { ply: 0, first_is_ahead: false, has_resigned: false }
        }

        fn outcome(&self, at: &Progress) -> Option<Value> {
            let result =
                if at.first_is_ahead || at.has_resigned { Value::Win } else { Value::Loss };
            (at.has_resigned || at.ply == 12).then_some(result)
        }

        fn moves(&self, _: &Progress, moves: &mut Vec<&'static str>) {
            moves.extend(chain(["left", "right"], self.can_resign.then_some("resign")));
        }

        fn play(&self, at: &Progress, mv: &'static str) -> Progress {
            let first_is_ahead = if at.ply == 0 { mv == "left" } else { at.first_is_ahead };
            Progress { ply: at.ply + 1, first_is_ahead, has_resigned: mv == "resign" }
        }

        fn name(&self, _: &Progress, mv: &'static str) -> String {
            mv.to_owned()
        }
    }

    fn examine(can_resign: bool, max_plies: Option<usize>, trials: u64) -> Diagnosis {
        let game = Arc::new(SharedGame::new(Parade { can_resign }, None));
        let terms = Terms { opening_plies: 0, swap: false, max_plies, endless: None };
        let trials = Vec::from_iter((0..trials).map(|number| Trial { seed: 0, number }));
        let workshop = Workshop { monitor: Monitor::NONE, clerk: &() };
        Examination { game, terms, depth: 2 }.examine(&trials, workshop).unwrap()
    }

    fn has_fault(can_resign: bool, kind: FaultKind, subject: Option<&str>) -> bool {
        let found = examine(can_resign, None, 1000);
        assert_eq!(found.proof.unwrap().subject.unwrap(), "seat_1");
        found.faults.iter().any(|fault| fault.kind == kind && fault.subject.as_deref() == subject)
    }

    #[test]
    fn a_game_that_its_first_move_settles_is_decided_early() {
        assert!(has_fault(false, FaultKind::DecidedEarly, None));
    }

    #[test]
    fn a_game_that_must_end_is_not_suspected_of_going_on_for_ever() {
        let doubts = |max_plies| examine(false, max_plies, 20).blind_spots.concat();
        assert!(doubts(Some(100)).contains("never end") && !doubts(None).contains("never end"));
    }

    #[test]
    fn a_move_that_always_loses_is_dead_and_one_that_wins_is_not() {
        assert!(has_fault(true, FaultKind::DeadOption, Some("resign")));
        assert!(!has_fault(true, FaultKind::DeadOption, Some("left")));
    }
}
