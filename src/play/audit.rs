//! Plays a game twice, to see that it depends on nothing but its state and its events.
//!
//! The second time is on another engine, and from a copy of the state at every turn. Rules that
//! fail here would give other numbers on another thread, and would mislead a searching player.

use super::lineup::Player;
use super::referee::{Referee, Witness};
use super::{Engine, Event, Halt, Key};
use crate::game::Monitor;
use crate::input::Problem;
use crate::random::Trial;

/// Enough to meet most of the rules, and soon over if the game never ends.
const MAX_TURNS: u32 = 500;

/// Whether the game could be played at all.
pub fn audit<E: Engine>(
    [one, other]: [&mut E; 2],
    players: &[Player],
    metrics: usize,
    max_turns: u32,
    trial: Trial,
) -> Result<bool, Halt> {
    let max_turns = max_turns.min(MAX_TURNS);
    let mut first = Referee::new(None, metrics, max_turns, Monitor::NONE, Recorder(Vec::new()));
    // An ordinary fault is for the trials themselves to meet.
    if first.play(one, players, trial).is_err() {
        return Ok(false);
    }
    let checker = Checker(first.witness.0.into_iter());
    let mut second = Referee::new(None, metrics, max_turns, Monitor::NONE, checker);
    second.play(other, players, trial)?;
    if first.record == second.record { Ok(true) } else { Err(differs()) }
}

fn differs() -> Halt {
    Problem::new("the same dice and choices did not give the same game twice")
        .help("keep all that lasts in the state")
        .help("do not loop over a table whose keys are tables, whose order changes from run to run: keep a list")
        .into()
}

fn fingerprint(event: &Event<'_>, outcome: usize) -> Key {
    event.sort().then(event.question()).then(event.key(outcome))
}

struct Recorder(Vec<Key>);

impl Witness for Recorder {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        self.0.push(fingerprint(event, outcome));
        Ok(())
    }
}

struct Checker(std::vec::IntoIter<Key>);

impl Witness for Checker {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if self.0.next() == Some(fingerprint(event, outcome)) { Ok(()) } else { Err(differs()) }
    }

    fn after_turn(&mut self, _: u32, engine: &mut impl Engine) -> Result<(), Halt> {
        engine.check()?;
        let snapshot = engine.save()?;
        engine.restore(&snapshot)
    }
}
