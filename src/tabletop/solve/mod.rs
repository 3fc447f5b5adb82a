//! Best play, for one player, a team, or two rivals whose scores have a constant sum.

mod advice;
mod method;
mod open;
mod regret;
mod rule;
mod sample;
mod sequences;
mod stakes;
mod team;

use itertools::izip;

pub use self::method::Solve;
pub use self::sample::{has_rivals, rehearse};
use self::sequences::{SequenceForm, Situation};
pub use self::stakes::Stakes;
use super::Rulebook;
use super::crosscheck::{Expectation, crosscheck};
use super::definition::game_metrics;
use super::graph::{Control, Exploration, Graph, START, Setback, Words};
use super::key::Layouts;
use super::lineup::{Kind, Player};
use super::policy::{Policy, Prospect};
use super::recall::{MAX_SOLVED_PLAYERS, Memory};
use super::ruleset::Ruleset;
use crate::english::count;
use crate::game::Monitor;
use crate::input::Problem;

/// For each position of the budget, the payoffs and sequences that regret minimisation may visit.
const WORK_PER_POSITION: usize = 1000;
/// The exploitability that a diagnosis allows, as a share of the largest payoff.
const ROUGH_EXPLOITABILITY: f64 = 1e-3;

pub struct Solution {
    pub stakes: Stakes,
    /// The first player's score.
    pub value: f64,
    /// The chance that the game ends, for a team or a lone player. Their score is that of such games.
    pub ends: f64,
    pub exploitability: f64,
    pub policy: Policy,
    pub words: Option<Words>,
    pub positions: usize,
    pub has_unknown_twins: bool,
    /// Of regret minimisation.
    pub iterations: usize,
}

impl Solution {
    pub fn score(&self, seat: usize) -> f64 {
        self.stakes.score(seat, self.value)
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
        layouts: Layouts::Ignored,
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
        Err(Setback::Secret) if seats.len() > MAX_SOLVED_PLAYERS => {
            Err(Setback::Unfit(team_with_secrets()))
        }
        Err(Setback::Secret) => explore(Memory::History),
        open => open,
    }?;
    let stakes = Stakes::of(&graph, seats.len())?;
    if stakes.is_shared && seats.len() > 1 && memory == Memory::History {
        return Err(Setback::Unfit(team_with_secrets()));
    }
    let (words, positions) = (graph.words.take(), graph.edges.len());
    let top_scores = (0..seats.len()).map(|seat| stakes.score_range(&graph, seat).1).collect();
    let policy = Policy::new(memory, graph.layouts, top_scores);
    let (least, most) = stakes.score_range(&graph, 0);
    let mut solution = Solution {
        stakes,
        value: stakes.sum / 2.0,
        ends: 1.0,
        exploitability: 0.0,
        policy,
        words,
        positions,
        has_unknown_twins: graph.has_unknown_twins,
        iterations: 0,
    };
    match memory {
        Memory::State => solve_open(&mut graph, &mut solution, monitor)?,
        Memory::History => solve_hidden(&graph, ruleset, &mut solution, monitor)?,
    }
    let endless = if stakes.is_shared { least } else { stakes.sum / 2.0 };
    let expected = Expectation {
        column: game_metrics(seats.len(), &[]).len() - 1 - seats.len(),
        mean: solution.value,
        error: 2.0 * solution.exploitability,
        reach: most.max(endless) - least.min(endless),
    };
    let players = vec![Player::of(Kind::Perfect); seats.len()];
    crosscheck(ruleset, &players, Some(&solution.policy), [expected], monitor)?;
    Ok(solution)
}

fn team_with_secrets() -> Problem {
    let fault = "`solve` takes a cooperative game only if nothing is hidden";
    let cure = "leave out the audiences to find the best that the team could do, or use the method `simulate`";
    Problem::new(fault).help(cure)
}

/// Best play where nothing is hidden, in the first player's scores.
struct OpenSolution {
    value: f64,
    /// As in [`Solution`].
    ends: f64,
    /// By edge, the score with best play after it, and whether best play may take it.
    scores: Vec<f64>,
    is_best: Vec<bool>,
}

impl OpenSolution {
    fn of(graph: &mut Graph, stakes: Stakes, monitor: Monitor<'_>) -> Result<Self, Setback> {
        if stakes.is_shared {
            graph.decisions.iter_mut().for_each(|decision| decision.seat = 0);
            if team::can_stall(graph) {
                return team::solve(graph, stakes, monitor);
            }
        }
        let (payoffs, endless) = (stakes.payoffs(graph), stakes.sum / 2.0);
        let open::BestPlay { values, is_best } = open::solve(graph, &payoffs, monitor)?;
        let scores = graph
            .edges
            .iter()
            .map(|edge| endless + payoffs[edge.reward as usize] + values[edge.to as usize]);
        Ok(Self { value: endless + values[START], ends: 1.0, scores: scores.collect(), is_best })
    }
}

fn solve_open(
    graph: &mut Graph,
    solution: &mut Solution,
    monitor: Monitor<'_>,
) -> Result<(), Setback> {
    let stakes = solution.stakes;
    let OpenSolution { value, ends, scores, is_best } = OpenSolution::of(graph, stakes, monitor)?;
    if ends == 0.0 {
        return Err(Setback::Unsolved(
            "No way of playing ends the game. See that `turn` can return the scores.".to_owned(),
        ));
    }
    (solution.value, solution.ends) = (value, ends);
    for node in 0..graph.nodes.len() {
        let Some(decision) = graph.decision_at(node) else { continue };
        let edges = graph.nodes[node].edges.start as usize..graph.nodes[node].edges.end as usize;
        let (scores, is_best) = (&scores[edges.clone()], &is_best[edges]);
        let share = 1.0 / is_best.iter().filter(|&&is_best| is_best).count() as f64;
        let prospects =
            izip!(graph.options_at(node), scores, is_best).map(|(&option, &first, &is_best)| {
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

/// The score of a `player` in `seat`, among others who know how it plays. It has none if it is less
/// likely to finish a game for one side than best play is.
pub fn score_against_best_reply<R: Rulebook>(
    ruleset: &Ruleset<R>,
    solution: &Solution,
    player: Player,
    seat: usize,
    monitor: Monitor<'_>,
) -> Result<Option<f64>, Setback> {
    let mut seats = vec![Control::Solver; ruleset.rules.players()];
    seats[seat] = Control::Player(player);
    // Nobody is left to remember anything in a solitaire.
    let memory = if seats.len() == 1 { Memory::State } else { solution.policy.memory };
    let mut graph = ruleset.explore(exploration(ruleset, &seats, memory), monitor)?;
    let stakes = solution.stakes;
    let first = match memory {
        Memory::State => match OpenSolution::of(&mut graph, stakes, monitor)? {
            found if found.ends < solution.ends - team::TOLERANCE => return Ok(None),
            found => found.value,
        },
        Memory::History => {
            let form = SequenceForm::new(&graph, &stakes.payoffs(&graph))?;
            stakes.sum / 2.0 + regret::solve(&form, 0.0, 0, monitor)?.value()
        }
    };
    Ok(Some(stakes.score(seat, first)))
}
