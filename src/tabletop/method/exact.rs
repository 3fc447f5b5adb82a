//! The method `exact`: the expectations of a lineup's metrics.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::fixture::Fixture;
use super::rehearsal;
use crate::digits::Digits;
use crate::english::counted;
use crate::game::{Answer, Computation, Metric, MetricKey, Monitor, Quantity, Settings, Stop};
use crate::input::Problem;
use crate::tabletop::crosscheck::{Expectation, crosscheck};
use crate::tabletop::graph::{Control, Exploration, Graph, START, Setback, expectations, explore};
use crate::tabletop::key::Layouts;
use crate::tabletop::metrics::{
    UNFINISHED, first_own_column, first_score_column, game_metrics, game_row,
};
use crate::tabletop::recall::Memory;
use crate::tabletop::solve::Solver;

/// This many expected totals take as much memory as one position of the budget.
const TOTALS_PER_POSITION: usize = 6;
/// The most chance that may be lost to leads that are too unlikely to follow.
const MAX_LOST: f64 = 1e-10;

pub struct Exact(Fixture);

impl Exact {
    pub fn new(fixture: Fixture, settings: &Settings<'_>) -> Result<Self, Problem> {
        if let Some(kind) = fixture.lineup.inexact_kind() {
            let problem = Problem::new(format!(
                "`exact` needs the odds of each choice, and those of `{kind}` are not known"
            ));
            let problem = problem.help("use the method `simulate`, or the player `perfect`");
            return Err(fixture.lineup.blame(kind, settings, problem));
        }
        Ok(Self(fixture))
    }

    fn expect(&self, monitor: Monitor<'_>) -> Result<Answer, Setback> {
        let Fixture { solver: solver @ Solver { game, budget, .. }, lineup, .. } = &self.0;
        let solution = lineup.has_perfect().then(|| solver.solution(monitor)).transpose()?;
        let seats = lineup.seats(solution.as_deref())?;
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
        let mut graph = explore(game, exploration, monitor)?;
        if self.metrics().len() > self.max_width(&graph) {
            let why = "The game has too many positions for so many metrics. Raise budget, or use the method simulate.";
            return Err(Setback::Unsolved(why.to_owned()));
        }
        let by_key = self.means_by_key(&graph, monitor)?;
        let (expected, ends) = self.means(&mut graph, monitor)?;
        let means = expected.iter().map(|expected| expected.mean).collect_vec();
        crosscheck(game, &seats, expected, monitor)?;

        let positions = counted(graph.edges.len() as u64, "position");
        let lacks_winner = means[..self.scores().start].iter().any(|mean| mean.is_nan());
        let mut answer = answer(means, ends).note(format!("Computed over {positions}."));
        answer.conditional.extend(self.scores().filter(|_| ends.is_some()));
        answer.notes.extend(lacks_winner.then(|| {
            "The players' leads take too many values to say who wins. Raise budget, or use the method simulate.".to_owned()
        }));
        Ok(Answer { by_key, ..answer })
    }

    /// The columns of the seats' scores.
    fn scores(&self) -> Range<usize> {
        let players = self.0.solver.game.players();
        first_score_column(players)..first_score_column(players) + players
    }

    /// How many totals for each position fit in the budget.
    fn max_width(&self, graph: &Graph) -> usize {
        TOTALS_PER_POSITION * self.0.solver.budget.max(1 << 20)
            / (graph.nodes.len() + graph.rewards.len())
    }

    /// By reward, a game's row, and then 1 if the game ends. Also gives the width of that.
    fn rewards(&self, graph: &Graph, counts: usize) -> (Vec<f64>, usize) {
        let players = self.0.solver.game.players();
        let width = first_own_column(players) + counts + 1;
        let mut rows = vec![0.0; width];
        for reward in &graph.rewards[1..] {
            let scores = rows.len() + self.scores().start;
            game_row(&mut rows, players, &reward.scores, 0.0, reward.turns, &reward.counts);
            rows[scores..][..reward.earned.len()].copy_from_slice(&reward.earned);
            rows.push((!reward.scores.is_empty()).into());
        }
        (rows, width)
    }

