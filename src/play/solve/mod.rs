//! Best play, for one player or for two whose scores have a constant sum.

mod advice;
mod method;
mod open;
mod regret;
mod rule;
mod sequences;

use itertools::{Itertools, izip};

pub use self::method::Solve;
use self::sequences::{SequenceForm, Situation};
use super::Rulebook;
use super::graph::{Control, Exploration, Graph, START, Setback, Words};
use super::lineup::Player;
use super::policy::{Policy, Prospect};
use super::recall::Memory;
use super::ruleset::Ruleset;
use crate::game::Monitor;
use crate::game::digits::count;
use crate::input::Problem;

/// For each position of the budget, the payoffs and sequences that regret minimisation may visit.
const WORK_PER_POSITION: usize = 1000;
/// The exploitability that a diagnosis allows, as a share of the largest payoff.
const ROUGH_EXPLOITABILITY: f64 = 1e-3;

pub struct Solution {
    pub stakes: Stakes,
    /// The first player's score.
    pub value: f64,
    pub exploitability: f64,
    pub policy: Policy,
    pub words: Option<Words>,
    pub positions: usize,
    /// Of regret minimisation.
    pub iterations: usize,
}

/// What a game is played for.
#[derive(Clone, Copy)]
pub struct Stakes {
    /// Of two players' scores; 0 for a lone player. Endless play is worth half of it.
    pub sum: f64,
    /// Whether every score lies from 0 to 1.
    pub are_shares: bool,
}

impl Solution {
    pub fn score(&self, seat: usize) -> f64 {
        self.stakes.score(seat, self.value)
    }
}

impl Stakes {
    fn of(graph: &Graph, players: usize) -> Result<Self, Setback> {
        let endings = || {
            graph.rewards.iter().map(|reward| &reward.scores).filter(|scores| !scores.is_empty())
        };
        let are_shares = endings().flatten().all(|score| (0.0..=1.0).contains(score));
        let Some(first) = endings().next().filter(|_| players > 1) else {
            // Where no game ends, a share is that of `tie`.
            return Ok(Self { sum: f64::from(players > 1), are_shares });
        };
        let sum = first[0] + first[1];
        let differs = |scores: &&Vec<f64>| {
            let size = scores.iter().chain(first).fold(0.0, |most, score| score.abs().max(most));
            (scores[0] + scores[1] - sum).abs() > 1e-9 * size
        };
        endings().find(differs).map_or(Ok(Self { sum, are_shares }), |other| {
            let [one, other] = [first, other].map(|scores| scores.iter().join(" and "));
            let fault = format!("`solve` needs scores with a constant sum, and this game can end with {one}, or with {other}");
            let cure = "where both can gain, no one way to play is best; return `win(player)` and `tie()`, or each score less the other's, or use the method `diagnose`";
            Err(Setback::Unfit(Problem::new(fault).help(cure)))
        })
    }

    /// A seat's score, from the first player's.
    pub fn score(self, seat: usize, first: f64) -> f64 {
        if seat == 0 { first } else { self.sum - first }
    }

    /// By reward, the first player's score less that of endless play.
    fn payoffs(self, graph: &Graph) -> Vec<f64> {
        let payoff = |scores: &[f64]| scores.first().map_or(0.0, |score| score - self.sum / 2.0);
        graph.rewards.iter().map(|reward| payoff(&reward.scores)).collect()
    }
}

fn exploration<'a, R>(
    ruleset: &Ruleset<R>,
    seats: &'a [Control],
    memory: Memory,
) -> Exploration<'a> {
    let budget = ruleset.budget;
    Exploration {
        seats,
        policy: None,
        memory,
        refuses_secrets: false,
        metrics: 0,
        wants_words: false,
        budget,
    }
}

pub fn solve<R: Rulebook>(
    ruleset: &Ruleset<R>,
    wants_words: bool,
    monitor: Monitor<'_>,
) -> Result<Solution, Setback> {
    let seats = vec![Control::Solver; ruleset.rules.players()];
    let explore = |memory| {
        let refuses_secrets = memory == Memory::State;
        let exploration =
            Exploration { wants_words, refuses_secrets, ..exploration(ruleset, &seats, memory) };
        ruleset.explore(exploration, monitor).map(|graph| (graph, memory))
    };
    let (mut graph, memory) = match explore(Memory::State) {
        Err(Setback::Secret) => explore(Memory::History),
        open => open,
    }?;
    let stakes = Stakes::of(&graph, seats.len())?;
    let (words, positions) = (graph.words.take(), graph.edges.len());
    let top_score = |seat| {
        graph
            .rewards
            .iter()
            .filter_map(|reward| reward.scores.get(seat))
            .copied()
            .fold(f64::MIN, f64::max)
    };
    let policy = Policy::new(memory, [0, 1].map(top_score));
    let mut solution = Solution {
        stakes,
        value: stakes.sum / 2.0,
        exploitability: 0.0,
        policy,
        words,
        positions,
        iterations: 0,
    };
    match memory {
        Memory::State => solve_open(&graph, &mut solution, monitor)?,
        Memory::History => solve_hidden(&graph, ruleset, &mut solution, monitor)?,
    }
    Ok(solution)
}

