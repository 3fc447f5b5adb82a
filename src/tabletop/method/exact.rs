//! The method `exact`: the expectations of a lineup's metrics.

use itertools::{Itertools, chain};

use super::lineup::Lineup;
use super::rehearsal;
use crate::digits::Digits;
use crate::english::counted;
use crate::game::{Answer, Computation, Metric, Monitor, Quantity, Settings, Stop};
use crate::input::Problem;
use crate::tabletop::crosscheck::{Expectation, crosscheck};
use crate::tabletop::graph::{Control, Exploration, Graph, START, Setback, expectations, explore};
use crate::tabletop::key::Layouts;
use crate::tabletop::metrics::{UNFINISHED, game_metrics, game_row};
use crate::tabletop::recall::Memory;
use crate::tabletop::solve::Solver;

/// This many expected totals take as much memory as one position of the budget.
const TOTALS_PER_POSITION: usize = 6;

pub struct Exact {
    solver: Solver,
    lineup: Lineup,
}

impl Exact {
    pub fn new(solver: Solver, lineup: Lineup, settings: &Settings<'_>) -> Result<Self, Problem> {
        if lineup.games() > 1 {
            let problem = Problem::new("`exact` cannot play a tournament of a script");
            return Err(problem.help("use the method `simulate`, or seat the players in a grid"));
        }
        if let Some(kind) = lineup.inexact_kind() {
            let problem = Problem::new(format!(
                "`exact` needs the odds of each choice, and those of `{kind}` are not known"
            ));
            let problem = problem.help("use the method `simulate`, or the player `perfect`");
            return Err(lineup.blame(kind, settings, problem));
        }
        Ok(Self { solver, lineup })
    }

    fn expect(&self, monitor: Monitor<'_>) -> Result<Answer, Setback> {
        let Solver { game, budget, .. } = &self.solver;
        let solution =
            self.lineup.has_perfect().then(|| self.solver.solution(monitor)).transpose()?;
        let seats = self.lineup.seats(solution.as_deref())?.swap_remove(0);
        let policy = solution.as_ref().map(|solution| &*solution.policy);
        let exploration = Exploration {
            controls: &seats.iter().cloned().map(Control::Seat).collect_vec(),
            policy,
            memory: policy.map_or(Memory::State, |policy| policy.memory),
            layouts: policy.map_or(Layouts::Ignored, |policy| policy.layouts),
            refuses_secrets: false,
            metrics: game.metrics.len(),
            wants_words: false,
            budget: *budget,
        };
        let graph = explore(game, exploration, monitor)?;

        // The last column counts the games that end.
        let width = self.metrics().len();
        if width * (graph.nodes.len() + graph.rewards.len())
            > TOTALS_PER_POSITION * (*budget).max(1 << 20)
        {
            let why = "The game has too many positions for so many metrics. Raise budget, or use the method simulate.";
            return Err(Setback::Unsolved(why.to_owned()));
        }
        let mut rewards = vec![0.0; width];
        for reward in &graph.rewards[1..] {
            game_row(&mut rewards, seats.len(), &reward.scores, 0.0, reward.turns, &reward.counts);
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
        crosscheck(game, &seats, expected, monitor)?;
        let positions = counted(graph.edges.len() as u64, "position");
        Ok(answer(row, ends).note(format!("Computed over {positions}.")))
    }

    /// The means of a game's metrics. If some games never end, also the chance that a game does; the
    /// scores are then the means over the games that end.
    fn means(&self, totals: &[f64]) -> (Vec<f64>, Option<f64>) {
        let mut row = totals.to_vec();
        let ends = row.pop().unwrap_or(1.0).min(1.0);
        let turns = row.len() - self.solver.game.metrics.len() - 1;
        if row[turns].is_finite() {
            return (row, None);
        }
        row[turns - self.solver.game.players()..turns].iter_mut().for_each(|score| *score /= ends);
        (row, Some(ends))
    }
}

/// The most by which one edge changes a metric's expected total. `rewards` and `totals`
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

impl Computation for Exact {
    fn metrics(&self) -> Vec<Metric> {
        let game = &self.solver.game;
        chain(game_metrics(game.players(), &game.metrics), [UNFINISHED]).collect()
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        rehearsal::of_lineup(&self.solver.game, &self.lineup, seed)
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        self.expect(monitor).or_else(|setback| setback.answer(&self.solver.game))
    }
}
