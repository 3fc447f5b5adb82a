//! What a diagnosis can afford: who its skilled player is, and how many games it plays.

use std::sync::Arc;

use super::lab::play;
use crate::english::counted;
use crate::game::{Monitor, Stop};
use crate::random::Trial;
use crate::tabletop::Halt;
use crate::tabletop::Rulebook;
use crate::tabletop::graph::Setback;
use crate::tabletop::lineup::{Kind, Player};
use crate::tabletop::recall::{MAX_SOLVED_PLAYERS, Memory};
use crate::tabletop::ruleset::{Ruleset, answer_to};
use crate::tabletop::solve::Solution;

/// The shares of the effort. Remedies have theirs on top, where there is a fault.
pub const FOR_GAMES: f64 = 0.4;
pub const FOR_OPTIONS: f64 = 0.3;
pub const FOR_SKILL: f64 = 0.2;
pub const FOR_COURSE: f64 = 0.06;
pub const FOR_REMEDIES: f64 = 0.1;
const FOR_EACH_TRYOUT: f64 = 0.01;
/// Perfect play is so cheap that a solved game needs only this share.
const WHEN_SOLVED: f64 = 0.3;

pub const MAX_GAMES: u64 = 10_000;
const MIN_GAMES: u64 = 20;
/// Effort goes to more games until there are this many, and then to deeper thought.
const ENOUGH_GAMES: f64 = 1000.0;
const MIN_PLAYOUTS: u32 = 16;
/// Where the game is sampled, and where a search is only a rung below perfect play.
const MAX_PLAYOUTS: [u32; 2] = [2048, 64];
const MAX_TRYOUT_GAMES: u64 = 200;

pub struct Plan {
    pub skilled: Kind,
    pub solution: Option<Arc<Solution>>,
    /// Of the strongest search that is tried.
    pub playouts: u32,
    pub games: u64,
    /// In steps.
    pub effort: f64,
    /// Who plays and why, in a sentence.
    pub method: String,
}

impl Plan {
    pub fn make<R: Rulebook>(
        ruleset: &Ruleset<R>,
        effort: u64,
        monitor: Monitor<'_>,
    ) -> Result<Self, Stop> {
        let solved = solution(ruleset, monitor)?;
        let effort = effort as f64 * if solved.is_ok() { WHEN_SOLVED } else { 1.0 };
        let cost =
            |kind| tryout(ruleset, solved.as_deref().ok(), kind, FOR_EACH_TRYOUT * effort, monitor);
        let affordable = FOR_GAMES * effort / ENOUGH_GAMES;
        let (mut playouts, most) = (MIN_PLAYOUTS, MAX_PLAYOUTS[usize::from(solved.is_ok())]);
        let mut search_cost = cost(Kind::Search { playouts })?;
        // Guessing what is hidden costs much the same at any depth, so the cost is measured again.
        while playouts < most && 2.0 * search_cost <= affordable {
            let factor = 1 << ((affordable / search_cost) as u64).ilog2().min(3);
            playouts = most.min(playouts * factor);
            search_cost = cost(Kind::Search { playouts })?;
        }
        let (skilled, cost, method) = match &solved {
            Ok(solution) => (Kind::Perfect, cost(Kind::Perfect)?, how_solved(solution)),
            Err(why) => {
                let playouts_a_move = counted(playouts.into(), "playout");
                let method = format!(
                    "The game is sampled and not solved, because {why}: the skilled player is mcts, with {playouts_a_move} a move."
                );
                (Kind::Search { playouts }, search_cost, method)
            }
        };
        let games = ((FOR_GAMES * effort / cost) as u64).clamp(MIN_GAMES, MAX_GAMES);
        // Two digits read better, and keep the count steady.
        let games = games - games % 10u64.pow(games.ilog10() - 1);
        Ok(Self { skilled, solution: solved.ok(), playouts, games, effort, method })
    }
}

/// The solution, or why there is none.
fn solution<R: Rulebook>(
    ruleset: &Ruleset<R>,
    monitor: Monitor<'_>,
) -> Result<Result<Arc<Solution>, &'static str>, Stop> {
    if ruleset.rules.players() > MAX_SOLVED_PLAYERS {
        return Ok(Err("it has more than two players"));
    }
    Ok(match ruleset.solution(monitor) {
        Ok(solution) => Ok(solution),
        Err(Setback::Unfit(_)) => Err("its scores have no constant sum"),
        Err(setback) => {
            answer_to(setback, &ruleset.rules.place()).map(|_| Err("it is too large"))?
        }
    })
}

fn how_solved(solution: &Solution) -> String {
    let play = match (solution.policy.memory, solution.iterations) {
        (Memory::History, 1..) => "an equilibrium, which mixes its choices where it must",
        _ => "perfect play",
    };
    format!("The game is solved, so skilled play is {play}.")
}

/// The mean steps of a game among players of one kind, from as many as `effort` pays for.
fn tryout<R: Rulebook>(
    ruleset: &Ruleset<R>,
    solution: Option<&Solution>,
    kind: Kind,
    effort: f64,
    monitor: Monitor<'_>,
) -> Result<f64, Stop> {
    let players = vec![Player::of(kind); ruleset.rules.players()];
    let (mut games, mut steps) = (0, 0);
    while games < MAX_TRYOUT_GAMES && (steps as f64) < effort {
        let played =
            play(ruleset, solution, &players, Trial { seed: u64::MAX, number: games }, monitor, ());
        (games, steps) =
            (games + 1, steps + played.map_err(|halt| in_an_experiment(ruleset, halt))?.steps);
    }
    Ok(steps as f64 / games as f64)
}

/// For a game that is none of the cell's trials, and so has no replay.
pub fn in_an_experiment<R: Rulebook>(ruleset: &Ruleset<R>, halt: Halt) -> Stop {
    match halt {
        Halt::Failed(problem) => {
            let cure = "this was in a game that the diagnosis tried; to replay one like it, simulate with `everyone = \"mcts\"`";
            problem.help(cure).at(&ruleset.rules.place()).into()
        }
        Halt::Enough | Halt::Cancelled => Stop::Cancelled,
    }
}
