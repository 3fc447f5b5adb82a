//! Plays games twice, to see that they depend on nothing but their states and their events.
//!
//! The second time is on another engine, and from a copy of the state at every turn. Rules that
//! fail here would give other numbers on another thread, and would mislead a searching player.

use super::lineup::Player;
use super::referee::{Referee, Witness};
use super::ruleset::Ruleset;
use super::{Engine, Event, Halt, Key, Rulebook, Scrutiny};
use crate::game::{Monitor, Stop};
use crate::input::Problem;
use crate::random::Trial;

const MIN_GAMES: u64 = 4;

/// An audit ends at so many games or so much of the engine's work, and cuts a game off after so many turns.
struct Limits {
    games: u64,
    work: u64,
    turns: u32,
}

/// A few milliseconds' worth.
const USUAL: Limits = Limits { games: 2000, work: 6000, turns: 500 };
const IN_DOUBT: Limits = Limits { games: 10_000, work: 60_000, turns: 10_000 };

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assurance {
    Repeatable,
    /// The rules have a table with no fixed order. It has not mattered so far, but each trial must be audited.
    Doubtful,
}

pub struct Auditor<'a, R: Rulebook> {
    ruleset: &'a Ruleset<R>,
    players: &'a [Player],
    first: R::Engine,
    second: R::Engine,
}

impl<'a, R: Rulebook> Auditor<'a, R> {
    pub fn new(ruleset: &'a Ruleset<R>, players: &'a [Player]) -> Result<Self, Problem> {
        Ok(Self {
            ruleset,
            players,
            first: ruleset.engine(players)?,
            second: ruleset.engine(players)?,
        })
    }

    /// Audits a seed's first trials, and many more if there is reason for doubt.
    pub fn audit(mut self, seed: u64) -> Result<Assurance, Stop> {
        self.first.scrutinise(Scrutiny::Loops);
        let mut limits = &USUAL;
        for number in 0.. {
            if self.first.may_be_unrepeatable() {
                self.first.scrutinise(Scrutiny::None);
                limits = &IN_DOUBT;
            }
            let is_enough = number >= limits.games || self.first.work() >= limits.work;
            if (number >= MIN_GAMES && is_enough)
                || !self.play_twice(Trial { seed, number }, limits)?
            {
                break;
            }
        }
        Ok(if self.first.may_be_unrepeatable() {
            Assurance::Doubtful
        } else {
            Assurance::Repeatable
        })
    }

    pub fn audit_each(mut self, trials: impl Iterator<Item = Trial>) -> Result<(), Stop> {
        for trial in trials {
            if !self.play_twice(trial, &IN_DOUBT)? {
                break;
            }
        }
        Ok(())
    }

    /// It is false if the game has an ordinary fault, which is for the trials themselves to meet.
    fn play_twice(&mut self, trial: Trial, limits: &Limits) -> Result<bool, Stop> {
        let Self { ruleset, players, .. } = *self;
        let (metrics, max_turns) = (ruleset.metrics.len(), ruleset.max_turns.min(limits.turns));
        let mut first = Referee::new(None, metrics, max_turns, Monitor::NONE, Recorder(Vec::new()));
        if first.play(&mut self.first, players, trial).is_err() {
            return Ok(false);
        }
        let checker =
            Checker { events: std::mem::take(&mut first.witness.0).into_iter(), differs: false };
        let mut second = Referee::new(None, metrics, max_turns, Monitor::NONE, checker);
        let parting = match second.play(&mut self.second, players, trial) {
            Ok(()) if first.record == second.record => return Ok(true),
            Err(Halt::Failed(problem)) if second.witness.differs => problem.place().cloned(),
            Err(halt) => return Err(ruleset.stop(halt, trial)),
            Ok(()) => None,
        };
        self.first.scrutinise(Scrutiny::Loops);
        _ = first.play(&mut self.first, players, trial);
        let problem = differs();
        let problem = match self.first.unordered_loop() {
            Some(place) => problem
                .at(&place)
                .help("this goes through a table whose keys are tables or functions, and their order changes from run to run")
                .help("keep them in a list, or use their names as the keys"),
            None => problem
                .help("keep all that lasts in the state")
                .help("the text of a table or a function is its address, which changes from run to run: use a name"),
        };
        Err(problem.at(&parting.unwrap_or_else(|| ruleset.rules.place())).into())
    }
}

fn differs() -> Problem {
    Problem::new("the same dice and choices did not give the same game twice")
}

fn fingerprint(event: &Event<'_>, outcome: usize) -> Key {
    event.sort().then(event.question()).then(event.look(outcome))
}

struct Recorder(Vec<Key>);

impl Witness for Recorder {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        self.0.push(fingerprint(event, outcome));
        Ok(())
    }

    /// Shows the engine the state's tables. A state that has no key can still be played.
    fn after_turn(&mut self, _: u32, engine: &mut impl Engine) -> Result<(), Halt> {
        if !engine.may_be_unrepeatable() {
            _ = engine.key();
        }
        Ok(())
    }
}

struct Checker {
    events: std::vec::IntoIter<Key>,
    differs: bool,
}

impl Witness for Checker {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        self.differs = self.events.next() != Some(fingerprint(event, outcome));
        if self.differs { Err(differs().into()) } else { Ok(()) }
    }

    fn after_turn(&mut self, _: u32, engine: &mut impl Engine) -> Result<(), Halt> {
        let snapshot = engine.save()?;
        engine.restore(&snapshot)
    }
}
