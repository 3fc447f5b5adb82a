//! Runs an imagined game beside what a seat observed, to see whether the two agree.

use std::cmp::Reverse;

use super::catalogue::Catalogue;
use super::line::{Boundary, Kind, Line, Position, Supposition, resume};
use super::mismatch::Mismatch;
use super::observation::Observations;
use super::proposal::Proposal;
use crate::random::Stream;
use crate::tabletop::engine::{Halt, Host, Simulator, Trail};
use crate::tabletop::event::{Action, Event};
use crate::tabletop::key::Key;

/// Halting an engine in mid-turn is slow, so a turn that is no longer needed may run this many events more.
const EVENTS_TO_RUN_ON: u32 = 24;
const REDRAWS: usize = 4;

/// A line that has parted from the observations.
pub struct Draft {
    /// Up to the event that does not fit.
    pub line: Line,
    /// What was planned for the hidden events from there on.
    pub rest: Vec<Supposition>,
    pub mismatch: Box<Mismatch>,
}

impl Draft {
    /// How well it fits: the greater, the better.
    pub fn fit(&self) -> (usize, Option<Reverse<usize>>) {
        (self.line.end.matched, self.mismatch.distance.map(Reverse))
    }
}

/// A line that reaches the seat's current choice, or one that does not.
pub type Verdict = Result<Line, Box<Draft>>;

/// How a rerun's hidden events are to fall.
pub struct Scenario<'a> {
    pub plan: &'a [Supposition],
    /// Outcomes that were changed out of the plan. One of them stands in for a planned outcome that
    /// is gone, so that taking a card from a later hand makes an exchange.
    pub displaced: &'a [Key],
    /// The rerun stops at an outcome that this chain demanded and cannot have.
    pub chain: Option<u32>,
    /// Picks the outcomes that the plan does not.
    pub proposal: Proposal<'a>,
}

impl<'a> Scenario<'a> {
    pub fn unplanned(proposal: Proposal<'a>) -> Self {
        Self { plan: &[], displaced: &[], chain: None, proposal }
    }
}

/// All that it takes to try out lines, for one choice.
pub struct Rerunner<'a, 'm> {
    pub observed: &'a Observations,
    pub catalogue: &'a mut Catalogue,
    pub simulator: &'a mut Simulator<'m>,
    pub stream: &'a mut Stream,
}

impl Rerunner<'_, '_> {
    /// The simulator's steps so far, which is the clock that deadlines are set by.
    pub fn now(&self) -> u64 {
        self.simulator.engine.work()
    }

    /// Plays `from` on to the seat's current choice, or to the first event that does not fit.
    pub fn rerun(&mut self, from: &Line, scenario: Scenario<'_>) -> Result<Verdict, Halt> {
        let Simulator { engine, max_turns, monitor, .. } = &mut *self.simulator;
        monitor.check()?;
        let anchor = from.last_anchor();
        let replayed = from.trail.since(anchor.at.events);
        let mut host = Rerun {
            observed: self.observed,
            catalogue: self.catalogue,
            stream: self.stream,
            replayed: Trail::new(&replayed),
            scenario,
            at: Position { events: anchor.at.events, ..from.end },
            trail: Vec::new(),
            supposed: Vec::new(),
            verdict: None,
            run_on: 0,
            found: Vec::new(),
        };
        let mut last_turn = None;
        let mut play = || {
            resume(anchor.snapshot.as_ref(), &mut **engine, &mut host)?;
            for turns in anchor.at.turns..*max_turns {
                if host.verdict.is_some() {
                    break;
                }
                last_turn = Some(Boundary { turns, events: host.at.events });
                if engine.turn(&mut host)?.is_some() {
                    break;
                }
            }
            Ok(())
        };
        if let Err(halt @ (Halt::Cancelled | Halt::Failed(_))) = play() {
            return Err(halt);
        }
        let Rerun { scenario, at, trail, supposed, verdict, .. } = host;
        let evidence = at.log_likelihood - from.end.log_likelihood;
        let line = Line {
            anchors: from.anchors.clone(),
            trail: from.trail.with(trail),
            supposed: from.supposed.with(supposed),
            end: Position { events: at.events.max(from.end.events), ..at },
            last_turn,
            log_weight: from.log_weight + evidence + scenario.proposal.log_weight(),
        };
        Ok(match verdict.unwrap_or_else(|| Err(Box::default())) {
            Ok(()) => Ok(line),
            Err(mismatch) => Err(Box::new(Draft { line, rest: scenario.plan.to_vec(), mismatch })),
        })
    }
}

struct Rerun<'a, 'p> {
    observed: &'a Observations,
    catalogue: &'a mut Catalogue,
    stream: &'a mut Stream,
    /// From the anchor to the end of the line that is played on.
    replayed: Trail<'a>,
    /// Its plan is what has not been used yet.
    scenario: Scenario<'p>,
    at: Position,
    /// What the rerun adds to the line.
    trail: Vec<u32>,
    supposed: Vec<Supposition>,
    verdict: Option<Result<(), Box<Mismatch>>>,
    run_on: u32,
    /// The result of the latest [`Event::find`].
    found: Vec<usize>,
}

impl Rerun<'_, '_> {
    /// The plan for the next hidden event. Plans are kept in step with the observations, since a
    /// change may add or remove hidden events.
    fn planned(&mut self, kind: Kind) -> Option<Supposition> {
        let (plan, matched) = (self.scenario.plan, self.at.matched);
        self.scenario.plan =
            &plan[plan.iter().take_while(|old| old.at.matched < matched).count()..];
        let is_due = |next: &Supposition| {
            next.at.matched == matched && (next.kind == Kind::Twin) == (kind == Kind::Twin)
        };
        self.scenario.plan.first().copied().filter(is_due)
    }

