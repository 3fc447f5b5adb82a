//! Picks the hidden outcomes of a line to change, and what to change them to.
//!
//! The mismatch usually says what to try: if a player was seen to play a card that the line did not
//! give them, it takes the place of one that the line offered instead. Recent outcomes are tried first,
//! since they are the likeliest to be wrong and the cheapest to rerun. These are only heuristics, and
//! a rerun judges each change.

use itertools::Itertools;

use super::blame::{Failures, may_hold, shown};
use super::catalogue::Catalogue;
use super::line::{Kind, Line, Supposition};
use super::mismatch::{Fault, Mismatch};
use super::observation::Observations;
use super::rerun::Rerunner;
use crate::random::Stream;
use crate::tabletop::key::Key;

/// The number of latest outcomes that may be changed. It doubles after each so many fruitless chains.
const WINDOW: usize = 64;
const CHAINS_TO_WIDEN: usize = 4;
/// The fruitless chains after which the heuristics are sometimes set aside.
const CHAINS_TO_DOUBT: usize = 6;
/// Powers of an outcome's age, by which its weight is divided. Each failure brings one more into use.
const DECAYS: [usize; 12] = [4, 2, 1, 4, 2, 1, 4, 2, 4, 2, 1, 0];
/// A list of fewer cards could have come from too many places to trace it.
const MIN_TRACED: usize = 3;

/// The latest suppositions of a line, about to be changed. A *place* is an index into them, and a
/// *card* is any value in the [`Catalogue`].
pub struct Change<'a> {
    line: &'a Line,
    plan: Vec<Supposition>,
    /// By place, whether the seat seems to have been shown that very outcome since.
    is_shown: Vec<bool>,
    /// By place, how readily it is changed.
    weights: Vec<f64>,
    first_changed: Option<usize>,
    displaced: &'a mut Vec<Key>,
    failures: &'a Failures,
    observed: &'a Observations,
    catalogue: &'a Catalogue,
    stream: &'a mut Stream,
}

impl<'a> Change<'a> {
    /// The more `failures` there have been, the further back the change may reach.
    pub fn new(
        line: &'a Line,
        failures: &'a Failures,
        displaced: &'a mut Vec<Key>,
        Rerunner { observed, catalogue, stream, .. }: &'a mut Rerunner<'_, '_>,
    ) -> Self {
        let window = WINDOW << stream.below(1 + failures.chains / CHAINS_TO_WIDEN).min(16);
        let plan = line.supposed.since(line.supposed.len().saturating_sub(window));
        let (weights, first_changed) = (Vec::new(), None);
        Self {
            line,
            is_shown: shown(&plan, line.end.matched, observed),
            plan,
            weights,
            first_changed,
            displaced,
            failures,
            observed,
            catalogue,
            stream,
        }
    }

    /// The line up to the first change, and the plan from there on. `None` if nothing was changed.
    pub fn finish(mut self) -> Option<(Line, Vec<Supposition>)> {
        let plan = self.plan.split_off(self.first_changed?);
        Some((self.line.cut(plan[0].at, self.line.supposed.len() - plan.len()), plan))
    }

    /// Changes an outcome or two with no regard to any mismatch.
    pub fn at_random(&mut self) {
        let decay = 1 + self.stream.below(2);
        self.weigh(decay, None);
        self.evict_any();
    }

    /// Makes a change that may mend the mismatch, as a link of this `chain`. If the mismatch
    /// suggests none, the first link changes something at random, and a later one gives up.
    pub fn towards(&mut self, mismatch: &Mismatch, chain: u32, is_first: bool) {
        let decay = DECAYS[self.stream.below(DECAYS.len().min(1 + self.failures.chains))];
        self.weigh(decay, Some(chain));
        if !is_first || self.failures.chains == 0 || self.happens(0.9) {
            match mismatch.fault {
                Fault::Exhausted => self.give_back(mismatch),
                Fault::NotOffered(seat) => self.offer(mismatch, seat, chain),
                Fault::Different => self.correct(mismatch, chain),
            }
        }
        if is_first && self.first_changed.is_none() {
            self.evict_any();
            while self.failures.chains >= CHAINS_TO_DOUBT && self.happens(0.4) {
                self.evict_any();
            }
        }
    }

