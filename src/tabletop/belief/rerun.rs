//! Runs an imagined game beside what a seat observed, to see whether the two agree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::particle::{Hidden, Particle, note_secret};
use super::proposal::Proposal;
use crate::random::Stream;
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::{Action, Audience, Event};
use crate::tabletop::key::Key;

/// Halting an engine in mid-turn is slow, so a turn that is no longer needed may run this many events more.
const EVENTS_TO_RUN_ON: u32 = 24;

/// What one seat learnt of one event.
pub struct Observation {
    category: Key,
    /// For the seat's own choice: a hash of its options, and of what it was shown.
    question: Option<Key>,
    /// `None` for the choice that the seat has yet to make.
    pub outcome: Option<Key>,
    /// The keys of the values in the question, or in the outcome if there is no question. Repair
    /// uses them as clues.
    parts: Vec<Key>,
}

impl Observation {
    pub fn of(event: &Event<'_>, seat: usize, outcome: Option<usize>) -> Self {
        let is_own = event.chooser() == Some(seat);
        let mut parts = Vec::new();
        match outcome {
            Some(outcome) if !is_own => event.parts(outcome, &mut parts),
            _ => question_parts(event, &mut parts),
        }
        let (question, outcome) =
            (is_own.then(|| event.question()), outcome.map(|at| event.seen_by(seat, at)));
        Self { category: event.category(), question, outcome, parts }
    }
}

fn question_parts(event: &Event<'_>, parts: &mut Vec<Key>) {
    if let Action::Choice { options, seen, .. } = event.action {
        options.all_parts(parts);
        parts.sort_unstable();
        seen.all_parts(parts);
    }
}

/// Where an imagined game parts from the observations, and clues to why.
#[derive(Default)]
pub struct Mismatch {
    /// The number of observations that the imagined game did agree with.
    pub matched: usize,
    /// What was observed and is not in the imagined event, and the reverse.
    pub missing: Vec<Key>,
    pub surplus: Vec<Key>,
    /// Whether the seat saw something drawn that the imagined list had lost.
    pub is_draw: bool,
    /// How far the two events are apart, if they are of one category at all.
    pub distance: Option<usize>,
    /// How the hidden events fell, followed by the rest of the plan.
    pub hidden: Vec<Hidden>,
    /// How many twins were picked among.
    pub twins: usize,
}

/// How a rerun's hidden events are to fall.
pub struct Scenario<'a> {
    /// Outcomes for the first hidden events, starting with those of the particle that is played on.
    pub hidden: &'a [Hidden],
    /// As in [`Particle::twins`].
    pub twins: &'a [(usize, usize)],
    /// Picks the outcomes of the remaining hidden events.
    pub proposal: Proposal<'a>,
}

impl<'a> Scenario<'a> {
    pub fn after(particle: &'a Particle, proposal: Proposal<'a>) -> Self {
        Self { hidden: &particle.hidden, twins: &[], proposal }
    }
}

/// All that a seat has to go on.
pub struct Observations {
    pub seat: usize,
    /// While the seat is choosing, the last is that choice.
    pub events: Vec<Observation>,
    /// The outcomes of those events.
    pub revealed: FxHashSet<Key>,
    /// By part, the hidden outcomes that have it: from a card's name to the card, say.
    pub wholes: FxHashMap<Key, Vec<Key>>,
}

