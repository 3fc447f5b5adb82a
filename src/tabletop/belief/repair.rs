//! Changes a particle that does not fit the observations until it does.
//!
//! This is a local search over the hidden outcomes, which keeps any change that fits no worse. The
//! mismatch usually says what to try: if a player was seen to play a card that the particle gave to
//! another, the card changes places with one that the particle offered instead.

use std::cmp::Reverse;

use super::particle::{Hidden, Particle};
use super::proposal::Proposal;
use super::rerun::{Mismatch, Observations, Scenario};
use crate::random::Stream;
use crate::tabletop::engine::{Halt, Simulator};
use crate::tabletop::event::Audience;
use crate::tabletop::key::Key;

/// The average effort for each particle that is wanted.
const RERUNS_PER_PARTICLE: usize = 120;
/// The effort allowed while no particle has been found.
const RERUNS_FOR_THE_FIRST: usize = 4000;
/// A particle that gets no nearer in this many reruns is given up for the next.
const PATIENCE: usize = 500;
/// After this many fruitless reruns for each hidden event, a change for the worse is sometimes kept,
/// since two changes may be needed at once.
const RERUNS_TO_BE_STUCK: usize = 10;
const DETOUR_CHANCE: f64 = 0.15;
/// Metropolis steps for each particle, which make copies of one parent differ (the resample-move
/// algorithm of Gilks and Berzuini 2001).
const REJUVENATIONS: usize = 3;

#[derive(Default)]
pub struct Repairer {
    /// The closest fit of the last repair that failed, from which the next one starts.
    draft: Vec<Hidden>,
}

impl Repairer {
    /// A particle of equal weight for each parent, as far as the effort allows.
    pub fn repair_all(
        &mut self,
        observed: &mut Observations,
        beginning: &Particle,
        parents: &[&Particle],
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Vec<Particle>, Halt> {
        let mut attempt = Attempt { observed, beginning, simulator, stream, reruns: 0 };
        let (mut particles, mut nearest) = (Vec::new(), Mismatch::default());
        for &parent in parents {
            let allowed = match particles.len() {
                0 => RERUNS_FOR_THE_FIRST,
                _ => RERUNS_FOR_THE_FIRST
                    .min(attempt.reruns + PATIENCE)
                    .max(RERUNS_PER_PARTICLE * parents.len()),
            };
            let draft = std::mem::take(&mut self.draft);
            let plan = if draft.is_empty() { &parent.hidden } else { &draft };
            match attempt.repair(parent, plan, allowed)? {
                Ok(particle) => {
                    particles.push(Particle::weightless(attempt.rejuvenate(parent, particle)?))
                }
                Err(mismatch) if fit(&mismatch) > fit(&nearest) => nearest = mismatch,
                Err(_) => {}
            }
        }
        if particles.is_empty() {
            self.draft = nearest.hidden;
        }
        Ok(particles)
    }
}

impl Particle {
    fn weightless(mut self) -> Self {
        self.log_weight = 0.0;
        self
    }
}

/// How well an imagined game fits: the greater, the better.
fn fit(mismatch: &Mismatch) -> (usize, Option<Reverse<usize>>) {
    (mismatch.matched, mismatch.distance.map(Reverse))
}

struct Attempt<'a, 'b> {
    observed: &'a mut Observations,
    beginning: &'a Particle,
    simulator: &'a mut Simulator<'b>,
    stream: &'a mut Stream,
    reruns: usize,
}

impl Attempt<'_, '_> {
    /// Starts from `parent` if the plan keeps all its outcomes, and otherwise from the beginning.
    fn rerun(
        &mut self,
        parent: &Particle,
        plan: &[Hidden],
        twins: &[(usize, usize)],
    ) -> Result<Result<Particle, Mismatch>, Halt> {
        let keys = plan.iter().take(parent.hidden.len()).map(|hidden| hidden.key);
        let is_kept = !parent.hidden.is_empty()
            && twins.starts_with(&parent.twins)
            && keys.eq(parent.hidden.iter().map(|old| old.key));
        self.reruns += 1;
        let from = if is_kept { parent } else { self.beginning };
        let plan = Scenario { hidden: plan, twins, proposal: Proposal::Prior };
        self.observed.rerun(from, plan, self.simulator, self.stream)
    }

    fn repair(
        &mut self,
        parent: &Particle,
        plan: &[Hidden],
        allowed: usize,
    ) -> Result<Result<Particle, Mismatch>, Halt> {
        let mut best = match self.rerun(parent, plan, &parent.twins)? {
            Err(mismatch) => mismatch,
            found => return Ok(found),
        };
        let (mut last_gain, mut detour) = (self.reruns, None);
        while self.reruns < allowed.min(last_gain + PATIENCE) {
            let is_stuck = self.reruns > last_gain + RERUNS_TO_BE_STUCK * best.hidden.len();
            let from = detour.as_ref().unwrap_or(&best);
            let mut change = Change::new(&from.hidden, self.observed, self.stream);
            if is_stuck && change.happens(0.5) {
                change.blindly()
            } else {
                change.towards(from)
            }
            let plan = change.plan;
            // The parent may have picked the wrong twins.
            let doubts_twins = is_stuck && !parent.twins.is_empty() && self.stream.below(2) == 0;
            let next =
                match self.rerun(parent, &plan, if doubts_twins { &[] } else { &parent.twins })? {
                    Err(mismatch) => mismatch,
                    found => return Ok(found),
                };
            if fit(&next) >= fit(&best) {
                last_gain = if fit(&next) > fit(&best) { self.reruns } else { last_gain };
                (best, detour) = (next, None);
            } else if fit(&next) >= fit(from) || (is_stuck && self.stream.unit() < DETOUR_CHANCE) {
                detour = Some(next);
            }
        }
        Ok(Err(best))
    }

