//! What a game's rules implement, and how they ask for the outcomes of events.

use std::any::Any;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use super::aim::Aim;
use super::event::{Event, Fact, Values};
use super::key::{Key, StateKey};
use super::options::CallSite;
use super::thing::Thing;
use crate::game::{Cards, Monitor, Stat, Stop};
use crate::input::{Place, Problem};
use crate::random::Stream;

/// The rules with one cell's parameters, shared by all threads.
pub trait Rulebook: Send + Sync {
    fn players(&self) -> usize;

    /// A new engine, with no strategy in any seat.
    fn engine(&self) -> Result<Box<dyn Engine>, Problem>;

    /// What playlab's players play for.
    fn aim(&self) -> Aim {
        Aim::Score
    }

    /// Points a problem that has no line of its own at the rules as a whole.
    fn blame(&self, problem: Problem) -> Problem {
        problem
    }

    /// The names of the author's strategies that an engine can seat, by number.
    fn strategies(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The same rules with every one of the author's strategies, each with its default parameters.
    /// `None` if the author wrote none.
    fn with_all_strategies(&self) -> Option<Arc<dyn Rulebook>> {
        None
    }

    /// By seat, its own values of the parameters, such as `deck red`. Empty if seats have none.
    fn seat_values(&self) -> Vec<String> {
        Vec::new()
    }

    fn numeric_parameters(&self) -> Vec<NumericParameter> {
        Vec::new()
    }

    /// The same rules with another value for a numeric parameter. `None` if there is none so named.
    fn with_parameter(&self, _name: &str, _value: f64) -> Option<Arc<dyn Rulebook>> {
        None
    }

    fn card_lists(&self) -> Vec<CardList<'_>> {
        Vec::new()
    }

    /// The same rules with another number in one cell of a card list. `None` if there is no such list.
    fn with_stat(&self, _stat: &Stat, _value: f64) -> Option<Arc<dyn Rulebook>> {
        None
    }

    /// A line of the rules as people write it, such as `game.luau:12`.
    fn name_of(&self, site: CallSite) -> String {
        format!("line {}", site.line)
    }
}

/// A card list, with the name of the parameter that holds it.
pub type CardList<'a> = (&'a str, &'a Arc<Cards>);

/// A number in the rules that a designer could change.
#[derive(Clone)]
pub struct NumericParameter {
    pub name: String,
    pub value: f64,
    pub range: RangeInclusive<f64>,
    pub is_whole: bool,
}

/// The state between two turns. Only the engine that saved it can restore it.
pub type Snapshot = Rc<dyn Any>;

/// A running copy of the rules, which plays one game at a time.
pub trait Engine {
    /// Starts a game: replaces the current state with a new one.
    fn set_up(&mut self, host: &mut dyn Host) -> Result<(), Halt>;

    /// Plays a turn, and returns the scores if it was the last. They include what was earned.
    fn turn(&mut self, host: &mut dyn Host) -> Result<Option<&[f64]>, Halt>;

    fn save(&mut self) -> Result<Snapshot, Halt>;

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Halt>;

    /// A hash of the current state.
    fn key(&mut self) -> Result<StateKey, Halt>;

    /// Gives what each seat has earned so far, and leaves it out of the scores from now on. Empty if
    /// nothing has been earned.
    fn take_earnings(&mut self) -> Vec<f64> {
        Vec::new()
    }

    /// The steps taken so far: one for each call, and one for each event. Budgets count steps in
    /// place of time, so that results are the same on every machine.
    fn work(&self) -> u64;

    /// The passes of loops and the calls that the rules' own code has made, as a measure of its cost.
    fn instructions(&self) -> u64 {
        0
    }

    /// Says, by seat, which of the rulebook's strategies advises that seat.
    fn seat(&mut self, _strategies: &[Option<usize>]) -> Result<(), Problem> {
        Ok(())
    }

    /// Drops all snapshots and garbage of earlier games, so that the next cannot depend on them.
    fn forget(&mut self) -> Result<(), Problem> {
        Ok(())
    }

    /// The current state in the author's words, if the author wrote any for this viewer's seat.
    /// `None` is the view of everything.
    fn show(&mut self, _viewer: Option<usize>) -> Result<Option<String>, Halt> {
        Ok(None)
    }

