//! What tells one information set from another, besides the events that everyone saw.

use crate::tabletop::belief::Follower;
use crate::tabletop::event::{Audience, Event};
use crate::tabletop::key::Key;

/// By seat, a hash of all that the seat was shown and others were not.
#[derive(Clone)]
pub struct Secrets(pub(super) Vec<Key>);

impl Secrets {
    pub fn none(players: usize) -> Self {
        Self(vec![Key::NOTHING; players])
    }

    /// Adds an event to the secrets of each seat in its audience.
    pub(super) fn note(&mut self, event: &Event<'_>, outcome: usize) {
        let told = self.0.iter_mut().enumerate().filter(|&(seat, _)| event.audience.has(seat));
        for (seat, secret) in told {
            // An onlooker must not be able to tell that there was a twin.
            let seen = event.seen_by(seat, outcome);
            if event.audience != Audience::EVERYONE || seen != event.look(outcome) {
                *secret = secret.then(event.category().then(seen));
            }
        }
    }
}

impl Follower for Secrets {
    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        if event.audience != Audience::EVERYONE {
            self.note(event, outcome);
        }
    }
}