    /// Weights fall with the power `decay` of an outcome's age. An outcome is seldom wrong if the seat
    /// has since been shown it, or if a repair asked for it, and a chain does not undo its own work.
    fn weigh(&mut self, decay: usize, chain: Option<u32>) {
        let has_doubts = self.failures.chains >= CHAINS_TO_DOUBT && self.happens(0.15);
        let weight = |(old, &is_shown): (&Supposition, &bool)| {
            let age = (4 + self.line.end.matched - old.at.matched) as f64;
            let doubt = match old.demanded_by {
                Some(_) if old.demanded_by == chain => 0.0,
                _ if has_doubts => 1.0,
                _ if is_shown || old.kind == Kind::Twin => 0.003,
                Some(_) => 0.3,
                None => 1.0,
            };
            doubt * self.failures.discount(old) / std::iter::repeat_n(age, decay).product::<f64>()
        };
        self.weights = self.plan.iter().zip(&self.is_shown).map(weight).collect();
    }

    /// Returns an item to the list that it is missing from, by drawing another in its place.
    fn give_back(&mut self, mismatch: &Mismatch) {
        let is_holder = |old: &Supposition| old.kind == Kind::Draw && mismatch.missing == [old.key];
        let Some(holder) = self.pick(is_holder) else { return };
        let (left, held, now) = (&mismatch.surplus, self.plan[holder].key, self.line.end.matched);
        let mut spares = left.clone();
        let (displaced, observed, catalogue) =
            (self.displaced.clone(), self.observed, self.catalogue);
        self.prefer(&mut spares, 0.8, |key| displaced.contains(&key));
        self.prefer(&mut spares, 0.9, |key| observed.sightings(key, now).is_empty());
        self.prefer(&mut spares, 0.8, |key| catalogue.are_akin(key, held));
        let spare = self.any(&spares).unwrap_or(Key::NOTHING);
        self.set(holder, spare, None);
    }

    /// Lets `seat` have an option that it was not offered.
    fn offer(&mut self, mismatch: &Mismatch, seat: usize, chain: u32) {
        let (wanted, suspects) = (self.wanted(mismatch), self.suspects(mismatch));
        let is_theirs = |old: &Supposition| old.kind == Kind::Draw && old.audience.has(seat);
        let is_held =
            self.plan.iter().zip(&self.is_shown).any(|(old, is_shown)| {
                wanted.first() == Some(&old.key) && is_theirs(old) && !is_shown
            });
        // A player who holds a card and may not play it, as when they must follow suit, must lose
        // the cards that they were offered.
        if is_held && self.happens(0.8) {
            for &suspect in &suspects {
                if let Some(place) = self.pick(|old| old.key == suspect && is_theirs(old)) {
                    self.evict(place);
                }
            }
            return;
        }
        let traced = self.trace(&self.cards(&mismatch.imagined)).filter(|_| self.happens(0.7));
        for (place, (weight, old)) in self.weights.iter_mut().zip(&self.plan).enumerate() {
            let is_likely =
                traced.as_ref().map_or(is_theirs(old), |traced| traced.contains(&place));
            *weight *= if is_likely { 1.0 } else { 0.02 };
        }
        self.replace(&wanted, suspects, chain);
    }

