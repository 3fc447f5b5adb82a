//! The method `solve`: the solution's numbers, and what it says of the author's strategies.

use itertools::{Itertools, chain};

use super::fixture::Fixture;
use super::lineup::Lineup;
use super::rehearsal;
use super::simulate::Simulation;
use crate::digits::Digits;
use crate::english::{count, counted, nth_player};
use crate::game::{
    Answer, Computation, FindingsTable, Metric, Monitor, Quantity, Replay, Sampler, Settings, Stop,
    StrategyRow,
};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::agent::{Seat, Strategy};
use crate::tabletop::engine::Halt;
use crate::tabletop::graph::Setback;
use crate::tabletop::metrics::{EXPLOITABILITY, score_metrics};
use crate::tabletop::recall::{MAX_SOLVED_PLAYERS, Memory};
use crate::tabletop::solve::{Solution, Solver, advise, has_rivals};

/// Judging one of the author's strategies costs about as much as solving the game.
const MAX_JUDGED_STRATEGIES: usize = 12;

pub struct Solve(Solver);

impl Solve {
    pub fn new(solver: Solver, settings: &Settings<'_>) -> Result<Self, Problem> {
        let players = solver.game.players();
        if players > MAX_SOLVED_PLAYERS && has_rivals(&solver.game)? {
            let problem = Problem::new(format!("`solve` is for one or two players or for a team, and this game has {players} rivals"))
                .help("with three or more, what is best for one depends on whom the others help, so there is no one solution")
                .help("set `players = 2` if the game allows it, or use the method `diagnose` or `exact`");
            return Err(settings.blame_field("players", problem));
        }
        Ok(Self(solver))
    }

    fn answer(&self, monitor: Monitor<'_>) -> Result<Answer, Setback> {
        let players = self.0.game.players();
        let solution = self.0.solution_in_words(monitor)?;
        let scores = (0..players).map(|seat| solution.score(seat));
        let quantities = chain(scores, [solution.exploitability]).map(Quantity::Float);
        let (rules, choices) = advise(&self.0.game, &solution, monitor)?;
        let strategy = strategy(&solution);
        let unlisted = solution.words.is_none().then(|| {
            "The strategy has too many situations to list in strategy.parquet.".to_owned()
        });
        let twins = solution.has_unknown_twins.then(|| {
            "Some options look alike to a player from whom something is hidden, and chance picks among them. To let the player pick, give each a name.".to_owned()
        });
        Ok(Answer {
            conclusion: Some(conclusion(&solution, players)),
            notes: chain!(rules, [method(&solution)], twins, unlisted).collect(),
            tables: chain(choices, self.judge_strategies(&solution, monitor)?).collect(),
            strategy,
            ..Answer::new(quantities)
        })
    }

    fn judge_strategies(
        &self,
        solution: &Solution,
        monitor: Monitor<'_>,
    ) -> Result<Option<FindingsTable>, Setback> {
        let Some(rulebook) = self.0.game.rulebook.with_all_strategies() else { return Ok(None) };
        let (solver, digits) = (self.0.with_rulebook(rulebook), solution.stakes.digits());
        let players = solver.game.players();
        let mut rows = Vec::new();
        for (number, name) in
            solver.game.rulebook.strategies().into_iter().enumerate().take(MAX_JUDGED_STRATEGIES)
        {
            for seat in 0..players {
                let player = Seat::of(Strategy(number));
                let [score, loss] =
                    match solver.score_against_best_reply(solution, player, seat, monitor) {
                        Ok(None) => [String::new(), "it may never finish".to_owned()],
                        Ok(Some(score)) => {
                            let loss = solution.score(seat) - score;
                            let is_nothing = loss <= solution.exploitability + 1e-9;
                            [
                                digits.number(score),
                                if is_nothing { "nothing".to_owned() } else { digits.gap(loss) },
                            ]
                        }
                        Err(Setback::Halted(Halt::Failed(problem))) => {
                            [String::new(), format!("it fails: {problem}")]
                        }
                        Err(setback @ Setback::Halted(_)) => return Err(setback),
                        Err(_) => [String::new(), "too large to compute".to_owned()],
                    };
                rows.push(vec![name.to_owned(), (seat + 1).to_string(), score, loss]);
            }
        }
        let against = if players > 1 && solution.stakes.is_shared {
            ", with partners who know it and play as well as can be"
        } else if players > 1 {
            ", against an opponent who knows it and replies as well as can be"
        } else {
            ""
        };
        Ok((!rows.is_empty()).then(|| FindingsTable {
            name: "strategies".to_owned(),
            headings: ["strategy", "as player", "scores", "gives away"].map(String::from).into(),
            rows,
            note: Some(format!(
                "The script's own strategies, each with its default parameters{against}."
            )),
        }))
    }
}

