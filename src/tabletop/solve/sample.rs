//! What a few random games show of whether a game can be solved, before any graph is built.

use itertools::Itertools;

use super::{Stakes, team_with_secrets};
use crate::game::{Monitor, Stop};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::lineup::Player;
use crate::tabletop::referee::{Referee, Witness};
use crate::tabletop::ruleset::Ruleset;
use crate::tabletop::{Event, Halt, Rulebook};

const GAMES: u64 = 50;
const MAX_TURNS: u32 = 2000;

struct Sample {
    players: usize,
    /// The scores of the games that ended.
    endings: Vec<Vec<f64>>,
    has_secrets: bool,
}

impl Sample {
    fn play<R: Rulebook>(ruleset: &Ruleset<R>) -> Result<Self, Problem> {
        let players = vec![Player::RANDOM; ruleset.rules.players()];
        let mut engine = ruleset.engine(&players)?;
        let sample = Self { players: players.len(), endings: Vec::new(), has_secrets: false };
        let mut referee =
            Referee::new(None, ruleset.metrics.len(), MAX_TURNS, Monitor::NONE, sample);
        for number in 0..GAMES {
            // A fault is for the solver to meet.
            if referee.play(&mut engine, &players, Trial { seed: 0, number }).is_err() {
                break;
            }
            if !referee.record.scores.is_empty() {
                referee.witness.endings.push(referee.record.scores.clone());
            }
        }
        Ok(referee.witness)
    }
}

impl Witness for Sample {
    fn event(&mut self, event: &Event<'_>, _outcome: usize) -> Result<(), Halt> {
        self.has_secrets |= event.is_secret() && !event.audience.has_all(self.players);
        Ok(())
    }
}

/// Whether some random game ends with unequal scores.
pub fn has_rivals<R: Rulebook>(ruleset: &Ruleset<R>) -> Result<bool, Problem> {
    Ok(Sample::play(ruleset)?.endings.iter().any(|scores| !scores.iter().all_equal()))
}

/// Refuses a game that the solver is sure to refuse.
pub fn rehearse<R: Rulebook>(ruleset: &Ruleset<R>) -> Result<(), Stop> {
    let Sample { players, endings, has_secrets } = Sample::play(ruleset)?;
    let refusal = match Stakes::of_endings(|| endings.iter().map(Vec::as_slice), players) {
        Ok(stakes) if stakes.is_shared && players > 1 && has_secrets => team_with_secrets(),
        Ok(_) => return Ok(()),
        Err(problem) => problem,
    };
    Err(refusal.at(&ruleset.rules.place()).into())
}
