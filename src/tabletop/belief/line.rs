//! One imagined game from its beginning, kept so that any part of it can be played again.

use std::rc::Rc;

use super::log::Log;
use crate::tabletop::engine::{Engine, Halt, Host, Snapshot, Trail};
use crate::tabletop::event::{Audience, Event};
use crate::tabletop::key::Key;

/// The fewest steps between two anchors that are laid in one replay.
const ANCHOR_SPACING: usize = 16;

/// How far a line has come, between two events.
#[derive(Clone, Copy)]
pub struct Position {
    pub events: usize,
    /// The number of the seat's observations that the line agrees with.
    pub matched: usize,
    /// The log-likelihood of those observations, supposing that the other players choose at random.
    pub log_likelihood: f64,
    /// A hash of all that was supposed.
    pub history: Key,
}

/// How an event that the seat did not see is supposed to have fallen.
#[derive(Clone, Copy)]
pub struct Supposition {
    /// The outcome's look. [`Key::NOTHING`] leaves the outcome to chance.
    pub key: Key,
    /// The outcome's index when it was last played, which is the first place to look for it. For a
    /// twin, its index among the twins.
    pub index: u32,
    pub kind: Kind,
    pub audience: Audience,
    /// The number of the repair's chain that asked for this outcome, if any did.
    pub demanded_by: Option<u32>,
    /// Just before the event.
    pub at: Position,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A roll or a chance.
    Die,
    Draw,
    Choice,
    /// The seat saw what was taken, but not which of several twins it was.
    Twin,
}

/// The start of a turn, by what came before it.
#[derive(Clone, Copy, Default)]
pub struct Boundary {
    pub turns: u32,
    pub events: usize,
}

impl Boundary {
    fn steps(self) -> usize {
        self.turns as usize + self.events
    }
}

/// A point from which a line can be played again.
pub struct Anchor {
    /// `None` is the game's beginning, before the setup.
    pub snapshot: Option<Snapshot>,
    pub at: Boundary,
}

/// Sets the engine to a snapshot, or to the start of a game whose setup `host` settles.
pub fn resume(
    snapshot: Option<&Snapshot>,
    engine: &mut dyn Engine,
    host: &mut dyn Host,
) -> Result<(), Halt> {
    match snapshot {
        Some(snapshot) => engine.restore(snapshot),
        None => engine.set_up(host),
    }
}

#[derive(Clone)]
pub struct Line {
    /// From the game's beginning on. The older they are, the further apart.
    pub anchors: Vec<Rc<Anchor>>,
    /// The outcomes of all events.
    pub trail: Log<u32>,
    pub supposed: Log<Supposition>,
    pub end: Position,
    /// The start of the turn in which the line ends. `None` if it ends in the setup.
    pub last_turn: Option<Boundary>,
    pub log_weight: f64,
}

impl Line {
    pub fn beginning() -> Self {
        Self {
            anchors: vec![Rc::new(Anchor { snapshot: None, at: Boundary::default() })],
            trail: Log::EMPTY,
            supposed: Log::EMPTY,
            end: Position { events: 0, matched: 0, log_likelihood: 0.0, history: Key::NOTHING },
            last_turn: None,
            log_weight: 0.0,
        }
    }

    /// The line up to `end`, which comes after so many `suppositions`.
    pub fn cut(&self, end: Position, suppositions: usize) -> Self {
        let anchors = self.anchors.iter().take_while(|anchor| anchor.at.events <= end.events);
        Self {
            anchors: anchors.cloned().collect(),
            trail: self.trail.prefix(end.events),
            supposed: self.supposed.prefix(suppositions),
            end,
            last_turn: None,
            log_weight: 0.0,
        }
    }

    pub fn last_anchor(&self) -> &Rc<Anchor> {
        &self.anchors[self.anchors.len() - 1]
    }

    /// The steps from an anchor to the start of the last turn.
    pub fn lag(&self, anchor: &Anchor) -> usize {
        self.last_turn.map_or(0, |turn| turn.steps().saturating_sub(anchor.at.steps()))
    }

    /// Lays an anchor at the start of the last turn, and some on the way there, if memory allows.
    pub fn advance(&mut self, engine: &mut dyn Engine) -> Result<(), Halt> {
        self.advance_with(&mut Unheeded, engine)
    }

    /// As [`Self::advance`], telling `passenger` of everything after the last anchor.
    pub fn advance_with(
        &mut self,
        passenger: &mut impl Passenger,
        engine: &mut dyn Engine,
    ) -> Result<(), Halt> {
        let start = Rc::clone(self.last_anchor());
        let Some(goal) = self.last_turn.filter(|_| self.lag(&start) > 0) else { return Ok(()) };
        if engine.is_full() {
            // Only the beginning and the latest anchor are needed. The rest save time.
            self.anchors.retain(|anchor| anchor.snapshot.is_none() || Rc::ptr_eq(anchor, &start));
            return Ok(());
        }
        let outcomes = self.trail.since(start.at.events);
        let mut host = Replay { trail: Trail::new(&outcomes), events: start.at.events, passenger };
        resume(start.snapshot.as_ref(), engine, &mut host)?;
        for turns in start.at.turns..=goal.turns {
            let at = Boundary { turns, events: host.events };
            let behind = at.steps() - self.last_anchor().at.steps();
            let ahead = goal.steps().saturating_sub(at.steps());
            let is_last = turns == goal.turns;
            if is_last || (behind >= ahead.max(ANCHOR_SPACING) && !engine.is_full()) {
                let anchor = Rc::new(Anchor { snapshot: Some(engine.save()?), at });
                host.passenger.alight(&anchor);
                self.anchors.push(anchor);
            }
            if !is_last {
                engine.turn(&mut host)?;
            }
        }
        self.thin();
        Ok(())
    }

    /// Drops each anchor without which no rerun is over twice as long as it need be. That leaves a
    /// number that grows with the logarithm of the game's length.
    fn thin(&mut self) {
        let now = self.last_anchor().at.steps();
        for place in (1..self.anchors.len() - 1).rev() {
            let [before, after] = [place - 1, place + 1].map(|at| self.anchors[at].at.steps());
            if after - before <= now - after {
                self.anchors.remove(place);
            }
        }
    }
}

/// Is told of a replay's events, and of the anchors that it lays.
pub trait Passenger {
    fn observe(&mut self, _event: &Event<'_>, _outcome: usize) {}

    fn alight(&mut self, _anchor: &Rc<Anchor>) {}
}

struct Unheeded;

impl Passenger for Unheeded {}

struct Replay<'a, P> {
    trail: Trail<'a>,
    events: usize,
    passenger: &'a mut P,
}

impl<P: Passenger> Host for Replay<'_, P> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        // Only rules that do not repeat themselves outrun the trail, and the audit reports those.
        let Some(outcome) = self.trail.next(event) else { return Ok(0) };
        self.events += 1;
        self.passenger.observe(event, outcome);
        Ok(outcome)
    }
}
