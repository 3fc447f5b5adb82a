//! The faults of a two-player game: from its solution, or else from a search that plays itself.

use std::sync::Arc;

use rayon::prelude::*;

use super::play::{End, Match, Side};
use super::players::{Player, Search};
use super::replay;
use super::rules::{Rules, Value};
use super::solve::SharedGame;
use super::terms::{SEATS, Terms};
use crate::diagnosis::Scoreboard;
use crate::digits::Digits;
use crate::english::counted;
use crate::game::{
    Diagnosis, Examiner, Example, Fault, FaultKind, Monitor, Replay, Stop, nth_player,
};
use crate::random::Trial;
use crate::stats::{Estimate, Evidence, Strictness};

/// The positions that the solver may hold.
const BUDGET: usize = 1_000_000;
const MAX_GAMES: usize = 2000;
/// A search that scores less than this above a half against random play gains next to nothing.
const MARGIN: f64 = 0.05;

/// The first side's points, which are NaN if the game did not end, and the moves.
type Played<R> = (f64, Vec<<R as Rules>::Move>);

pub struct Examination<R: Rules> {
    pub game: Arc<SharedGame<R>>,
    pub terms: Terms,
    /// By depth. At 0 plies every move looks alike.
    pub ladder: Vec<Search<R>>,
}

/// What a solution shows. `value` is the first player's, and `plies` the length of a win.
pub fn solved_fault(value: Value, plies: Option<u32>) -> Fault {
    let certain = Estimate::certain(1.0);
    let seat = match value {
        Value::Draw => {
            return Fault::new(
                FaultKind::Drawish,
                certain,
                "perfect play always ends in a draw".to_owned(),
            );
        }
        Value::Win => 0,
        Value::Loss => 1,
    };
    let moves = plies
        .filter(|&plies| plies > 0)
        .map(|plies| format!(" in {}", counted(plies.div_ceil(2).into(), "move")));
    let clause = format!("{} can force a win{}", nth_player(seat), moves.unwrap_or_default());
    Fault::of_seat(seat, certain, clause)
}

pub fn example(replay: Replay) -> Example {
    Example { trial: None, lines: replay.steps.into_iter().map(|step| step.text).collect() }
}

impl<R: Rules> Examination<R> {
    /// Each game of a trial between searches of these depths.
    fn play(
        &self,
        depths: [usize; 2],
        terms: &Terms,
        trial: Trial,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Played<R>>, Stop> {
        let sides = depths.map(|depth| Side { agent: self.ladder[depth].agent(), error: 0.0 });
        let mut games = Vec::new();
        Match::new(&self.game.rules, terms, sides, monitor).play(
            trial,
            |contest, end, leader| {
                let points = match end {
                    End::Played(value) => value.after(leader).points(),
                    _ => f64::NAN,
                };
                games.push((points, contest.record.moves.clone()));
            },
        )?;
        Ok(games)
    }

    fn sample_seats(
        &self,
        trials: &[Trial],
        strictness: Strictness,
        diagnosis: &mut Diagnosis,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let (depth, terms) = (self.ladder.len() - 1, Terms { swap: false, ..self.terms.clone() });
        let game = |trial: Trial| {
            Ok::<_, Stop>(self.play([depth; 2], &terms, trial, monitor)?.swap_remove(0))
        };
        let scores = |&trial: &Trial| game(trial).map(|(points, _)| [points, 1.0 - points]);
        let scores: Vec<[f64; 2]> = trials.par_iter().map(scores).collect::<Result<_, _>>()?;
        let games =
            scores.iter().map(|scores| if scores[0].is_nan() { &[][..] } else { scores }).collect();
        let scoreboard = Scoreboard { players: 2, games };
        scoreboard.examine(strictness, diagnosis, |fault, number| {
            let told = game(trials[number])
                .map(|(_, moves)| replay::of_game(&self.game.rules, &moves, SEATS, None));
            fault.example = told.ok().map(example);
        });
        scoreboard.add_doubts(strictness, diagnosis);
        Ok(())
    }

    /// What the deepest search gains against random play, unless there is no search.
    fn skill(
        &self,
        trials: &[Trial],
        strictness: Strictness,
        monitor: Monitor<'_>,
    ) -> Result<Option<Evidence>, Stop> {
        let depth = self.ladder.len() - 1;
        if depth == 0 {
            return Ok(None);
        }
        let gain = |&trial: &Trial| {
            let games = self.play([depth, 0], &self.terms, trial, monitor)?;
            Ok(games
                .iter()
                .map(|(points, _)| if points.is_nan() { 0.0 } else { points - 0.5 })
                .sum::<f64>()
                / 2.0)
        };
        let gains: Vec<f64> = trials.par_iter().map(gain).collect::<Result<_, Stop>>()?;
        Ok(strictness.difference(&gains, 0.5))
    }
}

impl<R: Rules> Examiner for Examination<R> {
    fn examine(&self, trials: &[Trial], monitor: Monitor<'_>) -> Result<Diagnosis, Stop> {
        let (trials, depth) = (&trials[..trials.len().min(MAX_GAMES)], self.ladder.len() - 1);
        let (rules, strictness) = (&self.game.rules, Strictness::for_tests(5));
        let mut diagnosis = Diagnosis::default();
        let mut solver = self.game.lone_solver(BUDGET, monitor);
        if let Some(solution) = solver.solve(&rules.start()) {
            let line = replay::of_best_line(rules, &solver.best_line(rules));
            diagnosis.faults.push(Fault {
                example: Some(example(line)),
                ..solved_fault(solution.value, solution.remoteness)
            });
            return Ok(diagnosis);
        }
        let games = counted(trials.len() as u64, "game");
        diagnosis.sentences.push(format!(
            "The diagnosis could not solve the game, so skilled play is {games} between searches of depth {depth}."
        ));
        self.sample_seats(trials, strictness, &mut diagnosis, monitor)?;
        match self.skill(trials, strictness, monitor)? {
            Some(gain) if gain.low >= MARGIN => {}
            Some(gain) if gain.high < MARGIN => {
                let player = format!("a search of depth {depth}");
                diagnosis.faults.push(Fault::no_skill(
                    gain.estimate,
                    Digits::fixed(true, 0),
                    &player,
                ));
            }
            _ => diagnosis.doubt("that thinking adds little"),
        }
        diagnosis.faults.sort_by_key(|fault| fault.kind);
        diagnosis.blind_spots.push("a win that only deeper thought finds".to_owned());
        Ok(diagnosis)
    }
}
