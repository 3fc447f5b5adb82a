//! The exact score, as a method.

use super::board::Move;
use super::endgame::{Endgame, MAX_EMPTIES};
use super::notation;
use super::rules::Reversi;
use crate::duel::{BUDGET, Rules, legal, replay};
use crate::game::{
    Answer, Computation, Method, Metric, MoveValue, Parameter, Quantity, Replay, Scale, Settings,
};
use crate::game::{Monitor, Stop};

pub const ALL_MOVES_UP_TO: Parameter<u32> = Parameter::whole(
    "all_moves_up_to",
    0..=64,
    Some(20),
    "with more empty squares than this, only a best first move gets its score",
)
.for_methods(&[Method::Solve]);

pub const SCORE: Metric = Metric::new(
    "score",
    Scale::Whole,
    "solve: the disc difference for the side to move; empty squares go to the winner",
);

const TOO_HARD: &str = "The position is too hard to solve within the budget; raise budget, \
    or start from a later one.";
const ONLY_BEST: &str = "Only a best first move was scored; raise all_moves_up_to for the others.";

pub struct Solve {
    rules: Reversi,
    budget: usize,
    all_moves_up_to: u32,
}

impl Solve {
    pub fn read(rules: Reversi, settings: &Settings<'_>) -> Self {
        Self {
            rules,
            budget: settings.get(&BUDGET),
            all_moves_up_to: settings.get(&ALL_MOVES_UP_TO),
        }
    }

    /// `None` if the position is out of reach.
    fn endgame<'a>(&self, monitor: Monitor<'a>) -> Option<Endgame<'a>> {
        let board = self.rules.start();
        let empties = if self.rules.outcome(&board).is_some() { 0 } else { board.empties() };
        (empties <= MAX_EMPTIES)
            .then(|| Endgame::with_budget(empties, self.budget).monitored(monitor))
    }

    fn best_line(&self, endgame: &mut Endgame<'_>) -> Vec<Move> {
        let (mut board, mut line) = (self.rules.start(), Vec::new());
        while let Ok(Some(turn)) = endgame.best_move(board) {
            board = self.rules.play(&board, turn);
            line.push(turn);
        }
        line
    }
}

impl Computation for Solve {
    fn metrics(&self) -> Vec<Metric> {
        vec![SCORE]
    }

    fn compute(&self) -> Answer {
        self.try_compute(Monitor::NONE).expect("only cancelling stops it")
    }

    fn try_compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        let board = self.rules.start();
        let Some(mut endgame) = self.endgame(monitor) else {
            return Ok(Answer::unsolved(format!(
                "A position with more than {MAX_EMPTIES} empty squares is out of reach; \
                 start from a later one."
            )));
        };
        let Ok(score) = endgame.score(board) else { return Ok(Answer::unsolved(TOO_HARD)) };
        let line = self.best_line(&mut endgame);
        let scores_all = board.empties() <= self.all_moves_up_to;
        let first_move = |turn: Move| {
            let value = if line.first() == Some(&turn) {
                Some(score)
            } else if scores_all {
                endgame.score(self.rules.play(&board, turn)).ok().map(|reply| -reply)
            } else {
                None
            };
            MoveValue { name: notation::name(turn), value, remoteness: None }
        };
        let answer = Answer {
            moves: legal(&self.rules, &board).into_iter().map(first_move).collect(),
            line: replay::names(&self.rules, &line),
            ..Answer::new([Quantity::whole(score)])
        };
        Ok(if scores_all { answer } else { answer.note(ONLY_BEST) })
    }

    fn replay(&self) -> Option<Replay> {
        let line = self.endgame(Monitor::NONE).map(|mut endgame| self.best_line(&mut endgame));
        Some(replay::of_best_line(&self.rules, &line.unwrap_or_default()))
    }
}
