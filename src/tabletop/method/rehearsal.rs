//! Quick games that find a script's faults before a run does.

use std::slice::from_ref;

use super::lineup::Lineup;
use crate::game::{Monitor, Stop};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::agent::{Random, Seat, Strategy};
use crate::tabletop::audit::audit;
use crate::tabletop::engine::Halt;
use crate::tabletop::game::{Seated, Tabletop};
use crate::tabletop::referee::Referee;
use crate::tabletop::{solve, transcript};

/// A rehearsal ends after this many games, or once they have had this many turns in all.
#[derive(Clone, Copy)]
struct Length {
    games: u64,
    turns: u32,
}

const RULES: Length = Length { games: 1000, turns: 20_000 };
const EACH_STRATEGY: Length = Length { games: 200, turns: 4000 };

/// Thinking players would be slow, so random ones stand in for them.
pub fn of_lineup(game: &Tabletop, lineup: &Lineup, seed: u64) -> Result<(), Stop> {
    let seated = Seated { game, seats: lineup.stand_ins() };
    audit(game, &seated.seats, seed)?;
    match first_fault(game, &seated.seats, seed, RULES)? {
        Some((_, problem)) if lineup.has_thinker() => {
            let cause = "this was in a game with random players in place of the thinking ones";
            return Err(game.rulebook.blame(problem.help(cause)).into());
        }
        Some((trial, problem)) => {
            return Err(transcript::locate(from_ref(&seated), problem.into(), trial));
        }
        None => {}
    }
    if lineup.has_perfect() { solve::rehearse(game) } else { Ok(()) }
}

pub fn of_random_play(game: &Tabletop, seed: u64) -> Result<(), Stop> {
    of_lineup(game, &Lineup::all_random(game.players()), seed)
}

/// Refuses a strategy that fails in every seat among random players. One that fails in only some
/// seats may be meant for one role.
pub fn of_strategies(game: &Tabletop, seed: u64) -> Result<(), Stop> {
    let Some(rulebook) = game.rulebook.with_all_strategies() else { return Ok(()) };
    let game = game.with_rulebook(rulebook);
    for (number, name) in game.rulebook.strategies().into_iter().enumerate() {
        let fault_in = |seat: usize| {
            let mut seats = vec![Seat::of(Random); game.players()];
            seats[seat] = Seat::of(Strategy(number));
            first_fault(&game, &seats, seed, EACH_STRATEGY).transpose()
        };
        let faults = (0..game.players()).map(fault_in).collect::<Option<Result<Vec<_>, _>>>();
        if let Some((_, problem)) = faults.transpose()?.into_iter().flatten().next() {
            let cause =
                format!("this was in a game in which player 1 followed the strategy `{name}`");
            return Err(game.rulebook.blame(problem.help(cause)).into());
        }
    }
    Ok(())
}

/// The first of a seed's trials that fails, with its fault.
fn first_fault(
    game: &Tabletop,
    seats: &[Seat],
    seed: u64,
    length: Length,
) -> Result<Option<(Trial, Problem)>, Problem> {
    let (mut referee, mut turns) = (Referee::new(game, seats, Monitor::NONE)?, 0);
    referee.max_turns = game.max_turns.min(length.turns);
    for trial in (0..length.games).map(|number| Trial { seed, number }) {
        if let Err(Halt::Failed(problem)) = referee.play(trial, &mut ()) {
            return Ok(Some((trial, problem)));
        }
        turns += referee.record.turns;
        if turns >= length.turns {
            break;
        }
    }
    Ok(None)
}
