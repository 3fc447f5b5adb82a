//! Solves a game on its graph: by minimax where nothing is hidden, and else by regret minimisation.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use itertools::{Itertools, izip};

use super::minimax::{Endless, OpenSolution};
use super::sequences::{SequenceForm, Situation};
use super::stakes::{Stakes, team_with_secrets};
use super::{minimax, regret, team};
use crate::english::count;
use crate::game::{Method, Monitor, Settings, Stop};
use crate::input::Problem;
use crate::tabletop::agent::{Perfect, Seat};
use crate::tabletop::crosscheck::{Expectation, crosscheck};
use crate::tabletop::engine::Rulebook;
use crate::tabletop::game::Tabletop;
use crate::tabletop::graph::{Control, Exploration, Graph, START, Setback, Words, explore};
use crate::tabletop::key::Layouts;
use crate::tabletop::metrics::first_score_column;
use crate::tabletop::parameters::{BUDGET, MAX_EXPLOITABILITY};
use crate::tabletop::policy::{Policy, Prospect};
use crate::tabletop::recall::{MAX_SOLVED_PLAYERS, Memory};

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
    pub policy: Arc<Policy>,
    pub words: Option<Words>,
    pub positions: usize,
    pub has_unknown_twins: bool,
    /// The iterations of regret minimisation, if any.
    pub iterations: usize,
}

impl Solution {
    /// A seat for a player who follows the solution.
    pub fn seat(&self) -> Seat {
        Seat::of(Perfect(Arc::clone(&self.policy)))
    }

    pub fn score(&self, seat: usize) -> f64 {
        self.stakes.score(seat, self.value)
    }
}

/// A game with the limits within which to solve it.
#[derive(Clone)]
pub struct Solver {
    pub game: Tabletop,
    /// The most positions in a graph.
    pub budget: usize,
    max_exploitability: f64,
    /// Whether an equilibrium need only be close relative to the size of the scores.
    is_rough: bool,
    /// Shared by the cells with the same rules and limits, for as long as one of them keeps it.
    solution: Arc<Mutex<Weak<Solution>>>,
}

impl Solver {
    /// `identity` is the same for two cells only if their rules are.
    pub fn read(
        game: Tabletop,
        identity: &str,
        method: Method,
        settings: &Settings<'_>,
    ) -> Result<Self, Problem> {
        let (budget, max_exploitability) =
            (settings.get(&BUDGET), settings.get(&MAX_EXPLOITABILITY));
        let is_rough = method == Method::Diagnose && !settings.is_written(&MAX_EXPLOITABILITY);
        let key = format!("{:?}", (identity, budget, max_exploitability, is_rough));
        let solution = settings.once(&key, || Ok(Mutex::default()))?;
        Ok(Self { game, budget, max_exploitability, is_rough, solution })
    }

    /// Other rules, within the same limits.
    pub fn with_rulebook(&self, rulebook: Arc<dyn Rulebook>) -> Self {
        Self { game: self.game.with_rulebook(rulebook), solution: Arc::default(), ..*self }
    }

    /// The same, with room for at most so many `positions`.
    pub fn within(&self, positions: usize) -> Self {
        Self {
            budget: self.budget.min(positions),
            ..self.with_rulebook(Arc::clone(&self.game.rulebook))
        }
    }

    /// Solves the game, unless another cell has.
    pub fn solution(&self, monitor: Monitor<'_>) -> Result<Arc<Solution>, Setback> {
        let mut shared = self.solution.lock().unwrap_or_else(PoisonError::into_inner);
        let solution =
            shared.upgrade().map_or_else(|| self.solve(false, monitor).map(Arc::new), Ok)?;
        *shared = Arc::downgrade(&solution);
        Ok(solution)
    }

    /// The solution for a `perfect` player, for whom an unsolved game is an error.
    pub fn solution_to_play(&self, monitor: Monitor<'_>) -> Result<Arc<Solution>, Stop> {
        self.solution(monitor).map_err(|setback| match setback.answer(&self.game) {
            Ok(unsolved) => {
                let problem =
                    Problem::new("`perfect` needs the game's solution, and there is none");
                problem.help(unsolved.notes.concat()).help("`mcts` plays any game").into()
            }
            Err(stop) => stop,
        })
    }

