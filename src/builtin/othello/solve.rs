//! The exact score: as a method, and as a perfect player's theory.

use super::board::{Board, Move};
use super::endgame::{Endgame, MAX_EMPTIES};
use super::notation;
use super::rules::Reversi;
use crate::duel::solve::{Solution, Theory};
use crate::duel::{self, BUDGET, Rules, Value, legal, replay};
use crate::game::{
    Answer, BestLine, Computation, Method, Metric, Monitor, MoveValue, Parameter, Quantity, Replay,
    Scale, Settings, Stop,
};

pub const ALL_MOVES_UP_TO: Parameter<u32> = Parameter::whole(
    "all_moves_up_to",
    0..=64,
    Some(20),
    "with more empty squares than this, only a best first move gets its score",
)
.for_methods(&[Method::Solve]);

pub const SCORE: Metric = Metric::new(
    duel::solve::SCORE_NAME,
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
        while let Ok(Some(mv)) = endgame.best_move(board) {
            board = self.rules.play(&board, mv);
            line.push(mv);
        }
        line
    }
}

impl Computation for Solve {
    fn metrics(&self) -> Vec<Metric> {
        vec![SCORE]
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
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
        let first_move = |mv: Move| {
            let value = if line.first() == Some(&mv) {
                Some(score)
            } else if scores_all {
                endgame.score(self.rules.play(&board, mv)).ok().map(|reply| -reply)
            } else {
                None
            };
            MoveValue { name: notation::name(mv), value, remoteness: None }
        };
        let answer = Answer {
            moves: legal(&self.rules, &board).into_iter().map(first_move).collect(),
            line: replay::names(&self.rules, &line),
            ..Answer::new([Quantity::whole(score)])
        };
        let answer = duel::solve::account::of_score(answer, score);
        Ok(if scores_all { answer } else { answer.note(ONLY_BEST) })
    }

    fn retell(&self, BestLine(line): BestLine<'_>) -> Option<Replay> {
        replay::of_named_line(&self.rules, line)
    }

    fn replay(&self) -> Option<Replay> {
        let line = self.endgame(Monitor::NONE).map(|mut endgame| self.best_line(&mut endgame));
        Some(replay::of_best_line(&self.rules, &line.unwrap_or_default()))
    }
}

/// A perfect player does not try positions with more empty squares.
pub const MAX_PERFECT_EMPTIES: u32 = 24;
/// The table suits at least this many, because an audit asks about ever earlier positions.
const MIN_TABLE_EMPTIES: u32 = 14;

/// The solver is made when it is first needed, to suit that position.
struct EndgameTheory {
    endgame: Option<Endgame<'static>>,
    budget: usize,
}

pub fn theory(_: &Reversi, budget: usize) -> Box<dyn Theory<Reversi> + '_> {
    Box::new(EndgameTheory { endgame: None, budget })
}

impl EndgameTheory {
    fn endgame(&mut self, board: Board) -> Option<&mut Endgame<'static>> {
        let make = || Endgame::with_budget(board.empties().max(MIN_TABLE_EMPTIES), self.budget);
        (board.empties() <= MAX_PERFECT_EMPTIES).then(|| self.endgame.get_or_insert_with(make))
    }
}

impl Theory<Reversi> for EndgameTheory {
    fn solve(&mut self, &board: &Board) -> Option<Solution> {
        let endgame = self.endgame(board)?;
        let value = if endgame.bound(board, 0).ok()? > 0 {
            Value::Win
        } else {
            Value::of_sign(endgame.bound(board, -1).ok()?.min(0))
        };
        Some(Solution { value, remoteness: None })
    }

    fn best_moves(&mut self, &board: &Board) -> Option<Vec<Move>> {
        self.endgame(board)?.best_moves(board).ok()
    }

    fn is_complete(&self) -> bool {
        true
    }
}
