//! Perfect play: the value of the start, of every first move, and a best line.

pub mod account;
mod prover;
mod solution;
mod solver;
mod tablebase;

use std::sync::Arc;

use itertools::Itertools;

pub use self::solution::Solution;
pub use self::solver::{SharedGame, Solver, Theory};
use super::budget::BUDGET;
use super::replay;
use super::rules::{Rules, Value, legal};
use crate::game::{
    Answer, BestLine, Computation, Metric, Monitor, MoveValue, Quantity, Replay, Role, Scale,
    Settings, Stop,
};

/// Past this many first moves, only a best one is listed.
pub const MAX_MOVES: usize = 1000;
/// A best line is not followed further.
pub const MAX_LINE: usize = 100;

pub const VALUE: Metric = Metric::new(
    "value",
    Scale::Whole,
    "solve: +1, 0 or −1 as the side to move wins, draws or loses",
)
.titled("result of perfect play")
.in_role(Role::Value);
pub const REMOTENESS: Metric = Metric::new(
    "remoteness",
    Scale::Whole,
    "solve: plies to the end, if the winner hurries and the loser delays",
)
.titled("moves to the end");
pub const BY_RULE: Metric = Metric::new(
    "by_rule",
    Scale::Whole,
    "solve: 1 if a rule short enough to remember settles the game",
)
.titled("settled by a short rule");
pub const METRICS: &[Metric] = &[VALUE, REMOTENESS, BY_RULE];
/// The metric that a game won by a margin, such as Othello, has in place of those.
pub const SCORE_NAME: &str = "score";

pub struct Solve<R: Rules> {
    game: Arc<SharedGame<R>>,
    budget: usize,
}

impl<R: Rules> Solve<R> {
    pub fn read(game: Arc<SharedGame<R>>, settings: &Settings<'_>) -> Self {
        Self { game, budget: settings.get(&BUDGET) }
    }
}

impl<R: Rules> Solver<'_, R> {
    /// The principal variation from the start. In an endless draw it stops when a position repeats.
    pub fn best_line(&mut self, rules: &R) -> Vec<R::Move> {
        let (mut positions, mut line) = (vec![rules.start()], Vec::new());
        while line.len() < MAX_LINE && positions.iter().all_unique() {
            let Some(mv) = self.best_move(&positions[line.len()]) else { break };
            positions.push(rules.play(&positions[line.len()], mv));
            line.push(mv);
        }
        line
    }
}

impl<R: Rules> Computation for Solve<R> {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        let rules = &self.game.rules;
        let mut solver = self.game.lone_solver(self.budget, monitor);
        let start = rules.start();
        let Some(solution) = solver.solve(&start) else {
            let cause = if rules.can_repeat() {
                "too large to solve within the budget, or else a draw by endless play"
            } else {
                "too large to solve within the budget"
            };
            return Ok(Answer::unsolved(format!(
                "The game is {cause}; raise budget, or start from a later position."
            )));
        };
        let rule = solver.rule(&start);
        let line = solver.best_line(rules);
        let mut moves = legal(rules, &start);
        if moves.len() > MAX_MOVES {
            moves = line.first().copied().into_iter().collect();
        }
        let moves = moves.into_iter().map(|mv| {
            let reply = solver.solve(&rules.play(&start, mv));
            first_move(rules.name(&start, mv), reply)
        });
        Ok(answer(solution, rule, moves.collect(), replay::names(rules, &line)))
    }

    fn retell(&self, BestLine(line): BestLine<'_>) -> Option<Replay> {
        replay::of_named_line(&self.game.rules, line)
    }

    fn replay(&self) -> Option<Replay> {
        let line = self.game.lone_solver(self.budget, Monitor::NONE).best_line(&self.game.rules);
        Some(replay::of_best_line(&self.game.rules, &line))
    }
}

/// `reply` is the solution of the position that the move leads to.
pub fn first_move(name: String, reply: Option<Solution>) -> MoveValue {
    let solution = reply.map(Solution::earlier);
    MoveValue {
        name,
        value: solution.map(|solution| solution.value as i32),
        remoteness: solution.and_then(|solution| solution.remoteness),
    }
}

/// `rule` is the argument that settles the game, if there is a short one.
pub fn answer(
    solution: Solution,
    rule: Option<String>,
    moves: Vec<MoveValue>,
    line: Vec<String>,
) -> Answer {
    let remoteness =
        solution.remoteness.filter(|_| solution.value != Value::Draw).map(Quantity::whole);
    let quantities = [
        Some(Quantity::whole(solution.value as i8)),
        remoteness,
        Some(Quantity::whole(u8::from(rule.is_some()))),
    ];
    let open = moves
        .iter()
        .any(|first| first.value.is_none())
        .then(|| "The budget ran out before every first move was solved.".to_owned());
    let has_rule = rule.is_some();
    let notes = rule.into_iter().chain(open).collect();
    account::of_solution(
        Answer { moves, line, notes, ..Answer::new(quantities) },
        solution,
        has_rule,
    )
}
