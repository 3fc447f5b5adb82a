//! Plays games twice, to see that they depend on nothing but their states and their events.
//!
//! The second game is on another engine, which saves and restores its state at every turn. Rules that
//! fail here would give other numbers on another thread, and would mislead a searching player.

use super::agent::Seat;
use super::engine::{Engine, Halt, Scrutiny};
use super::event::Event;
use super::game::Tabletop;
use super::key::Key;
use super::referee::{Referee, Witness};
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
    /// The rules have a table with no fixed order. The order has not mattered so far, but each trial must be audited.
    Doubtful,
}

/// Audits a seed's first trials, and many more if there is reason for doubt.
pub fn audit(game: &Tabletop, seats: &[Seat], seed: u64) -> Result<Assurance, Stop> {
    Auditor::new(game, seats)?.audit(seed)
}

pub fn audit_each(
    game: &Tabletop,
    seats: &[Seat],
    trials: impl Iterator<Item = Trial>,
) -> Result<(), Stop> {
    let mut auditor = Auditor::new(game, seats)?;
    for trial in trials {
        if !auditor.play_twice(trial, &IN_DOUBT)? {
            break;
        }
    }
    Ok(())
}

struct Auditor<'a> {
    game: &'a Tabletop,
    first: Referee<'a>,
    second: Referee<'a>,
}

impl<'a> Auditor<'a> {
    fn new(game: &'a Tabletop, seats: &'a [Seat]) -> Result<Self, Problem> {
        let referee = || Referee::new(game, seats, Monitor::NONE);
        Ok(Self { game, first: referee()?, second: referee()? })
    }

    fn audit(mut self, seed: u64) -> Result<Assurance, Stop> {
        self.first.scrutinise(Scrutiny::Loops);
        let mut limits = &USUAL;
        for number in 0.. {
            if self.first.engine.may_be_unrepeatable() {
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
        let is_doubtful = self.first.engine.may_be_unrepeatable();
        Ok(if is_doubtful { Assurance::Doubtful } else { Assurance::Repeatable })
    }

    /// Returns false if the game has an ordinary fault, which is left for the trials to report.
    fn play_twice(&mut self, trial: Trial, limits: &Limits) -> Result<bool, Stop> {
        let Self { game, first, second } = self;
        first.max_turns = game.max_turns.min(limits.turns);
        second.max_turns = first.max_turns;
        let mut recorder = Recorder(Vec::new());
        let Ok(record) = first.play(trial, &mut recorder) else { return Ok(false) };
        let mut checker = Checker { events: recorder.0.into_iter(), differs: false };
        let parting = match second.play(trial, &mut checker) {
            Ok(again) if again == record => return Ok(true),
            Ok(_) => None,
            Err(Halt::Failed(problem)) if checker.differs => problem.place().cloned(),
            Err(halt) => return Err(game.stop(halt, trial)),
        };
        first.scrutinise(Scrutiny::Loops);
        _ = first.play(trial, &mut Recorder(Vec::new()));
        let problem = differs();
        let problem = match first.engine.unordered_loop() {
            Some(place) => problem
                .at(&place)
                .help("this goes through a table whose keys are tables or functions, and their order changes from run to run")
                .help("keep them in a list, or use their names as the keys"),
            None => problem
                .help("keep all that lasts in the state")
                .help("the text of a table or a function is its address, which changes from run to run: use a name"),
        };
        Err(game.rulebook.blame(parting.iter().fold(problem, Problem::at)).into())
    }
}

fn differs() -> Problem {
    Problem::new("the same dice and choices did not give the same game twice")
}

fn fingerprint(event: &Event<'_>, outcome: usize) -> Key {
    event.category().then(event.question()).then(event.look(outcome))
}

struct Recorder(Vec<Key>);

impl Witness for Recorder {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        self.0.push(fingerprint(event, outcome));
        Ok(())
    }

    /// Hashing the state makes the engine look at its tables. A state that cannot be hashed can still
    /// be played.
    fn after_turn(&mut self, _: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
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

    fn after_turn(&mut self, _: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
        let snapshot = engine.save()?;
        engine.restore(&snapshot)
    }
}
