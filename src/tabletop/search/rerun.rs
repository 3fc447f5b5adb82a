//! Runs an imagined game beside what a seat observed, to see whether the two agree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Imagination;
use super::guess::{Guess, Hidden, Trail, note_secret};
use super::proposal::Proposal;
use crate::random::Stream;
use crate::tabletop::{Action, Audience, Engine, Event, Halt, Host, Key};

/// Stopping in mid-turn costs as much as many events, so a turn may run on for this many.
const EVENTS_TO_RUN_ON: u32 = 24;

/// What one seat learnt of one event.
pub struct Observation {
    sort: Key,
    /// For the seat's own choice, what it was asked.
    question: Option<Key>,
    /// `None` for the choice that it has yet to make.
    pub outcome: Option<Key>,
    /// What the question is made of or, for an event with none, the outcome.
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
        Self { sort: event.sort(), question, outcome, parts }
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
    /// The observations that it did agree with.
    pub matched: usize,
    /// What was observed and is not in the imagined event, and the reverse.
    pub missing: Vec<Key>,
    pub surplus: Vec<Key>,
    /// Whether the seat saw something drawn that the imagined list had lost.
    pub is_draw: bool,
    /// How far the two events are apart, if they are of one sort at all.
    pub distance: Option<usize>,
    /// How the hidden events fell, followed by the rest of the plan.
    pub hidden: Vec<Hidden>,
    /// How many twins were picked among.
    pub twins: usize,
}

/// How a rerun's hidden events are to fall.
pub struct Plan<'a> {
    /// It begins with those of the guess that is carried on.
    pub hidden: &'a [Hidden],
    /// As in [`Guess::twins`].
    pub twins: &'a [(usize, usize)],
    /// For all the rest.
    pub proposal: Proposal<'a>,
}

impl<'a> Plan<'a> {
    pub fn after<E: Engine>(guess: &'a Guess<E>, proposal: Proposal<'a>) -> Self {
        Self { hidden: &guess.hidden, twins: &[], proposal }
    }
}

/// All that a seat has to go on.
pub struct Evidence {
    pub seat: usize,
    /// While it thinks, the last is the choice before it.
    pub observations: Vec<Observation>,
    /// The outcomes among them.
    pub revealed: FxHashSet<Key>,
    /// By part, the hidden outcomes that have it: from a card's name to the card, say.
    pub wholes: FxHashMap<Key, Vec<Key>>,
}

impl Evidence {
    /// Carries `from` on to the choice before the seat.
    pub fn rerun<E: Engine>(
        &mut self,
        from: &Guess<E>,
        plan: Plan<'_>,
        imagination: &mut Imagination<'_, E>,
        stream: &mut Stream,
    ) -> Result<Result<Guess<E>, Mismatch>, Halt> {
        imagination.monitor.check()?;
        let guess = Guess {
            snapshot: from.snapshot.clone(),
            trail: Vec::new(),
            last_turn: None,
            hidden: from.hidden.clone(),
            twins: from.twins.clone(),
            secrets: from.secrets.clone(),
            ..*from
        };
        let trail = Trail(from.trail.iter());
        let mut host = Rerun {
            evidence: self,
            trail,
            plan,
            stream,
            guess,
            likelihood: 1.0,
            verdict: None,
            run_on: 0,
            found: Vec::new(),
        };
        let mut play = || {
            let mut turns = from.resume(imagination.engine, &mut host)?;
            while host.verdict.is_none() && turns < imagination.max_turns {
                host.guess.last_turn = Some((turns, host.guess.trail.len()));
                turns += 1;
                if imagination.engine.turn(&mut host)?.is_some() {
                    break;
                }
            }
            Ok(())
        };
        if let Err(halt @ (Halt::Cancelled | Halt::Failed(_))) = play() {
            return Err(halt);
        }
        let Rerun { mut guess, likelihood, verdict, plan, .. } = host;
        Ok(match verdict.unwrap_or(Err(Mismatch::default())) {
            Ok(()) => {
                guess.log_likelihood += libm::log(likelihood);
                guess.log_weight +=
                    guess.log_likelihood - from.log_likelihood + plan.proposal.log_weight();
                Ok(guess)
            }
            Err(mismatch) => {
                guess.hidden.extend(plan.hidden.iter().skip(guess.hidden.len()));
                let Guess { observed: matched, hidden, twins, .. } = guess;
                Err(Mismatch { matched, hidden, twins: twins.len(), ..mismatch })
            }
        })
    }
}