    fn rejuvenate(&mut self, parent: &Particle, mut particle: Particle) -> Result<Particle, Halt> {
        for _ in 0..REJUVENATIONS {
            let mut change = Change::new(&particle.hidden, self.observed, self.stream);
            change.blindly();
            let plan = change.plan;
            if let Ok(other) = self.rerun(parent, &plan, &particle.twins)?
                && self.stream.unit() < libm::exp(other.log_likelihood - particle.log_likelihood)
            {
                particle = other;
            }
        }
        Ok(particle)
    }
}

/// A plan for the hidden events, about to be changed in one or two places.
struct Change<'a> {
    plan: Vec<Hidden>,
    observed: &'a Observations,
    stream: &'a mut Stream,
}

impl<'a> Change<'a> {
    fn new(plan: &[Hidden], observed: &'a Observations, stream: &'a mut Stream) -> Self {
        Self { plan: plan.to_vec(), observed, stream }
    }

    fn towards(&mut self, mismatch: &Mismatch) {
        if self.plan.is_empty() || mismatch.distance.is_none() || self.happens(0.1) {
            return self.blindly();
        }
        let wanted = self.whole_with(&mismatch.missing);
        let holder = wanted.and_then(|key| self.holder(key));
        if mismatch.is_draw {
            let spare = self.unrevealed(|change| change.any(&mismatch.surplus));
            return match holder.zip(spare) {
                Some((holder, spare)) => self.plan[holder].key = spare,
                None => self.blindly(),
            };
        }
        let spare = self.unrevealed(|change| change.held_with(&mismatch.surplus));
        match (wanted, holder, spare.and_then(|key| self.holder(key))) {
            (_, Some(holder), Some(spare)) if self.should_exchange(holder, spare) => {
                self.exchange(holder, spare);
            }
            (Some(key), holder, Some(spare))
                if self.happens(if holder.is_some() { 0.2 } else { 0.7 }) =>
            {
                self.plan[spare].key = key;
            }
            (_, _, Some(place)) | (_, Some(place), None) if self.happens(0.8) => self.evict(place),
            (Some(key), ..) => {
                let place = self.any_place();
                self.plan[place].key = key;
            }
            _ => self.blindly(),
        }
    }

    /// A player who held a card and was not offered it, as when they must follow suit, gains nothing
    /// by an exchange within their hand.
    fn should_exchange(&mut self, holder: usize, spare: usize) -> bool {
        let audience = self.plan[holder].audience;
        match audience == self.plan[spare].audience {
            false => self.happens(0.9),
            true => self.happens(if audience == Audience::NOBODY { 0.6 } else { 0.15 }),
        }
    }

    fn blindly(&mut self) {
        if !self.plan.is_empty() {
            let place = self.any_place();
            self.evict(place);
        }
    }

    /// Exchanges one hidden outcome for another, or leaves it to be drawn afresh.
    fn evict(&mut self, place: usize) {
        let other = self.any_place();
        if other == place || self.happens(0.3) {
            self.plan[place].key = Key::NOTHING;
        } else {
            self.exchange(place, other);
        }
    }

    fn exchange(&mut self, one: usize, other: usize) {
        (self.plan[one].key, self.plan[other].key) = (self.plan[other].key, self.plan[one].key);
    }

    /// A hidden outcome that has one of these parts. A rare part is the better clue.
    fn whole_with(&mut self, parts: &[Key]) -> Option<Key> {
        let wholes = &self.observed.wholes;
        let known = Vec::from_iter(parts.iter().filter_map(|part| wholes.get(part)));
        if known.is_empty() || self.happens(0.1) {
            return self.any(parts);
        }
        let [one, other] = [self.any(&known)?, self.any(&known)?];
        self.any(if one.len() <= other.len() { one } else { other })
    }

    /// An outcome of the plan that has one of these parts.
    fn held_with(&mut self, parts: &[Key]) -> Option<Key> {
        (0..8).find_map(|_| {
            self.whole_with(parts).filter(|&key| self.plan.iter().any(|hidden| hidden.key == key))
        })
    }

    /// Picks again a few times to avoid an outcome that the seat has seen, which is usually in place already.
    fn unrevealed(&mut self, mut pick: impl FnMut(&mut Self) -> Option<Key>) -> Option<Key> {
        let mut key = pick(self)?;
        for _ in 0..4 {
            if self.observed.revealed.contains(&key) {
                key = pick(self).unwrap_or(key);
            }
        }
        Some(key)
    }

    /// A hidden event that has this outcome. Of several, as after a new deal, a later one is preferred.
    fn holder(&mut self, key: Key) -> Option<usize> {
        let places = (0..self.plan.len()).filter(|&place| self.plan[place].key == key);
        let places = Vec::from_iter(places);
        (!places.is_empty()).then(|| places[self.recent(places.len(), 1)])
    }

    fn any_place(&mut self) -> usize {
        let mut place = self.recent(self.plan.len(), 8);
        for _ in 0..3 {
            if self.observed.revealed.contains(&self.plan[place].key) {
                place = self.recent(self.plan.len(), 8);
            }
        }
        place
    }

    /// One of `count` places, within a window at the end that is `least` wide, or 4, 16, … times that.
    fn recent(&mut self, count: usize, least: usize) -> usize {
        let mut window = least;
        while window < count && self.happens(0.7) {
            window *= 4;
        }
        count - 1 - self.stream.below(window.min(count))
    }

    fn any<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.stream.below(items.len())])
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.stream.unit() < chance
    }
}