    /// Makes a message, or the seat's own question, more like the observed one.
    fn correct(&mut self, mismatch: &Mismatch, chain: u32) {
        let [observed, imagined] =
            [&mismatch.observed, &mismatch.imagined].map(|parts| self.cards(parts));
        let names_no_card = observed.is_empty() && imagined.is_empty();
        if observed.len() == imagined.len() && observed != imagined {
            // A hand that is shown can be put right at once, in its order.
            if let Some(places) = self.trace(&imagined)
                && self.happens(if self.failures.chains < 2 { 1.0 } else { 0.3 })
            {
                for (place, key) in places.into_iter().zip(observed) {
                    self.set(place, key, Some(chain));
                }
                return;
            }
            if self.cards(&mismatch.missing).is_empty() {
                let misplaced =
                    observed.into_iter().zip(imagined).filter(|(one, other)| one != other);
                let pair = self.any(&misplaced.collect_vec());
                let holders = pair.map(|(one, other)| [one, other].map(|key| self.holder(key)));
                if let Some([Some(one), Some(other)]) = holders {
                    self.exchange(one, other);
                }
                return;
            }
        }
        if names_no_card && self.happens(0.8) && self.vary(chain).is_some() {
            return;
        }
        let observation = self.observed.events.get(self.line.end.matched);
        if let Some(message) = observation.filter(|observation| observation.chooser.is_none()) {
            for (weight, old) in self.weights.iter_mut().zip(&self.plan) {
                *weight *= if may_hold(message.holders, old) { 1.0 } else { 0.1 };
            }
        }
        let (wanted, suspects) = (self.wanted(mismatch), self.suspects(mismatch));
        self.replace(&wanted, suspects, chain);
    }

    /// An answer that names no card may be about a part that the event before it named, as when a
    /// player asks who has hearts. So this gives a card that part, or takes it away, and keeps another.
    fn vary(&mut self, chain: u32) -> Option<()> {
        let (catalogue, before) = (self.catalogue, self.line.end.matched.checked_sub(1)?);
        let named = self.observed.events[before].parts.iter().copied();
        let part =
            self.any(&named.filter(|&part| catalogue.with_part(part).len() > 1).collect_vec())?;
        // Any card that is still hidden is as likely to be the one.
        self.weigh(1, Some(chain));
        let place = self.pick(|old| old.kind == Kind::Draw)?;
        let (held, having) = (self.plan[place].key, catalogue.with_part(part));
        let mut others = if having.contains(&held) {
            let akin = catalogue.parts_of(held).iter().flat_map(|&part| catalogue.with_part(part));
            akin.copied().filter(|card| !having.contains(card)).collect()
        } else {
            having.to_vec()
        };
        self.prefer(&mut others, 0.7, |card| catalogue.are_akin(card, held));
        let other = self.any(&others)?;
        self.set(place, other, Some(chain));
        Some(())
    }

    /// Puts the `wanted` outcomes in place of `suspects`, as far as there are any.
    fn replace(&mut self, wanted: &[Key], mut suspects: Vec<Key>, chain: u32) {
        if wanted.is_empty() || (self.failures.chains > 0 && self.happens(0.1)) {
            let suspect = self.pick(|old| suspects.contains(&old.key));
            return suspect.into_iter().for_each(|place| self.evict(place));
        }
        let count = if self.failures.chains == 0 || self.happens(0.3) { wanted.len() } else { 1 };
        let first = self.stream.below(wanted.len());
        for &key in wanted.iter().cycle().skip(first).take(count) {
            let suspect = self.pick(|old| old.key != key && suspects.contains(&old.key));
            let suspect = suspect.filter(|_| self.failures.chains == 0 || self.happens(0.7));
            let Some(place) = suspect.or_else(|| self.pick(|old| old.key != key)) else { return };
            if let Some(at) = suspects.iter().position(|&key| key == self.plan[place].key) {
                suspects.swap_remove(at);
            }
            self.set(place, key, Some(chain));
        }
    }

    /// The outcomes that the missing parts call for: cards, or a card with such a part, or a die's face.
    fn wanted(&mut self, mismatch: &Mismatch) -> Vec<Key> {
        let cards = self.cards(&mismatch.missing);
        if !cards.is_empty() && (self.failures.chains == 0 || self.happens(0.9)) {
            return cards;
        }
        let sharing = self.sharing(&mismatch.missing);
        let has_dice = self.plan.iter().any(|old| old.kind == Kind::Die);
        let is_die = has_dice && (sharing.is_empty() || self.happens(0.5));
        self.any(if is_die { &mismatch.missing } else { sharing }).into_iter().collect()
    }