fn solve_open(graph: &Graph, solution: &mut Solution, monitor: Monitor<'_>) -> Result<(), Setback> {
    let (stakes, payoffs) = (solution.stakes, solution.stakes.payoffs(graph));
    let open::BestPlay { values, is_best } = open::solve(graph, &payoffs, monitor)?;
    solution.value += values[START];
    for node in 0..graph.nodes.len() {
        let Some(decision) = graph.decision_at(node) else { continue };
        let edges = graph.edges_of(node);
        let is_best = &is_best[graph.nodes[node].edges.start as usize..][..edges.len()];
        let share = 1.0 / is_best.iter().filter(|&&is_best| is_best).count() as f64;
        let prospects =
            izip!(graph.options_at(node), edges, is_best).map(|(&option, edge, &is_best)| {
                let first =
                    stakes.sum / 2.0 + payoffs[edge.reward as usize] + values[edge.to as usize];
                let value = stakes.score(decision.seat.into(), first);
                Prospect { option, probability: if is_best { share } else { 0.0 }, value }
            });
        solution.policy.add(decision.situation, prospects);
    }
    Ok(())
}

fn solve_hidden<R>(
    graph: &Graph,
    ruleset: &Ruleset<R>,
    solution: &mut Solution,
    monitor: Monitor<'_>,
) -> Result<(), Setback> {
    let payoffs = solution.stakes.payoffs(graph);
    let (tolerance, effort) = match ruleset.is_rough {
        true => (
            ROUGH_EXPLOITABILITY * payoffs.iter().fold(0.0, |most, payoff| payoff.abs().max(most)),
            WORK_PER_POSITION / 4,
        ),
        false => (ruleset.max_exploitability, WORK_PER_POSITION),
    };
    let form = SequenceForm::new(graph, &payoffs)?;
    let found = regret::solve(&form, tolerance, effort * ruleset.budget.max(1 << 20), monitor)?;
    if found.exploitability() > tolerance && found.iterations > 0 {
        return Err(Setback::Unsolved(format!(
            "After {} iterations the exploitability is still {:.1e}. Set max_exploitability above that, or raise budget.",
            count(found.iterations),
            found.exploitability()
        )));
    }
    solution.value += found.value();
    (solution.exploitability, solution.iterations) = (found.exploitability(), found.iterations);
    for (player, plan, values) in izip!(&form.players, &found.plans, &found.values) {
        for Situation { sequences, node, .. } in &player.list {
            let Some(decision) = graph.decision_at(*node) else { continue };
            let (plan, values) = (&plan[sequences.clone()], &values[sequences.clone()]);
            let prospects = izip!(graph.options_at(*node), shares(plan, values), values)
                .map(|(&option, probability, &value)| Prospect { option, probability, value });
            solution.policy.add(decision.situation, prospects);
        }
    }
    Ok(())
}

/// The probabilities of one situation's options. Where the player's own plan never leads, they take the best.
fn shares(plan: &[f64], values: &[f64]) -> Vec<f64> {
    let top = values.iter().copied().fold(f64::MIN, f64::max);
    let weights = match plan.iter().sum() {
        0.0 => values.iter().map(|&value| f64::from(value == top)).collect(),
        _ => plan.to_vec(),
    };
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// The score of a `player` in `seat`, against an opponent who knows how it plays.
pub fn score_against_best_reply<R: Rulebook>(
    ruleset: &Ruleset<R>,
    solution: &Solution,
    player: Player,
    seat: usize,
    monitor: Monitor<'_>,
) -> Result<f64, Setback> {
    let mut seats = vec![Control::Solver; ruleset.rules.players()];
    seats[seat] = Control::Player(player);
    // Nobody is left to remember anything in a solitaire.
    let memory = if seats.len() == 1 { Memory::State } else { solution.policy.memory };
    let graph = ruleset.explore(exploration(ruleset, &seats, memory), monitor)?;
    let (stakes, payoffs) = (solution.stakes, solution.stakes.payoffs(&graph));
    let payoff = match memory {
        Memory::State => open::solve(&graph, &payoffs, monitor)?.values[START],
        Memory::History => {
            regret::solve(&SequenceForm::new(&graph, &payoffs)?, 0.0, 0, monitor)?.value()
        }
    };
    Ok(stakes.score(seat, stakes.sum / 2.0 + payoff))
}
