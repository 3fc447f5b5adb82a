//! What the diagnosis of a script can afford: who its skilled player is, and how many games it plays.

use std::iter::successors;
use std::sync::Arc;

use itertools::chain;

use super::lab::{in_an_experiment, play};
use super::plan::{Contender, FOR_COURSE, FOR_GAMES, Plan, Skill};
use crate::english::counted;
use crate::game::{Monitor, Stop};
use crate::random::Trial;
use crate::tabletop::agent::{Mcts, Seat};
use crate::tabletop::parameters::MAX_TURNS;
use crate::tabletop::solve::{MAX_SOLVED_PLAYERS, Memory, Solution, Solver};
use crate::tabletop::{Setback, Tabletop};

const FOR_EACH_TRYOUT: f64 = 0.01;
/// Perfect play is so cheap that a solved game needs only this share of the effort.
const WHEN_SOLVED: f64 = 0.3;
const MAX_TRYOUT_GAMES: u64 = 200;

pub const MAX_GAMES: u64 = 10_000;
const MIN_GAMES: u64 = 20;
/// Effort goes to more games until there are this many, and then to deeper thought.
const ENOUGH_GAMES: f64 = 1000.0;
const MIN_PLAYOUTS: u32 = 16;
const MAX_PLAYOUTS: u32 = 2048;
/// In a solved game, a search is only a rung of the ladder below perfect play.
const MAX_PLAYOUTS_WHEN_SOLVED: u32 = 64;

/// Each search on the ladder has this many times fewer playouts than the one above.
const RUNG_FACTOR: u32 = 4;
const MAX_SEARCH_RUNGS: usize = 3;
const MIN_RUNG_PLAYOUTS: u32 = 4;

/// The reviewer has this many times the skilled player's playouts, within these limits.
const REVIEW_FACTOR: u32 = 16;
const MIN_REVIEW_PLAYOUTS: u32 = 512;
const MAX_REVIEW_PLAYOUTS: u32 = 4096;

/// A plan, and what it rests on.
pub struct Tryout {
    pub plan: Plan,
    /// The number of skilled games that the effort pays for.
    pub games: u64,
    /// Kept alive for the other cells that share it.
    _solution: Option<Arc<Solution>>,
}

impl Tryout {
    /// `effort` is in steps.
    pub fn run(solver: &Solver, effort: u64, monitor: Monitor<'_>) -> Result<Self, Stop> {
        let solved = solution(solver, monitor)?;
        let effort = effort as f64 * if solved.is_ok() { WHEN_SOLVED } else { 1.0 };
        let cost = |seat: &Seat| mean_steps(&solver.game, seat, FOR_EACH_TRYOUT * effort, monitor);
        let affordable = FOR_GAMES * effort / ENOUGH_GAMES;
        let most = if solved.is_ok() { MAX_PLAYOUTS_WHEN_SOLVED } else { MAX_PLAYOUTS };
        let (mut playouts, mut search_cost) = (MIN_PLAYOUTS, cost(&mcts(MIN_PLAYOUTS))?);
        // Sampling what is hidden costs much the same at any depth, so each new depth is measured.
        while playouts < most && 2.0 * search_cost <= affordable {
            let factor = 1 << ((affordable / search_cost) as u64).ilog2().min(3);
            playouts = most.min(playouts * factor);
            search_cost = cost(&mcts(playouts))?;
        }
        let (skilled, cost, (skill, method)) = match &solved {
            Ok(solution) => (solution.seat(), cost(&solution.seat())?, by_solution(solution)),
            Err(why) => (mcts(playouts), search_cost, by_search(playouts, why)),
        };
        let games = ((FOR_GAMES * effort / cost) as u64).clamp(MIN_GAMES, MAX_GAMES);
        // Two significant digits read better, and keep the count steady under small changes.
        let games = games - games % 10u64.pow(games.ilog10() - 1);
        let perfect = solved.is_ok().then(|| Contender::perfect(skilled.clone()));
        let ladder = chain(perfect, searches(playouts)).collect();
        let (course_effort, turn_limit) = (FOR_COURSE * effort, MAX_TURNS.name());
        let plan = Plan {
            skilled,
            skill,
            ladder,
            effort,
            course_effort,
            method,
            turn_limit,
            plays_trials: true,
        };
        Ok(Self { plan, games, _solution: solved.ok() })
    }
}

fn mcts(playouts: u32) -> Seat {
    Seat::of(Mcts { playouts, rollout: None })
}

fn searches(most: u32) -> impl Iterator<Item = Contender> {
    let rungs = successors(Some(most), |playouts| Some(playouts / RUNG_FACTOR));
    rungs.take(MAX_SEARCH_RUNGS).filter(|&playouts| playouts >= MIN_RUNG_PLAYOUTS).map(|playouts| {
        let name = format!("mcts with {}", counted(playouts.into(), "playout"));
        Contender { name, strength: playouts, seat: mcts(playouts) }
    })
}

/// The solution, or why there is none.
fn solution(
    solver: &Solver,
    monitor: Monitor<'_>,
) -> Result<Result<Arc<Solution>, &'static str>, Stop> {
    if solver.game.players() > MAX_SOLVED_PLAYERS {
        return Ok(Err("it has more than two players"));
    }
    Ok(match solver.solution(monitor) {
        Ok(solution) => Ok(solution),
        Err(Setback::Unfit(_)) => Err("its scores have no constant sum"),
        Err(setback) => setback.answer(&solver.game).map(|_| Err("it is too large"))?,
    })
}

fn by_solution(solution: &Solution) -> (Skill, String) {
    let (skill, play) = match (solution.policy.memory, solution.iterations) {
        (Memory::History, 1..) => {
            (Skill::Equilibrium, "an equilibrium, which mixes its choices where it must")
        }
        _ => (Skill::Perfect, "perfect play"),
    };
    (skill, format!("The game is solved, so skilled play is {play}."))
}

fn by_search(playouts: u32, why: &str) -> (Skill, String) {
    let reviewer = mcts((REVIEW_FACTOR * playouts).clamp(MIN_REVIEW_PLAYOUTS, MAX_REVIEW_PLAYOUTS));
    let playouts_a_move = counted(playouts.into(), "playout");
    let method = format!(
        "The game is sampled and not solved, because {why}: the skilled player is mcts, with {playouts_a_move} a move."
    );
    (Skill::Fallible { reviewer, playouts: Some(playouts) }, method)
}

/// The mean steps of a game with this player in every seat, over as many games as `effort` pays for.
pub fn mean_steps(
    game: &Tabletop,
    seat: &Seat,
    effort: f64,
    monitor: Monitor<'_>,
) -> Result<f64, Stop> {
    let seats = vec![seat.clone(); game.players()];
    let (mut games, mut steps) = (0, 0);
    while games < MAX_TRYOUT_GAMES && (steps as f64) < effort {
        let played = play(game, &seats, Trial { seed: u64::MAX, number: games }, monitor, &mut ());
        steps += played.map_err(|halt| in_an_experiment(game, halt))?.steps;
        games += 1;
    }
    Ok(steps as f64 / games as f64)
}