impl Observations {
    /// Plays `from` on to the seat's current choice, or to the first event that does not fit.
    pub fn rerun(
        &mut self,
        from: &Particle,
        scenario: Scenario<'_>,
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Result<Particle, Mismatch>, Halt> {
        simulator.monitor.check()?;
        let particle = Particle {
            snapshot: from.snapshot.clone(),
            trail: Vec::new(),
            last_turn: None,
            hidden: from.hidden.clone(),
            twins: from.twins.clone(),
            secrets: from.secrets.clone(),
            ..*from
        };
        let trail = Trail::new(&from.trail);
        let mut host = Rerun {
            observed: self,
            trail,
            scenario,
            stream,
            particle,
            likelihood: 1.0,
            verdict: None,
            run_on: 0,
            found: Vec::new(),
        };
        let mut play = || {
            let mut turns = from.resume(&mut *simulator.engine, &mut host)?;
            while host.verdict.is_none() && turns < simulator.max_turns {
                host.particle.last_turn = Some((turns, host.particle.trail.len()));
                turns += 1;
                if simulator.engine.turn(&mut host)?.is_some() {
                    break;
                }
            }
            Ok(())
        };
        if let Err(halt @ (Halt::Cancelled | Halt::Failed(_))) = play() {
            return Err(halt);
        }
        let Rerun { mut particle, likelihood, verdict, scenario, .. } = host;
        Ok(match verdict.unwrap_or(Err(Mismatch::default())) {
            Ok(()) => {
                particle.log_likelihood += libm::log(likelihood);
                particle.log_weight +=
                    particle.log_likelihood - from.log_likelihood + scenario.proposal.log_weight();
                Ok(particle)
            }
            Err(mismatch) => {
                particle.hidden.extend(scenario.hidden.iter().skip(particle.hidden.len()));
                let Particle { matched, hidden, twins, .. } = particle;
                Err(Mismatch { matched, hidden, twins: twins.len(), ..mismatch })
            }
        })
    }
}

struct Rerun<'a, 'p> {
    observed: &'a mut Observations,
    trail: Trail<'a>,
    scenario: Scenario<'p>,
    stream: &'a mut Stream,
    particle: Particle,
    /// The factor of the likelihood that is not yet in the particle's `log_likelihood`.
    likelihood: f64,
    verdict: Option<Result<(), Mismatch>>,
    run_on: u32,
    /// The result of the latest [`Event::find`].
    found: Vec<usize>,
}

impl Rerun<'_, '_> {
    fn suppose(&mut self, event: &Event<'_>) -> usize {
        if let Action::Message { .. } = event.action {
            return 0;
        }
        let planned = self.scenario.hidden.get(self.particle.hidden.len()).and_then(
            |&Hidden { key, index, .. }| {
                let index = index as usize;
                if index < event.len() && event.look(index) == key && event.chance_of(index) > 0.0 {
                    return Some(index);
                }
                event.find(key, |outcome| event.look(outcome), &mut self.found);
                self.any_found()
            },
        );
        let outcome = planned.unwrap_or_else(|| self.scenario.proposal.outcome(event, self.stream));
        let key = event.look(outcome);
        self.particle.hidden.push(Hidden { key, index: outcome as u32, audience: event.audience });
        if !self.observed.wholes.get(&key).is_some_and(|wholes| wholes.contains(&key)) {
            let mut parts = Vec::new();
            event.parts(outcome, &mut parts);
            parts
                .into_iter()
                .for_each(|part| self.observed.wholes.entry(part).or_default().push(key));
        }
        outcome
    }

    fn any_found(&mut self) -> Option<usize> {
        match self.found[..] {
            [] => None,
            [only] => Some(only),
            _ => Some(self.found[self.stream.below(self.found.len())]),
        }
    }

    /// One of the outcomes that fit an observation. If they are twins, which one was taken is supposed.
    fn fitting_outcome(&mut self, event: &Event<'_>) -> Option<usize> {
        let (found, number) = (&self.found, self.particle.matched);
        if found.iter().all(|&outcome| event.are_one(found[0], outcome)) {
            return self.any_found();
        }
        let planned = self
            .scenario
            .twins
            .iter()
            .find(|(at, outcome)| *at == number && found.contains(outcome));
        let outcome = planned.map_or_else(
            || found[self.scenario.proposal.twin(found.len(), self.stream)],
            |&(_, outcome)| outcome,
        );
        self.particle.twins.push((number, outcome));
        Some(outcome)
    }