    /// The means of a game's metrics. If some games never end, also the chance that a game does; the
    /// scores are then the means over the games that end.
    fn means(
        &self,
        graph: &mut Graph,
        monitor: Monitor<'_>,
    ) -> Result<(Vec<Expectation>, Option<f64>), Setback> {
        let (rewards, width) = self.rewards(graph, self.0.solver.game.metrics.len());
        let totals = totals(graph, &rewards, width, monitor)?;
        let spread = |column| {
            let last_turns = rewards.chunks(width).filter(|reward| reward[width - 1] > 0.0);
            let range = last_turns.map(|reward| reward[column]).minmax().into_option();
            range.map_or(0.0, |(least, most)| most - least)
        };
        let expectation = |column: usize| {
            let jump = largest_jump(graph, &rewards[column..], &totals[column..], width);
            let mean = totals[START * width + column];
            Expectation { column, mean, error: 0.0, reach: jump.max(spread(column)) }
        };
        let mut row = (0..width - 1).map(expectation).collect_vec();
        let (scores, ends) = (self.scores(), totals[START * width + width - 1].min(1.0));
        let is_endless = !row[scores.end].mean.is_finite();
        if graph.has_earnings() && scores.start > 0 {
            let outcomes = self.outcomes_by_lead(graph, ends, monitor)?;
            for (column, expected) in row[..scores.start].iter_mut().enumerate() {
                expected.mean = outcomes.as_ref().map_or(f64::NAN, |outcomes| outcomes[column]);
                expected.reach = 1.0;
            }
        }
        if is_endless && graph.has_earnings() && ends > 0.0 {
            graph.condition_on_ending(
                &totals[width - 1..].iter().step_by(width).copied().collect_vec(),
            );
            let totals = self::totals(graph, &rewards, width, monitor)?;
            for expected in &mut row[scores] {
                let column = expected.column;
                expected.mean = totals[START * width + column];
                expected.reach = largest_jump(graph, &rewards[column..], &totals[column..], width);
            }
        } else if is_endless {
            row[scores].iter_mut().for_each(|expected| expected.mean /= ends);
        }
        Ok((row, is_endless.then_some(ends)))
    }

    /// A game's row with the right wins and draws, where those depend on what was earned on the way.
    /// `None` if the leads that matter do not fit in the budget.
    fn outcomes_by_lead(
        &self,
        graph: &Graph,
        ends: f64,
        monitor: Monitor<'_>,
    ) -> Result<Option<Vec<f64>>, Setback> {
        let Solver { game, budget, .. } = &self.0.solver;
        // Where play goes round in circles a lead has no limit, but a large one is too rare to matter.
        let sizes = std::iter::successors(Some(8 * graph.edges.len()), |size| Some(8 * size));
        for max_edges in chain(sizes.take_while(|size| size < budget), [*budget]) {
            let chain = graph.with_leads(game.players(), max_edges);
            let (rewards, width) = self.rewards(&chain, 0);
            let row = totals(&chain, &rewards, width, monitor)?[START * width..][..width].to_vec();
            if ends - row[width - 1] <= MAX_LOST {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    fn means_by_key(
        &self,
        graph: &Graph,
        monitor: Monitor<'_>,
    ) -> Result<Vec<(MetricKey, f64)>, Setback> {
        let (mut means, at_once) = (Vec::new(), self.max_width(graph));
        for keys in graph.keys.chunks(at_once) {
            let (first, width) = (means.len(), keys.len());
            let mut rewards = vec![0.0; graph.rewards.len() * width];
            for (row, reward) in rewards.chunks_mut(width).zip(&graph.rewards) {
                for &(key, amount) in &reward.by_key {
                    row.get_mut(key.wrapping_sub(first)).into_iter().for_each(|sum| *sum = amount);
                }
            }
            means.extend(&totals(graph, &rewards, width, monitor)?[START * width..][..width]);
        }
        let own = first_own_column(self.0.solver.game.players());
        let keys =
            graph.keys.iter().map(|key| MetricKey { metric: own + key.metric, ..key.clone() });
        let finite = keys.zip(means).filter(|(_, mean): &(_, f64)| mean.is_finite());
        Ok(finite.sorted_by(|one, other| one.0.cmp(&other.0)).collect())
    }
}

/// For each node, its `width` expected totals. `rewards` has a row for each of the graph's.
fn totals(
    graph: &Graph,
    rewards: &[f64],
    width: usize,
    monitor: Monitor<'_>,
) -> Result<Vec<f64>, Setback> {
    expectations(graph.nodes.len(), |node| graph.edges_of(node), rewards, width, monitor)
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
        let game = &self.0.solver.game;
        chain(game_metrics(game.players(), &game.metrics), [UNFINISHED]).collect()
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        rehearsal::of_lineup(&self.0.solver.game, &self.0.lineup, seed)
    }

    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        self.expect(monitor).or_else(|setback| setback.answer(&self.0.solver.game))
    }
}