fn conclusion(solution: &Solution, players: usize) -> String {
    let Solution { stakes, value, .. } = *solution;
    let is_even =
        (solution.score(0) - solution.score(1)).abs() <= 2.0 * solution.exploitability + 1e-9;
    let score = stakes.digits().number(value);
    let whose = if players > 1 { "the team's" } else { "the" };
    match (stakes.is_shared, stakes.are_shares) {
        (true, _) if solution.ends < 1.0 => {
            let endless = Digits::fixed(true, 2).number(1.0 - solution.ends);
            format!(
                "However it is played, {endless} of the games never end. With best play {whose} score in the rest is {score} on average."
            )
        }
        (true, _) => format!("With best play {whose} score is {score} on average."),
        _ if is_even => "With best play the game is even: neither seat has an edge.".to_owned(),
        (_, true) if stakes.sum == 1.0 && (value - 0.5).abs() > 0.5 - 1e-12 => {
            format!("With best play {} always wins.", nth_player(usize::from(value < 0.5)))
        }
        (_, true) => {
            format!("With best play the first player wins {score}, counting a draw as half.")
        }
        (_, false) => {
            let other = stakes.digits().number(solution.score(1));
            format!(
                "With best play the first player scores {score} on average, and the second {other}."
            )
        }
    }
}

fn method(solution: &Solution) -> String {
    let positions = counted(solution.positions as u64, "position");
    match (solution.policy.memory, solution.iterations) {
        (Memory::State, _) => {
            format!("Nothing is hidden, and the game is solved exactly, over {positions}.")
        }
        (Memory::History, 0) => {
            format!("Something is hidden, and the game is solved exactly, over {positions}.")
        }
        (Memory::History, iterations) => format!(
            "Something is hidden, so the solution is an equilibrium, from {} iterations of regret minimisation over {positions}. A player who knew it could gain {:.1e} on average.",
            count(iterations),
            solution.exploitability
        ),
    }
}

fn strategy(solution: &Solution) -> Vec<StrategyRow> {
    let Some(words) = &solution.words else { return Vec::new() };
    let rows = words.situations.iter().sorted_by_key(|(_, (seat, _))| seat).flat_map(
        |(&key, (seat, situation))| {
            let prospects = solution.policy.at(key).unwrap_or_default().iter();
            let rows = prospects.map(move |prospect| StrategyRow {
                player: seat + 1,
                situation: situation.clone(),
                option: words.options[&prospect.option].clone(),
                probability: prospect.probability,
                value: (solution.policy.memory == Memory::State).then_some(prospect.value),
            });
            rows.sorted_by(|a, b| a.option.cmp(&b.option))
        },
    );
    // Situations that read alike differ in the order of a list or a loop.
    rows.unique_by(|row| {
        (
            row.player,
            row.situation.clone(),
            row.option.clone(),
            row.probability.to_bits(),
            row.value.map(f64::to_bits),
        )
    })
    .collect()
}

impl Computation for Solve {
    fn metrics(&self) -> Vec<Metric> {
        chain(score_metrics(self.0.game.players()), [EXPLOITABILITY]).collect()
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        rehearsal::of_lineup(&self.0.game, &Lineup::all_perfect(self.0.game.players()), seed)
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        self.answer(monitor).or_else(|setback| setback.answer(&self.0.game))
    }

    fn replay(&self) -> Option<Replay> {
        let lineup = Lineup::all_perfect(self.0.game.players());
        let simulation = Simulation::new(vec![vec![Fixture::new(self.0.clone(), lineup)]], None);
        let replay = simulation.replay(Trial { seed: 0, number: 0 })?;
        Some(Replay { row: None, ..replay })
    }
}
