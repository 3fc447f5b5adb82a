//! One way in which a game may have gone, kept so that play can go on from it.

use crate::random::Stream;
use crate::tabletop::engine::{Engine, Halt, Host, Snapshot, Trail};
use crate::tabletop::event::{Audience, Event};
use crate::tabletop::key::Key;

/// How an event that the seat did not see is supposed to have fallen.
#[derive(Clone, Copy)]
pub struct Hidden {
    /// The outcome's look. If the event has no such outcome, it falls at random.
    pub key: Key,
    /// The outcome's index when it was last played, which is the first place to look for it.
    pub index: u32,
    pub audience: Audience,
}

/// One way in which the game may have gone, up to one of the seat's choices.
pub struct Particle {
    /// The state after `turns` turns, or `None` for the game's beginning.
    pub snapshot: Option<Snapshot>,
    pub turns: u32,
    /// The outcomes of all events from there to the choice.
    pub trail: Vec<u32>,
    /// The number of turns, and of events on the trail, before the choice's own turn.
    pub last_turn: Option<(u32, usize)>,
    /// The number of the seat's observations that the particle agrees with.
    pub matched: usize,
    pub hidden: Vec<Hidden>,
    /// Where the seat saw one of several twins taken: the number of the observation, and the outcome.
    pub twins: Vec<(usize, usize)>,
    /// By seat, a hash of all that the seat was shown and others were not.
    pub secrets: Vec<Key>,
    /// The log-likelihood of the observations, supposing that the other players choose at random.
    pub log_likelihood: f64,
    pub log_weight: f64,
}

impl Particle {
    pub fn beginning(players: usize) -> Self {
        Self {
            snapshot: None,
            turns: 0,
            trail: Vec::new(),
            last_turn: None,
            matched: 0,
            hidden: Vec::new(),
            twins: Vec::new(),
            secrets: vec![Key::NOTHING; players],
            log_likelihood: 0.0,
            log_weight: 0.0,
        }
    }

    /// Sets the engine to the snapshot, and returns the turns played so far. `host` must follow the trail.
    pub fn resume(&self, engine: &mut dyn Engine, host: &mut dyn Host) -> Result<u32, Halt> {
        match &self.snapshot {
            Some(snapshot) => engine.restore(snapshot)?,
            None => engine.set_up(host)?,
        }
        Ok(self.turns)
    }

    /// The turns and events that each use of the particle replays, and that [`Self::catch_up`] would save.
    pub fn lag(&self) -> usize {
        self.last_turn.map_or(0, |(turns, events)| (turns - self.turns) as usize + events)
    }

    /// Moves the snapshot up to the start of the turn in which the seat chooses.
    pub fn catch_up(&mut self, engine: &mut dyn Engine) -> Result<(), Halt> {
        let Some((turns, events)) = self.last_turn else { return Ok(()) };
        let mut host = Trail::new(&self.trail);
        for _ in self.resume(engine, &mut host)?..turns {
            engine.turn(&mut host)?;
        }
        self.snapshot = Some(engine.save()?);
        self.trail.drain(..events);
        (self.turns, self.last_turn) = (turns, Some((turns, 0)));
        Ok(())
    }
}

/// Adds an event to the secrets of each seat in its audience.
pub fn note_secret(secrets: &mut [Key], event: &Event<'_>, outcome: usize) {
    let told = secrets.iter_mut().enumerate().filter(|&(seat, _)| event.audience.has(seat));
    for (seat, secret) in told {
        // An onlooker must not be able to tell that there was a twin.
        let seen = event.seen_by(seat, outcome);
        if event.audience != Audience::EVERYONE || seen != event.look(outcome) {
            *secret = secret.then(event.category().then(seen));
        }
    }
}

/// The probabilities of a list of particles.
pub struct Weights(pub(super) Vec<f64>);

impl Weights {
    pub fn of(particles: &[Particle]) -> Self {
        let most = particles.iter().map(|particle| particle.log_weight).fold(f64::MIN, f64::max);
        let weights =
            Vec::from_iter(particles.iter().map(|particle| libm::exp(particle.log_weight - most)));
        let total: f64 = weights.iter().sum();
        Self(weights.into_iter().map(|weight| weight / total).collect())
    }

    /// The particle at this quantile, from 0 to 1.
    pub fn at(&self, mut point: f64) -> usize {
        let is_past = |weight: &f64| {
            point -= weight;
            point < 0.0
        };
        self.0.iter().position(is_past).unwrap_or(self.0.len() - 1)
    }

    /// Systematic resampling: `count` particles, each within one of its expected number of copies.
    pub fn systematic(
        self,
        count: usize,
        stream: &mut Stream,
    ) -> impl Iterator<Item = usize> + use<> {
        let offset = stream.unit();
        (0..count).map(move |step| self.at((step as f64 + offset) / count as f64))
    }
}
