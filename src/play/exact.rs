//! The method `exact`: the expectations of a lineup's metrics.

use std::sync::Arc;

use itertools::{Itertools, chain};

use super::Rulebook;
use super::definition::{EVERYONE, UNFINISHED, game_metrics, game_row, seat_table};
use super::graph::{Control, Exploration, START, Setback, expectations};
use super::lineup::{Kind, Lineup, Player};
use super::recall::Memory;
use super::ruleset::{Ruleset, answer_to};
use crate::game::digits::{Digits, counted};
use crate::game::{Answer, Computation, Metric, Monitor, Quantity, Settings, Stop};
use crate::input::Problem;

/// This many totals take the room of one position.
const TOTALS_PER_POSITION: usize = 6;

pub struct Exact<R> {
    ruleset: Arc<Ruleset<R>>,
    players: Vec<Player>,
}

impl<R: Rulebook> Exact<R> {
    pub fn new(
        ruleset: Arc<Ruleset<R>>,
        lineup: Lineup,
        settings: &Settings<'_>,
    ) -> Result<Self, Problem> {
        let Lineup::Table(players) = lineup else {
            let problem = Problem::new("`exact` cannot play a tournament of a script");
            return Err(problem.help("use the method `simulate`, or seat the players in a grid"));
        };
        if let Some(seat) = players.iter().position(Player::searches) {
            let problem = Problem::new(
                "`exact` needs the odds of each choice, and those of `mcts` are not known",
            );
            let problem = problem.help("use the method `simulate`, or the player `perfect`");
            let problem = settings.table(&seat_table(seat)).blame_kind(problem);
            return Err(settings.table(EVERYONE).blame_kind(problem));
        }
        Ok(Self { ruleset, players })
    }

    fn expect(&self, monitor: Monitor<'_>) -> Result<Answer, Setback> {
        let Self { ruleset, players } = self;
        let has_perfect = players.iter().any(|player| player.kind == Kind::Perfect);
        let solution = has_perfect.then(|| ruleset.solution(monitor)).transpose()?;
        let policy = solution.as_ref().map(|solution| &solution.policy);
        let exploration = Exploration {
            seats: &players.iter().copied().map(Control::Player).collect_vec(),
            policy,
            memory: policy.map_or(Memory::State, |policy| policy.memory),
            refuses_secrets: false,
            metrics: ruleset.metrics.len(),
            wants_words: false,
            budget: ruleset.budget,
        };
        let graph = ruleset.explore(exploration, monitor)?;

        // The last column counts the games that end.
        let width = self.metrics().len();
        if width * (graph.nodes.len() + graph.rewards.len())
            > TOTALS_PER_POSITION * ruleset.budget.max(1 << 20)
        {
            let why = "The game has too many positions for so many metrics. Raise budget, or use the method simulate.";
            return Err(Setback::Unsolved(why.to_owned()));
        }
        let mut rewards = vec![0.0; width];
        for reward in &graph.rewards[1..] {
            game_row(
                &mut rewards,
                players.len(),
                &reward.scores,
                0.0,
                reward.turns,
                &reward.counts,
            );
            rewards.push((!reward.scores.is_empty()).into());
        }
        let totals =
            expectations(graph.nodes.len(), |node| graph.edges_of(node), &rewards, width, monitor)?;
        let positions = counted(graph.edges.len() as u64, "position");
        Ok(self
            .answer(&totals[START * width..][..width])
            .note(format!("Computed over {positions}.")))
    }

    fn answer(&self, totals: &[f64]) -> Answer {
        let mut row = totals.to_vec();
        let ends = row.pop().unwrap_or(1.0).min(1.0);
        let turns = row.len() - self.ruleset.metrics.len() - 1;
        let is_endless = !row[turns].is_finite();
        if is_endless {
            row[turns - self.players.len()..turns].iter_mut().for_each(|score| *score /= ends);
        }
        row.push(if is_endless { 1.0 - ends } else { 0.0 });
        let answer = Answer::new(
            row.iter().map(|&value| value.is_finite().then_some(Quantity::Float(value))),
        );
        if !is_endless {
            return answer;
        }
        let share = Digits::rough(&UNFINISHED).number(1.0 - ends);
        answer.note(format!(
            "{share} of the games never end, so turns has no mean, and the scores are those of the rest."
        ))
    }
}

impl<R: Rulebook> Computation for Exact<R> {
    fn metrics(&self) -> Vec<Metric> {
        chain(game_metrics(self.players.len(), &self.ruleset.metrics), [UNFINISHED]).collect()
    }

    fn compute(&self) -> Answer {
        self.try_compute(Monitor::NONE).unwrap_or_else(|stop| Answer::unsolved(stop.to_string()))
    }

    fn try_compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        self.expect(monitor).or_else(|setback| answer_to(setback, &self.ruleset.rules.place()))
    }
}
