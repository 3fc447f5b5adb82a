//! One way in which a game may have gone, kept so that play can go on from it.

use crate::tabletop::{Audience, Engine, Event, Halt, Host, Key};
use std::rc::Rc;

/// How an event that the seat did not see is supposed to have fallen.
#[derive(Clone, Copy)]
pub struct Hidden {
    /// The outcome's look. If the event has no such outcome, it falls at random.
    pub key: Key,
    /// Where that outcome was the last time.
    pub index: u32,
    pub audience: Audience,
}

/// One way in which the game may have gone, up to one of the seat's choices.
pub struct Guess<E: Engine> {
    /// The state after `turns` turns, or `None` for the game's beginning.
    pub snapshot: Option<Rc<E::Snapshot>>,
    pub turns: u32,
    /// The outcomes of all events from there to the choice.
    pub trail: Vec<u32>,
    /// The number of turns, and of events on the trail, before the choice's own turn.
    pub last_turn: Option<(u32, usize)>,
    pub observed: usize,
    pub hidden: Vec<Hidden>,
    /// Where the seat saw one of several twins taken: the number of the observation, and the outcome.
    pub twins: Vec<(usize, usize)>,
    /// By seat, all that it was shown and others were not.
    pub secrets: Vec<Key>,
    /// Of all the observations, if the other players choose at random.
    pub log_likelihood: f64,
    pub log_weight: f64,
}

impl<E: Engine> Guess<E> {
    pub fn beginning(players: usize) -> Self {
        Self {
            snapshot: None,
            turns: 0,
            trail: Vec::new(),
            last_turn: None,
            observed: 0,
            hidden: Vec::new(),
            twins: Vec::new(),
            secrets: vec![Key::NOTHING; players],
            log_likelihood: 0.0,
            log_weight: 0.0,
        }
    }

    /// Puts its state on the table, and gives the number of turns played. `host` must follow the trail.
    pub fn resume(&self, engine: &mut E, host: &mut dyn Host) -> Result<u32, Halt> {
        match &self.snapshot {
            Some(snapshot) => engine.restore(snapshot)?,
            None => engine.set_up(host)?,
        }
        Ok(self.turns)
    }

    /// The turns and events that each use of it must first play through, and need not.
    pub fn lag(&self) -> usize {
        self.last_turn.map_or(0, |(turns, events)| (turns - self.turns) as usize + events)
    }

    /// Moves its snapshot up to the turn of its choice.
    pub fn catch_up(&mut self, engine: &mut E) -> Result<(), Halt> {
        let Some((turns, events)) = self.last_turn else { return Ok(()) };
        let mut host = Trail(self.trail.iter());
        for _ in self.resume(engine, &mut host)?..turns {
            engine.turn(&mut host)?;
        }
        self.snapshot = Some(Rc::new(engine.save()?));
        self.trail.drain(..events);
        (self.turns, self.last_turn) = (turns, Some((turns, 0)));
        Ok(())
    }
}

/// Outcomes that are already known.
pub struct Trail<'a>(pub std::slice::Iter<'a, u32>);

impl Trail<'_> {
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

/// Adds an event to the secrets of each seat in its audience.
pub fn note_secret(secrets: &mut [Key], event: &Event<'_>, outcome: usize) {
    let told = secrets.iter_mut().enumerate().filter(|&(seat, _)| event.audience.has(seat));
    for (seat, secret) in told {
        // An onlooker must not be able to tell that there was a twin.
        let seen = event.seen_by(seat, outcome);
        if event.audience != Audience::EVERYONE || seen != event.look(outcome) {
            *secret = secret.then(event.sort().then(seen));
        }
    }
}