    /// The outcomes that the surplus parts may have come from.
    fn suspects(&mut self, mismatch: &Mismatch) -> Vec<Key> {
        let mut suspects = mismatch.surplus.clone();
        if !suspects.iter().any(|&key| self.catalogue.has(key)) {
            suspects.extend(self.sharing(&mismatch.surplus));
        }
        suspects
    }

    fn cards(&self, parts: &[Key]) -> Vec<Key> {
        parts.iter().copied().filter(|&part| self.catalogue.has(part)).collect()
    }

    /// The cards that have one of these parts. A rare part is the better clue.
    fn sharing(&mut self, parts: &[Key]) -> &'a [Key] {
        let known = parts
            .iter()
            .map(|&part| self.catalogue.with_part(part))
            .filter(|cards| !cards.is_empty())
            .collect_vec();
        let two = [self.any(&known), self.any(&known)];
        two.into_iter().flatten().min_by_key(|cards| cards.len()).unwrap_or_default()
    }

    /// The places where these cards were drawn, if one audience lately drew them all in this order.
    fn trace(&self, cards: &[Key]) -> Option<Vec<usize>> {
        if cards.len() < MIN_TRACED {
            return None;
        }
        let draws = || self.plan.iter().enumerate().rev().filter(|(_, old)| old.kind == Kind::Draw);
        let mut audiences = Vec::new();
        for (_, old) in draws() {
            if !audiences.contains(&old.audience) {
                audiences.push(old.audience);
            }
        }
        audiences.into_iter().find_map(|audience| {
            let mut theirs =
                draws().filter(|(_, old)| old.audience == audience).take(2 * cards.len() + 3);
            let place = |&card| Some(theirs.find(|(_, old)| old.key == card)?.0);
            let places: Option<Vec<usize>> = cards.iter().rev().map(place).collect();
            Some(places?.into_iter().rev().collect())
        })
    }

    fn evict_any(&mut self) {
        if let Some(place) = self.pick(|_| true) {
            self.evict(place);
        }
    }

    /// Exchanges an outcome for one that another audience drew, or leaves it to chance.
    fn evict(&mut self, place: usize) {
        let Supposition { key, kind, audience, .. } = self.plan[place];
        let is_partner =
            |old: &Supposition| old.kind == kind && old.audience != audience && old.key != key;
        match self.pick(is_partner).filter(|_| kind == Kind::Draw && self.happens(0.7)) {
            Some(other) => self.exchange(place, other),
            None => self.set(place, Key::NOTHING, None),
        }
    }

    fn exchange(&mut self, one: usize, other: usize) {
        let keys = [one, other].map(|place| self.plan[place].key);
        self.set(one, keys[1], None);
        self.set(other, keys[0], None);
    }

    fn set(&mut self, place: usize, key: Key, demanded_by: Option<u32>) {
        let old = &mut self.plan[place];
        if old.key != key {
            self.displaced.push(old.key);
        }
        (old.key, old.demanded_by, self.weights[place]) = (key, demanded_by, 0.0);
        self.first_changed = Some(self.first_changed.map_or(place, |first| first.min(place)));
    }

    fn holder(&mut self, key: Key) -> Option<usize> {
        self.pick(|old| old.key == key)
    }

    /// One of the eligible places, by weight.
    fn pick(&mut self, is_eligible: impl Fn(&Supposition) -> bool) -> Option<usize> {
        let (plan, weights) = (&self.plan, &self.weights);
        let places = || (0..plan.len()).filter(|&at| weights[at] > 0.0 && is_eligible(&plan[at]));
        let mut point = self.stream.unit() * places().map(|place| weights[place]).sum::<f64>();
        places().find(|&place| {
            point -= weights[place];
            point < 0.0
        })
    }

    /// With this `chance`, keeps only the keys that pass the test, unless none does.
    fn prefer(&mut self, keys: &mut Vec<Key>, chance: f64, is_preferred: impl Fn(Key) -> bool) {
        if keys.iter().any(|&key| is_preferred(key)) && self.happens(chance) {
            keys.retain(|&key| is_preferred(key));
        }
    }

    fn any<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.stream.below(items.len())])
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.stream.unit() < chance
    }
}
