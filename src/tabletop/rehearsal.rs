//! Quick games that find a script's faults before a run does.

use super::lineup::{Kind, Player};
use super::referee::Referee;
use super::ruleset::Ruleset;
use super::{Halt, Rulebook};
use crate::game::{Monitor, Stop};
use crate::input::Problem;
use crate::random::Trial;

/// A rehearsal ends after this many games, or once they have had this many turns.
#[derive(Clone, Copy)]
pub struct Length {
    games: u64,
    turns: u32,
}

pub const RULES: Length = Length { games: 1000, turns: 20_000 };
const EACH_STRATEGY: Length = Length { games: 200, turns: 4000 };

/// The first of a seed's trials that fails, with its fault. Thinking players move at random.
pub fn first_fault<R: Rulebook>(
    ruleset: &Ruleset<R>,
    players: &[Player],
    seed: u64,
    length: Length,
) -> Result<Option<(Trial, Problem)>, Problem> {
    let (mut engine, mut turns) = (ruleset.engine(players)?, 0);
    let max_turns = ruleset.max_turns.min(length.turns);
    let mut referee = Referee::new(None, ruleset.metrics.len(), max_turns, Monitor::NONE, ());
    for trial in (0..length.games).map(|number| Trial { seed, number }) {
        if let Err(Halt::Failed(problem)) = referee.play(&mut engine, players, trial) {
            return Ok(Some((trial, problem)));
        }
        turns += referee.record.turns;
        if turns >= length.turns {
            break;
        }
    }
    Ok(None)
}

/// Refuses a strategy that fails in every seat among random players. One that fails in only some may
/// be meant for one role.
pub fn rehearse_strategies<R: Rulebook>(ruleset: &Ruleset<R>, seed: u64) -> Result<(), Stop> {
    let ruleset = ruleset.with_rules(ruleset.rules.with_all_strategies());
    let seats = ruleset.rules.players();
    for (number, name) in ruleset.rules.strategies().into_iter().enumerate() {
        let fault_in = |seat: usize| {
            let mut players = vec![Player::RANDOM; seats];
            players[seat] = Player::of(Kind::Strategy(number));
            first_fault(&ruleset, &players, seed, EACH_STRATEGY).transpose()
        };
        let faults = (0..seats).map(fault_in).collect::<Option<Result<Vec<_>, _>>>();
        if let Some((_, problem)) = faults.transpose()?.into_iter().flatten().next() {
            let cause =
                format!("this was in a game in which player 1 followed the strategy `{name}`");
            return Err(problem.help(cause).at(&ruleset.rules.place()).into());
        }
    }
    Ok(())
}
