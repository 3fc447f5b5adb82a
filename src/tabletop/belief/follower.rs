//! Keeps, beside a line's snapshots, whatever a search needs to know of the events before them.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::line::{Anchor, Line, Passenger};
use super::particle::Particle;
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::Event;

/// Follows an imagined game. It is shown every event, hidden ones too, in order and once each.
pub trait Follower: Clone {
    fn observe(&mut self, event: &Event<'_>, outcome: usize);
}

impl Follower for () {
    fn observe(&mut self, _: &Event<'_>, _: usize) {}
}

/// The followers at those anchors that have one. A follower may be slow, so only the lines that become
/// particles are followed.
pub struct Followers<F> {
    at_beginning: Rc<F>,
    /// By the anchor's address, which the weak pointer keeps from being used again.
    at_anchors: FxHashMap<*const Anchor, (Weak<Anchor>, Rc<F>)>,
}

impl<F: Follower> Followers<F> {
    pub fn new(at_beginning: F) -> Self {
        Self { at_beginning: Rc::new(at_beginning), at_anchors: FxHashMap::default() }
    }

    /// The index of the line's latest anchor that has a follower, and that follower.
    fn latest(&self, line: &Line) -> (usize, &Rc<F>) {
        // A follower of no size is the same everywhere.
        if size_of::<F>() == 0 {
            return (line.anchors.len() - 1, &self.at_beginning);
        }
        let followed =
            |(place, anchor)| Some((place, &self.at_anchors.get(&Rc::as_ptr(anchor))?.1));
        line.anchors.iter().enumerate().rev().find_map(followed).unwrap_or((0, &self.at_beginning))
    }

    /// The steps that [`Self::catch_up`] would take.
    pub fn lag(&self, line: &Line) -> usize {
        line.lag(&line.anchors[self.latest(line).0])
    }

    /// Follows the line to the start of its last turn, and lays an anchor there.
    pub fn catch_up(&mut self, line: &mut Line, engine: &mut dyn Engine) -> Result<(), Halt> {
        if self.lag(line) == 0 {
            return Ok(());
        }
        let (place, follower) = self.latest(line);
        let follower = Rc::clone(follower);
        line.anchors.truncate(place + 1);
        line.advance_with(&mut Following { follower, followers: self }, engine)
    }

    pub fn particle(&self, line: &Line, weight: f64) -> Particle<F> {
        let (place, follower) = self.latest(line);
        let Anchor { snapshot, at } = &*line.anchors[place];
        Particle {
            snapshot: snapshot.clone(),
            turns: at.turns,
            trail: line.trail.since(at.events),
            follower: Rc::clone(follower),
            weight,
        }
    }

    /// Drops the followers of anchors that no line has any more.
    pub fn prune(&mut self) {
        self.at_anchors.retain(|_, (anchor, _)| anchor.strong_count() > 0);
    }
}

struct Following<'a, F> {
    /// Shared with the last anchor until the next event.
    follower: Rc<F>,
    followers: &'a mut Followers<F>,
}

impl<F: Follower> Passenger for Following<'_, F> {
    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        Rc::make_mut(&mut self.follower).observe(event, outcome);
    }

    fn alight(&mut self, anchor: &Rc<Anchor>) {
        let entry = (Rc::downgrade(anchor), Rc::clone(&self.follower));
        self.followers.at_anchors.insert(Rc::as_ptr(anchor), entry);
    }
}