    fn record(&mut self, supposition: Supposition, was_planned: bool) {
        self.scenario.plan = &self.scenario.plan[usize::from(was_planned)..];
        let twin = if supposition.kind == Kind::Twin { supposition.index } else { 0 };
        self.at.history = self.at.history.then(supposition.key.with(Key::number(twin.into())));
        self.supposed.push(supposition);
    }

    /// The outcome of an event that the seat did not see.
    fn suppose(&mut self, event: &Event<'_>) -> Result<usize, Box<Mismatch>> {
        let (kind, list) = match event.action {
            Action::Message { .. } => return Ok(0),
            Action::Roll { .. } | Action::Rolls(_) | Action::Chance { .. } => (Kind::Die, None),
            Action::Draw { items } => (Kind::Draw, Some(items)),
            Action::Choice { options, .. } => (Kind::Choice, Some(options)),
        };
        let planned = self.planned(kind);
        let (mut outcome, mut demanded_by) = (None, None);
        if let Some(planned) = planned.filter(|planned| planned.key != Key::NOTHING) {
            let index = planned.index as usize;
            let is_in_place = index < event.len()
                && event.look(index) == planned.key
                && event.chance_of(index) > 0.0;
            outcome = if is_in_place { Some(index) } else { self.with_look(event, planned.key) };
            let is_demanded =
                planned.demanded_by.is_some() && planned.demanded_by == self.scenario.chain;
            if outcome.is_some() {
                demanded_by = planned.demanded_by;
            } else if is_demanded && kind != Kind::Die {
                return Err(Mismatch::of_refusal(planned.key, event).into());
            } else if kind == Kind::Draw {
                let displaced = self.scenario.displaced;
                outcome = displaced.iter().rev().find_map(|&key| self.with_look(event, key));
            }
        }
        let is_evicted = planned.is_some_and(|planned| planned.key == Key::NOTHING);
        let outcome = outcome.unwrap_or_else(|| match self.scenario.chain {
            Some(_) if is_evicted => self.another(event),
            _ => self.scenario.proposal.outcome(event, self.stream),
        });
        let (key, index, audience) = (event.look(outcome), outcome as u32, event.audience);
        if let Some(list) = list.filter(|_| !self.catalogue.has(key)) {
            self.catalogue.add(list);
        }
        let supposition = Supposition { key, index, kind, audience, demanded_by, at: self.at };
        self.record(supposition, planned.is_some());
        Ok(outcome)
    }

    /// A random outcome, but seldom one that was just changed, since a repair would learn nothing by it.
    fn another(&mut self, event: &Event<'_>) -> usize {
        let mut outcome = event.at_random(self.stream);
        for _ in 0..REDRAWS {
            if self.scenario.displaced.contains(&event.look(outcome)) {
                outcome = event.at_random(self.stream);
            }
        }
        outcome
    }

    fn with_look(&mut self, event: &Event<'_>, look: Key) -> Option<usize> {
        event.find(look, |outcome| event.look(outcome), &mut self.found);
        self.any_found()
    }

    fn any_found(&mut self) -> Option<usize> {
        match self.found[..] {
            [] => None,
            [only] => Some(only),
            _ => Some(self.found[self.stream.below(self.found.len())]),
        }
    }

    /// One of the outcomes that were found to look like `key`. If they are twins, which one is supposed.
    fn fitting_outcome(&mut self, event: &Event<'_>, key: Key) -> Option<usize> {
        if self.found.iter().all(|&outcome| event.are_one(self.found[0], outcome)) {
            return self.any_found();
        }
        let (kind, twins) = (Kind::Twin, self.found.len());
        let planned = self.planned(kind);
        let kept = planned.filter(|old| old.key == key && (old.index as usize) < twins);
        let index = kept.map_or_else(
            || self.scenario.proposal.twin(twins, self.stream) as u32,
            |old| old.index,
        );
        let (audience, at) = (event.audience, self.at);
        let supposition = Supposition { key, index, kind, audience, demanded_by: None, at };
        self.record(supposition, planned.is_some());
        Some(self.found[index as usize])
    }

    /// The outcome that was observed, or `None` at the seat's current choice.
    fn follow(&mut self, event: &Event<'_>) -> Result<Option<usize>, Box<Mismatch>> {
        let (observation, seat) = (&self.observed.events[self.at.matched], self.observed.seat);
        if observation.category != event.category() {
            return Err(Mismatch::of_outcome(observation, event).into());
        }
        if let Some(question) = &observation.question
            && question.key != event.question()
        {
            return Err(Mismatch::of_question(question, event).into());
        }
        let Some(key) = observation.outcome else { return Ok(None) };
        let chance = event.find(key, |outcome| event.seen_by(seat, outcome), &mut self.found);
        let outcome = self.fitting_outcome(event, key);
        let outcome = outcome.ok_or_else(|| Mismatch::of_outcome(observation, event))?;
        self.at.log_likelihood += libm::log(chance);
        self.at.matched += 1;
        Ok(Some(outcome))
    }
}

impl Host for Rerun<'_, '_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        if let Some(outcome) = self.replayed.next(event) {
            self.at.events += 1;
            return Ok(outcome);
        }
        if self.verdict.is_none() {
            let is_seen = event.audience.has(self.observed.seat);
            match if is_seen { self.follow(event) } else { self.suppose(event).map(Some) } {
                Ok(Some(outcome)) => {
                    self.at.events += 1;
                    self.trail.push(outcome as u32);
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
