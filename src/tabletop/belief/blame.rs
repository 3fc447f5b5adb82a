//! Evidence that a supposition is not the one to blame for a mismatch.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::line::{Kind, Supposition};
use super::observation::Observations;
use super::rerun::Draft;
use crate::tabletop::event::Audience;

/// What has been tried on one mismatch, in vain.
#[derive(Default)]
pub struct Failures {
    pub chains: usize,
    /// By the number of an event, as in [`Self::discount`].
    discounts: FxHashMap<usize, f64>,
}

impl Failures {
    /// Notes that changing a supposition of `before` led to `after`, which fits no better. A change
    /// that broke what had fitted says most.
    pub fn note(&mut self, changed: &Supposition, before: &Draft, after: &Draft) {
        *self.discounts.entry(changed.at.events).or_insert(1.0) *=
            match after.fit().cmp(&before.fit()) {
                _ if after.line.end.matched < before.line.end.matched => 0.4,
                Ordering::Less => 0.7,
                _ => 0.8,
            };
    }

    /// A factor for the weight of a supposition, which falls each time that changing it is no help.
    pub fn discount(&self, old: &Supposition) -> f64 {
        self.discounts.get(&old.at.events).copied().unwrap_or(1.0)
    }
}

/// Whether an outcome went to one of these seats.
pub fn may_hold(holders: Audience, old: &Supposition) -> bool {
    holders == Audience::EVERYONE || holders.and(old.audience) != Audience::NOBODY
}

/// By place, whether one of the observations before `end` seems to have shown that outcome. Each
/// sighting accounts for one outcome of a kind, so of two equal cards one may be left.
pub fn shown(plan: &[Supposition], end: usize, observed: &Observations) -> Vec<bool> {
    let mut used = FxHashSet::default();
    let is_shown = |old: &Supposition| {
        if old.kind == Kind::Twin {
            return false;
        }
        let since = observed.sightings(old.key, old.at.matched);
        since.iter().take_while(|sighting| sighting.number < end).any(|sighting| {
            may_hold(sighting.holders, old) && used.insert((std::ptr::from_ref(sighting), old.kind))
        })
    };
    let mut shown = plan.iter().rev().map(is_shown).collect_vec();
    shown.reverse();
    shown
}