    /// A copy of the current state.
    fn thing(&mut self) -> Result<Thing, Halt> {
        Ok(Thing::default())
    }

    /// The current state as it is stored, in one line. `None` if the state is empty or opaque.
    fn text(&mut self) -> Result<Option<String>, Halt> {
        Ok(None)
    }

    /// The numbers and words in the current state, by name.
    fn facts(&mut self) -> Result<Vec<(String, Fact)>, Halt> {
        Ok(Vec::new())
    }

    /// The path and the look of each field of the current state, and of the fields in those.
    fn fields(&mut self) -> Result<Vec<(String, Key)>, Halt> {
        Ok(Vec::new())
    }

    /// Whether the live snapshots leave too little memory for more.
    fn is_full(&mut self) -> bool {
        false
    }

    fn scrutinise(&mut self, _scrutiny: Scrutiny) {}

    /// A loop that went through a table whose order changes from run to run, if one was seen.
    fn unordered_loop(&mut self) -> Option<Place> {
        None
    }

    /// Whether such a loop was seen, or such a table was in a state that was hashed.
    fn may_be_unrepeatable(&mut self) -> bool {
        false
    }
}

/// What an engine watches for at every step of the rules. Watching is slow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scrutiny {
    None,
    /// Loops, for [`Engine::unordered_loop`].
    Loops,
    /// The current line, so that every fault has a place.
    Lines,
}

/// Decides the outcomes of a game's events: the referee in a real game, or a search in an imagined one.
pub trait Host {
    /// The index of the event's outcome.
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt>;

    /// Whether the strategy that is seated in `seat` should be run for the choice that comes next.
    fn wants_advice(&mut self, _seat: usize) -> bool {
        true
    }

    /// Adds to one of the rulebook's own metrics, and to one of its keys.
    fn count(
        &mut self,
        _metric: usize,
        _amount: f64,
        _key: Option<LazyKey<'_>>,
    ) -> Result<(), Halt> {
        Ok(())
    }

    /// Hears that a seat has earned points, which the engine adds to its score.
    fn earn(&mut self, _seat: usize, _amount: f64) {}

    /// Takes a remark that is for the author, and that no player sees.
    fn print(&mut self, _values: &dyn Values) {}
}

/// Writes the key of a count, for the hosts that keep it.
pub type LazyKey<'a> = &'a dyn Fn() -> String;

/// The host that leaves everything to chance.
pub struct Luck(pub Stream);

impl Host for Luck {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        Ok(event.at_random(&mut self.0))
    }
}

/// Recorded outcomes, with which a game is played again.
pub struct Trail<'a>(std::slice::Iter<'a, u32>);

impl<'a> Trail<'a> {
    pub fn new(outcomes: &'a [u32]) -> Self {
        Self(outcomes.iter())
    }

    /// The recorded outcome of the next event, until the record ends.
    #[inline]
    pub fn next(&mut self, event: &Event<'_>) -> Option<usize> {
        self.0.next().map(|&outcome| (outcome as usize).min(event.len() - 1))
    }
}

impl Host for Trail<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        Ok(self.next(event).unwrap_or(0))
    }
}

/// A second engine, in which players imagine games. The real game's engine is never in their reach.
pub struct Simulator<'a> {
    pub engine: Box<dyn Engine>,
    /// An imagined game is cut off at the same turn as a real one.
    pub max_turns: u32,
    pub aim: Aim,
    pub monitor: Monitor<'a>,
    /// The searches made during the real game's current turn.
    pub searches_in_turn: u32,
}

/// Why a game stopped in mid-turn.
#[derive(Clone, Debug)]
pub enum Halt {
    /// The host has seen all that it wanted.
    Enough,
    Cancelled,
    Failed(Problem),
}

impl Halt {
    /// Says of a fault that it was not in the real game.
    pub fn imagined_by(self, seat: usize) -> Self {
        let Self::Failed(problem) = self else { return self };
        let player = seat + 1;
        problem
            .help(format!("this was in a game that player {player} imagined while choosing"))
            .into()
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Cancelled => Self::Cancelled,
            Stop::Failed(problem) | Stop::FailedIn(_, problem) => Self::Failed(problem),
        }
    }
}
