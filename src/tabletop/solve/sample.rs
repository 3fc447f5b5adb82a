//! What a few random games show of whether a game can be solved, before any graph is built.

use itertools::Itertools;

use super::stakes::{Stakes, team_with_secrets};
use crate::game::{Monitor, Stop};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::agent::{Random, Seat};
use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::game::Tabletop;
use crate::tabletop::referee::{Referee, Witness};

const GAMES: u64 = 50;
const MAX_TURNS: u32 = 2000;

struct RandomGames {
    players: usize,
    /// The scores of the games that ended.
    endings: Vec<Vec<f64>>,
    has_secrets: bool,
}

impl RandomGames {
    fn play(game: &Tabletop) -> Result<Self, Problem> {
        let seats = vec![Seat::of(Random); game.players()];
        let mut sample = Self { players: seats.len(), endings: Vec::new(), has_secrets: false };
        let mut referee = Referee::new(game, &seats, Monitor::NONE)?;
        referee.max_turns = MAX_TURNS;
        for number in 0..GAMES {
            // A fault is left for the solver to report.
            let Ok(record) = referee.play(Trial { seed: 0, number }, &mut sample) else { break };
            if !record.scores.is_empty() {
                sample.endings.push(record.scores.clone());
            }
        }
        Ok(sample)
    }
}

impl Witness for RandomGames {
    fn event(&mut self, event: &Event<'_>, _outcome: usize) -> Result<(), Halt> {
        self.has_secrets |= event.is_secret() && !event.audience.has_all(self.players);
        Ok(())
    }
}

/// Whether some random game ends with unequal scores.
pub fn has_rivals(game: &Tabletop) -> Result<bool, Problem> {
    Ok(RandomGames::play(game)?.endings.iter().any(|scores| !scores.iter().all_equal()))
}

/// Refuses a game that the solver is sure to refuse.
pub fn rehearse(game: &Tabletop) -> Result<(), Stop> {
    let RandomGames { players, endings, has_secrets } = RandomGames::play(game)?;
    let refusal = match Stakes::of_endings(|| endings.iter().map(Vec::as_slice), players) {
        Ok(stakes) if stakes.is_shared && players > 1 && has_secrets => team_with_secrets(),
        Ok(_) => return Ok(()),
        Err(problem) => problem,
    };
    Err(game.rulebook.blame(refusal).into())
}
