//! A first look at the rules: what a step of theirs costs, and whether the effort can solve them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Company, STEPS_A_PLAYOUT};
use crate::diagnosis::shares::FOR_SOLVING;
use crate::game::{Monitor, Stop};
use crate::tabletop::Setback;
use crate::tabletop::learning::Survey;
use crate::tabletop::method::rehearsal;
use crate::tabletop::solve::{MAX_SOLVED_PLAYERS, Solution};

/// In a game with no secrets and little luck, each player opens with one random move for so many of its
/// own, up to a limit. Players who have no luck of their own would otherwise repeat one game.
const MOVES_AN_OPENING_MOVE: f64 = 4.0;
const MAX_OPENING: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Prospect {
    /// The whole effort, in the rules' own steps.
    pub effort: f64,
    /// The events in a game of random play.
    pub events: f64,
    /// The random moves with which a player opens.
    pub opening: u32,
    /// The positions that the effort can solve.
    positions: usize,
    /// Why the game is not solved, as a clause.
    pub unsolved: Option<String>,
}

impl Prospect {
    /// Also gives the solution, if there is one.
    pub fn of(
        company: &Company,
        monitor: Monitor<'_>,
    ) -> Result<(Self, Option<Arc<Solution>>), Stop> {
        let game = company.game();
        rehearsal::of_random_play(game, 0)?;
        let Survey { costs, length: (events, turns), is_repetitive, .. } =
            Survey::of(game, monitor)?;
        let whole = company.effort.playouts as f64 * STEPS_A_PLAYOUT;
        // Each position plays its turn again, from a snapshot.
        let a_position = costs.snapshot as f64 + costs.event as f64 * events / turns.max(1.0);
        let moves = if is_repetitive { events / game.players() as f64 } else { 0.0 };
        let mut prospect = Self {
            effort: whole / costs.event as f64,
            events,
            opening: MAX_OPENING.min((moves / MOVES_AN_OPENING_MOVE) as u32),
            positions: (FOR_SOLVING * whole / a_position) as usize,
            unsolved: None,
        };
        let solved = prospect.solution(company, monitor)?;
        prospect.unsolved = solved.as_ref().err().map(|&why| why.to_owned());
        Ok((prospect, solved.ok()))
    }

    /// The solution, or why there is none.
    pub fn solution(
        &self,
        company: &Company,
        monitor: Monitor<'_>,
    ) -> Result<Result<Arc<Solution>, &'static str>, Stop> {
        if company.is_all_named() {
            return Ok(Err("its players are named"));
        }
        if company.game().players() > MAX_SOLVED_PLAYERS {
            return Ok(Err("it has more than two players"));
        }
        Ok(match company.fixture.solver.within(self.positions).solution(monitor) {
            Ok(solution) => Ok(solution),
            Err(Setback::Unfit(_)) => Err("it has no one best way to play"),
            Err(setback) => setback.answer(company.game()).map(|_| Err("it is too large"))?,
        })
    }
}