    /// The solution with the text of its situations, if there are not too many.
    pub fn solution_in_words(&self, monitor: Monitor<'_>) -> Result<Solution, Setback> {
        self.solve(true, monitor)
    }

    /// The score of a `player` in `seat`, among others who know how it plays. `None` if it
    /// makes a lone player's or a team's game less likely to end than best play does.
    pub fn score_against_best_reply(
        &self,
        solution: &Solution,
        player: Seat,
        seat: usize,
        monitor: Monitor<'_>,
    ) -> Result<Option<f64>, Setback> {
        let mut seats = vec![Control::Solver; self.game.players()];
        seats[seat] = Control::Seat(player);
        // Nobody is left to remember anything in a solitaire.
        let memory = if seats.len() == 1 { Memory::State } else { solution.policy.memory };
        let mut graph = explore(&self.game, self.exploration(&seats, memory), monitor)?;
        let stakes = solution.stakes;
        let first = match memory {
            Memory::State => match open_solution(&mut graph, stakes, monitor)? {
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

    fn exploration<'a>(&self, controls: &'a [Control], memory: Memory) -> Exploration<'a> {
        Exploration {
            controls,
            policy: None,
            memory,
            layouts: Layouts::Ignored,
            refuses_secrets: false,
            metrics: 0,
            wants_words: false,
            budget: self.budget,
        }
    }

    fn solve(&self, wants_words: bool, monitor: Monitor<'_>) -> Result<Solution, Setback> {
        let seats = vec![Control::Solver; self.game.players()];
        let build = |memory| {
            let refuses_secrets = memory == Memory::State;
            let exploration =
                Exploration { wants_words, refuses_secrets, ..self.exploration(&seats, memory) };
            explore(&self.game, exploration, monitor).map(|graph| (graph, memory))
        };
        let (mut graph, memory) = match build(Memory::State) {
            Err(Setback::Secret) if seats.len() > MAX_SOLVED_PLAYERS => {
                Err(Setback::Unfit(team_with_secrets()))
            }
            Err(Setback::Secret) => build(Memory::History),
            open => open,
        }?;
        let stakes = Stakes::of(&graph, seats.len())?;
        if stakes.is_shared && seats.len() > 1 && memory == Memory::History {
            return Err(Setback::Unfit(team_with_secrets()));
        }
        let (words, positions) = (graph.words.take(), graph.edges.len());
        let has_top = !graph.has_earnings();
        let top_score = |seat| if has_top { stakes.score_range(&graph, seat).1 } else { f64::MAX };
        let top_scores = (0..seats.len()).map(top_score).collect();
        let mut policy = Policy::new(memory, graph.layouts, top_scores);
        let (least, most) = stakes.score_range(&graph, 0);
        let worth = match memory {
            Memory::State => solve_open(&mut graph, stakes, &mut policy, monitor)?,
            Memory::History => self.solve_hidden(&graph, stakes, &mut policy, monitor)?,
        };
        let Worth { value, ends, exploitability, iterations, spread } = worth;
        let (policy, has_unknown_twins) = (Arc::new(policy), graph.has_unknown_twins);
        let solution = Solution {
            stakes,
            value,
            ends,
            exploitability,
            policy,
            words,
            positions,
            has_unknown_twins,
            iterations,
        };
        let endless = if stakes.is_shared { least } else { stakes.sum / 2.0 };
        let expected = Expectation {
            column: first_score_column(seats.len()),
            mean: solution.value,
            error: 2.0 * solution.exploitability,
            reach: (most.max(endless) - least.min(endless)).max(spread),
        };
        let players = vec![solution.seat(); seats.len()];
        crosscheck(&self.game, &players, [expected], monitor)?;
        Ok(solution)
    }

    fn solve_hidden(
        &self,
        graph: &Graph,
        stakes: Stakes,
        policy: &mut Policy,
        monitor: Monitor<'_>,
    ) -> Result<Worth, Setback> {
        let payoffs = stakes.payoffs(graph);
        let (tolerance, effort) = match self.is_rough {
            true => (
                ROUGH_EXPLOITABILITY
                    * payoffs.iter().fold(0.0, |most, payoff| payoff.abs().max(most)),
                WORK_PER_POSITION / 4,
            ),
            false => (self.max_exploitability, WORK_PER_POSITION),
        };
        let form = SequenceForm::new(graph, &payoffs)?;
        let found = regret::solve(&form, tolerance, effort * self.budget.max(1 << 20), monitor)?;
        if found.exploitability() > tolerance && found.iterations > 0 {
            return Err(Setback::Unsolved(format!(
                "After {} iterations the exploitability is still {:.1e}. Set max_exploitability above that, or raise budget.",
                count(found.iterations),
                found.exploitability()
            )));
        }
        for (player, plan, values) in izip!(&form.players, &found.plans, &found.values) {
            for Situation { sequences, node, .. } in &player.list {
                let Some(decision) = graph.decision_at(*node) else { continue };
                let (plan, values) = (&plan[sequences.clone()], &values[sequences.clone()]);
                let prospects = izip!(graph.options_at(*node), shares(plan, values), values)
                    .map(|(&option, probability, &value)| Prospect { option, probability, value });
                policy.add(decision.situation, prospects);
            }
        }
        let (exploitability, iterations) = (found.exploitability(), found.iterations);
        let value = stakes.sum / 2.0 + found.value();
        Ok(Worth { value, ends: 1.0, exploitability, iterations, spread: 0.0 })
    }
}

/// What solving found, beside the policy. All fields but the last are those of [`Solution`].
struct Worth {
    value: f64,
    ends: f64,
    exploitability: f64,
    iterations: usize,
    /// How far apart the positions' scores are, where that is known.
    spread: f64,
}

fn open_solution(
    graph: &mut Graph,
    stakes: Stakes,
    monitor: Monitor<'_>,
) -> Result<OpenSolution, Setback> {
    if stakes.is_shared {
        graph.decisions.iter_mut().for_each(|decision| decision.seat = 0);
        if team::can_stall(graph) {
            return team::solve(graph, stakes, monitor);
        }
    }
    let (payoffs, endless) = (stakes.payoffs(graph), stakes.sum / 2.0);
    let minimax::BestPlay { values, is_best } =
        minimax::solve(graph, &payoffs, Endless::Neutral, monitor)?;
    let scores = graph
        .edges
        .iter()
        .map(|edge| endless + payoffs[edge.reward as usize] + values[edge.to as usize]);
    Ok(OpenSolution {
        value: endless + values[START],
        ends: 1.0,
        scores: scores.collect(),
        is_best,
    })
}

fn solve_open(
    graph: &mut Graph,
    stakes: Stakes,
    policy: &mut Policy,
    monitor: Monitor<'_>,
) -> Result<Worth, Setback> {
    let OpenSolution { value, ends, scores, is_best } = open_solution(graph, stakes, monitor)?;
    if ends == 0.0 {
        return Err(Setback::Unsolved(
            "No way of playing ends the game. See that `turn` can return the scores.".to_owned(),
        ));
    }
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
        policy.add(decision.situation, prospects);
    }
    let (least, most) = scores.into_iter().minmax().into_option().unwrap_or_default();
    Ok(Worth { value, ends, exploitability: 0.0, iterations: 0, spread: most - least })
}

/// The probabilities of one situation's options. In a situation that the player's own plan never reaches,
/// the best options share the probability.
fn shares(plan: &[f64], values: &[f64]) -> Vec<f64> {
    let top = values.iter().copied().fold(f64::MIN, f64::max);
    let weights = match plan.iter().sum() {
        0.0 => values.iter().map(|&value| f64::from(value == top)).collect(),
        _ => plan.to_vec(),
    };
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}