    /// The outcome that was observed, or `None` at the seat's current choice.
    fn follow(&mut self, event: &Event<'_>) -> Result<Option<usize>, Mismatch> {
        let observation = &self.observed.events[self.particle.matched];
        if observation.category != event.category() {
            return Err(Mismatch::default());
        }
        if observation.question.is_some_and(|question| question != event.question()) {
            let mut imagined = Vec::new();
            question_parts(event, &mut imagined);
            return Err(compare(&observation.parts, &imagined, true));
        }
        let Some(key) = observation.outcome else { return Ok(None) };
        let seat = self.observed.seat;
        let chance = event.find(key, |outcome| event.seen_by(seat, outcome), &mut self.found);
        let outcome = self.fitting_outcome(event).ok_or_else(|| {
            let mut imagined = Vec::new();
            match event.action {
                Action::Draw { items } => {
                    let (missing, surplus) = (vec![key], items.looks().collect());
                    let distance = Some(1);
                    return Mismatch {
                        missing,
                        surplus,
                        is_draw: true,
                        distance,
                        ..Mismatch::default()
                    };
                }
                Action::Choice { options: values, .. } | Action::Message { values } => {
                    values.all_parts(&mut imagined);
                }
                Action::Roll { .. } | Action::Chance { .. } => return Mismatch::default(),
            }
            let observation = &self.observed.events[self.particle.matched];
            compare(&observation.parts, &imagined, event.chooser().is_none())
        })?;
        self.likelihood *= chance;
        if self.likelihood < 1e-150 {
            self.particle.log_likelihood += libm::log(std::mem::replace(&mut self.likelihood, 1.0));
        }
        self.particle.matched += 1;
        Ok(Some(outcome))
    }
}

/// `must_be_equal` is false where the observed parts need only be among the imagined ones.
fn compare(observed: &[Key], imagined: &[Key], must_be_equal: bool) -> Mismatch {
    let less = |keys: &[Key], others: &[Key]| {
        let mut left = FxHashMap::<Key, usize>::default();
        others.iter().for_each(|&key| *left.entry(key).or_default() += 1);
        let mut is_matched =
            |key| left.get_mut(key).filter(|left| **left > 0).map(|left| *left -= 1);
        Vec::from_iter(keys.iter().filter(|&key| is_matched(key).is_none()).copied())
    };
    let (mut missing, mut surplus) = (less(observed, imagined), less(imagined, observed));
    if !must_be_equal {
        return Mismatch { distance: Some(missing.len()), missing, surplus, ..Mismatch::default() };
    }
    let pairs = observed.iter().copied().zip(imagined.iter().copied());
    let misplaced = Vec::from_iter(pairs.filter(|(observed, imagined)| observed != imagined));
    // Having the right things counts for more than having them in order.
    let distance = Some((missing.len() + surplus.len()) * (observed.len() + 1) + misplaced.len());
    // In the wrong order, every table is missing as a whole, so such pairs are clues as well.
    if let Some(&(observed, imagined)) = misplaced.last() {
        missing.push(observed);
        surplus.push(imagined);
    }
    Mismatch { missing, surplus, distance, ..Mismatch::default() }
}

impl Host for Rerun<'_, '_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if let Some(outcome) = self.trail.next(event) {
            self.particle.trail.push(outcome as u32);
            return Ok(outcome);
        }
        if self.verdict.is_none() {
            let seat = self.observed.seat;
            let is_seen = event.audience.has(seat);
            match if is_seen { self.follow(event) } else { Ok(Some(self.suppose(event))) } {
                Ok(Some(outcome)) => {
                    if event.audience != Audience::EVERYONE {
                        note_secret(&mut self.particle.secrets, event, outcome);
                        self.particle.secrets[seat] = Key::NOTHING;
                    }
                    self.particle.trail.push(outcome as u32);
                    return Ok(outcome);
                }
                verdict => self.verdict = Some(verdict.map(drop)),
            }
        }
        self.run_on += 1;
        if self.run_on > EVENTS_TO_RUN_ON {
            Err(Halt::Enough)
        } else {
            Ok(event.at_random(self.stream))
        }
    }
}