struct Rerun<'a, 'p, E: Engine> {
    evidence: &'a mut Evidence,
    trail: Trail<'a>,
    plan: Plan<'p>,
    stream: &'a mut Stream,
    guess: Guess<E>,
    /// The part that is not yet in the guess's logarithm.
    likelihood: f64,
    verdict: Option<Result<(), Mismatch>>,
    run_on: u32,
    /// The outcomes that were last looked for.
    found: Vec<usize>,
}

impl<E: Engine> Rerun<'_, '_, E> {
    fn suppose(&mut self, event: &Event<'_>) -> usize {
        if let Action::Message { .. } = event.action {
            return 0;
        }
        let planned = self.plan.hidden.get(self.guess.hidden.len()).and_then(
            |&Hidden { key, index, .. }| {
                let index = index as usize;
                if index < event.len() && event.look(index) == key && event.chance_of(index) > 0.0 {
                    return Some(index);
                }
                event.find(key, |outcome| event.look(outcome), &mut self.found);
                self.any_found()
            },
        );
        let outcome = planned.unwrap_or_else(|| self.plan.proposal.outcome(event, self.stream));
        let key = event.look(outcome);
        self.guess.hidden.push(Hidden { key, index: outcome as u32, audience: event.audience });
        if !self.evidence.wholes.get(&key).is_some_and(|wholes| wholes.contains(&key)) {
            let mut parts = Vec::new();
            event.parts(outcome, &mut parts);
            parts
                .into_iter()
                .for_each(|part| self.evidence.wholes.entry(part).or_default().push(key));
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

    /// One of the outcomes that fit an observation. If they are twins, which one is a guess.
    fn fitting_outcome(&mut self, event: &Event<'_>) -> Option<usize> {
        let (found, observed) = (&self.found, self.guess.observed);
        if found.iter().all(|&outcome| event.are_one(found[0], outcome)) {
            return self.any_found();
        }
        let planned =
            self.plan.twins.iter().find(|(at, outcome)| *at == observed && found.contains(outcome));
        let outcome = planned.map_or_else(
            || found[self.plan.proposal.twin(found.len(), self.stream)],
            |&(_, outcome)| outcome,
        );
        self.guess.twins.push((observed, outcome));
        Some(outcome)
    }

    /// The outcome that was observed, or `None` at the choice before the seat.
    fn follow(&mut self, event: &Event<'_>) -> Result<Option<usize>, Mismatch> {
        let observation = &self.evidence.observations[self.guess.observed];
        if observation.sort != event.sort() {
            return Err(Mismatch::default());
        }
        if observation.question.is_some_and(|question| question != event.question()) {
            let mut imagined = Vec::new();
            question_parts(event, &mut imagined);
            return Err(compare(&observation.parts, &imagined, true));
        }
        let Some(key) = observation.outcome else { return Ok(None) };
        let seat = self.evidence.seat;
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
            let observation = &self.evidence.observations[self.guess.observed];
            compare(&observation.parts, &imagined, event.chooser().is_none())
        })?;
        self.likelihood *= chance;
        if self.likelihood < 1e-150 {
            self.guess.log_likelihood += libm::log(std::mem::replace(&mut self.likelihood, 1.0));
        }
        self.guess.observed += 1;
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

impl<E: Engine> Host for Rerun<'_, '_, E> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if let Some(outcome) = self.trail.next(event) {
            self.guess.trail.push(outcome as u32);
            return Ok(outcome);
        }
        if self.verdict.is_none() {
            let seat = self.evidence.seat;
            let is_seen = event.audience.has(seat);
            match if is_seen { self.follow(event) } else { Ok(Some(self.suppose(event))) } {
                Ok(Some(outcome)) => {
                    if event.audience != Audience::EVERYONE {
                        note_secret(&mut self.guess.secrets, event, outcome);
                        self.guess.secrets[seat] = Key::NOTHING;
                    }
                    self.guess.trail.push(outcome as u32);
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
