//! The method `exact`: the expectations of a lineup's metrics.

use std::sync::Arc;

use itertools::{Itertools, chain};

use super::Rulebook;
use super::crosscheck::{Expectation, crosscheck};
use super::definition::{EVERYONE, UNFINISHED, game_metrics, game_row, seat_table};
use super::graph::{Control, Exploration, Graph, START, Setback, expectations};
use super::key::Layouts;
use super::lineup::{Kind, Lineup, Player};
use super::recall::Memory;
use super::ruleset::{Ruleset, answer_to};
use super::simulate::Simulation;
use crate::digits::Digits;
use crate::english::counted;
use crate::game::{Answer, Computation, Metric, Monitor, Quantity, Sampler, Settings, Stop};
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
            layouts: policy.map_or(Layouts::Ignored, |policy| policy.layouts),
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
        let (row, ends) = self.means(&totals[START * width..][..width]);
        let spread = |column| {
            let last_turns = rewards.chunks(width).filter(|reward| reward[width - 1] > 0.0);
            let range = last_turns.map(|reward| reward[column]).minmax().into_option();
            range.map_or(0.0, |(least, most)| most - least)
        };
        let expected = row.iter().enumerate().map(|(column, &mean)| {
            let jump = largest_jump(&graph, &rewards[column..], &totals[column..], width);
            Expectation { column, mean, error: 0.0, reach: jump.max(spread(column)) }
        });
        crosscheck(ruleset, players, policy, expected, monitor)?;
        let positions = counted(graph.edges.len() as u64, "position");
        Ok(answer(row, ends).note(format!("Computed over {positions}.")))
    }

    /// The means of a game's metrics, and the chance that it ends if it may not. The scores are those
    /// of the games that do.
    fn means(&self, totals: &[f64]) -> (Vec<f64>, Option<f64>) {
        let mut row = totals.to_vec();
        let ends = row.pop().unwrap_or(1.0).min(1.0);
        let turns = row.len() - self.ruleset.metrics.len() - 1;
        if row[turns].is_finite() {
            return (row, None);
        }
        row[turns - self.players.len()..turns].iter_mut().for_each(|score| *score /= ends);
        (row, Some(ends))
    }
}

/// The most by which one step changes what a metric is expected to come to. `rewards` and `totals`
/// have that metric first in each row of `width`.
fn largest_jump(graph: &Graph, rewards: &[f64], totals: &[f64], width: usize) -> f64 {
    let jumps = (0..graph.nodes.len()).flat_map(|node| {
        graph.edges_of(node).iter().map(move |edge| {
            rewards[edge.reward as usize * width] + totals[edge.to as usize * width]
                - totals[node * width]
        })
    });
    jumps.map(f64::abs).filter(|jump| jump.is_finite()).fold(0.0, f64::max)
}

fn answer(means: Vec<f64>, ends: Option<f64>) -> Answer {
    let unfinished = ends.map_or(0.0, |ends| 1.0 - ends);
    let row = chain(means, [unfinished]);
    let answer = Answer::new(row.map(|value| value.is_finite().then_some(Quantity::Float(value))));
    if ends.is_none() {
        return answer;
    }
    let share = Digits::rough(&UNFINISHED).number(unfinished);
    answer.note(format!(
        "{share} of the games never end, so turns has no mean, and the scores are those of the rest."
    ))
}

impl<R: Rulebook> Computation for Exact<R> {
    fn metrics(&self) -> Vec<Metric> {
        chain(game_metrics(self.players.len(), &self.ruleset.metrics), [UNFINISHED]).collect()
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        let lineup = Lineup::Table(self.players.clone());
        Simulation::new(Arc::clone(&self.ruleset), lineup, None).rehearse(seed)
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        self.expect(monitor).or_else(|setback| answer_to(setback, &self.ruleset.rules.place()))
    }
}
