//! The host that plays one turn in every possible way, a way for each run of it.

use std::ops::Range;

use super::{Setback, Words};
use crate::game::digits::count;
use crate::play::lineup::{Kind, Player};
use crate::play::policy::Policy;
use crate::play::recall::{Narrative, Recall};
use crate::play::{Action, Event, Halt, Host, Key};
use crate::random::Stream;

/// A line within a turn is not followed once it is this unlikely, so that a roll may be repeated.
const NEGLIGIBLE: f64 = 1e-15;
const MAX_EVENTS: usize = 10_000;

/// Who makes a seat's choices.
#[derive(Clone, Copy)]
pub enum Control {
    Solver,
    /// One whose odds are known, which is any but a search.
    Player(Player),
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub outcome: usize,
    pub weight: f64,
    /// Only an option has one.
    pub key: Key,
}

/// An event of the run under way.
pub struct Fork {
    pub branches: Range<usize>,
    pub taken: usize,
    /// The chooser and their situation, if the choice is the solver's.
    pub decision: Option<(usize, Key)>,
    before: Place,
}

/// How far a run has come.
#[derive(Clone, Copy)]
pub struct Place {
    pub recall: Recall,
    /// Of the turn's luck so far.
    pub chance: f64,
    pub told: usize,
}

pub struct Walk<'a> {
    pub seats: &'a [Control],
    pub policy: Option<&'a Policy>,
    pub refuses_secrets: bool,
    pub max_branches: usize,
    /// The run follows these, and then takes each new event's first branch.
    pub forks: Vec<Fork>,
    pub branches: Vec<Branch>,
    /// With one, it takes a branch at random instead.
    pub luck: Option<Stream>,
    pub events: usize,
    pub place: Place,
    pub counts: Vec<f64>,
    pub narration: Option<(Narrative, Words)>,
    /// Why the run was stopped, unless it was for being too unlikely.
    pub setback: Option<Setback>,
}

impl Walk<'_> {
    fn give_up<T>(&mut self, setback: Setback) -> Result<T, Halt> {
        self.setback = Some(setback);
        Err(Halt::Enough)
    }

    fn fork(&mut self, event: &Event<'_>) -> Result<Fork, Halt> {
        if self.place.chance < NEGLIGIBLE && event.len() > 1 {
            return Err(Halt::Enough);
        }
        if self.forks.len() == MAX_EVENTS {
            return self.give_up(Setback::Unsolved(format!(
                "One turn can have over {} events; return from `turn` inside its loop, so that equal states are merged.",
                count(MAX_EVENTS)
            )));
        }
        if event.len() > self.max_branches {
            return self.give_up(Setback::Unsolved(format!(
                "One event has {} outcomes, which is over the budget; use a smaller die, or the method simulate.",
                count(event.len())
            )));
        }
        let first = self.branches.len();
        let decision = self.add_branches(event);
        let is_secret = event.aside.is_none() && !event.audience.has_all(self.seats.len());
        if self.refuses_secrets && is_secret && event.len() > 1 {
            return self.give_up(Setback::Secret);
        }
        let branches = first..self.branches.len();
        let taken = first + self.luck.as_mut().map_or(0, |luck| luck.below(branches.len()));
        Ok(Fork { branches, taken, decision, before: self.place })
    }

    fn add_branches(&mut self, event: &Event<'_>) -> Option<(usize, Key)> {
        let (branches, each) = (&mut self.branches, 1.0 / event.len() as f64);
        let branch = |outcome, weight| Branch { outcome, weight, key: Key::NOTHING };
        match event.action {
            Action::Choice { seat, advice, .. } if event.len() > 1 => {
                return self.add_options(event, seat, advice);
            }
            Action::Chance { probability } => {
                let both = [branch(0, 1.0 - probability), branch(1, probability)];
                branches.extend(both.into_iter().filter(|branch| branch.weight > 0.0));
            }
            // Drawing either of two neighbours that are one leaves the same list.
            Action::Draw { items } => (0..items.len()).for_each(|item| match branches.last_mut() {
                Some(last) if item > 0 && items.are_one(item - 1, item) => last.weight += each,
                _ => branches.push(branch(item, each)),
            }),
            _ => branches.extend((0..event.len()).map(|outcome| branch(outcome, each))),
        }
        None
    }

    fn add_options(
        &mut self,
        event: &Event<'_>,
        seat: usize,
        advice: Option<usize>,
    ) -> Option<(usize, Key)> {
        let each = 1.0 / event.len() as f64;
        let option = |outcome| Branch { outcome, weight: each, key: event.key(outcome) };
        let mut options = Vec::from_iter((0..event.len()).map(option));
        let Control::Player(Player { kind, error, .. }) = self.seats[seat] else {
            options.sort_by_key(|option| option.key);
            options.dedup_by_key(|option| option.key);
            self.branches.extend(options.iter().map(|&option| Branch { weight: 1.0, ..option }));
            let situation = self.place.recall.situation(seat, event);
            if let Some((narrative, words)) = self.narration.as_mut().filter(|_| options.len() > 1)
            {
                let known = words.situations.entry(situation);
                known.or_insert_with(|| (seat, narrative.situation(seat, event)));
                for option in &options {
                    words.options.entry(option.key).or_insert_with(|| event.text(option.outcome));
                }
            }
            return Some((seat, situation));
        };
        let mut want = |wanted: &mut dyn Iterator<Item = (usize, f64)>| {
            options.iter_mut().for_each(|option| option.weight *= error);
            wanted.for_each(|(option, share)| options[option].weight += (1.0 - error) * share);
        };
        match (kind, advice) {
            (Kind::FirstLegal, _) => want(&mut [(0, 1.0)].into_iter()),
            (Kind::Strategy(_), Some(option)) => want(&mut [(option, 1.0)].into_iter()),
            (Kind::Perfect, _) => {
                let situation = self.place.recall.situation(seat, event);
                if let Some(prospects) = self.policy.and_then(|policy| policy.at(situation)) {
                    want(&mut prospects.iter().filter_map(|prospect| {
                        Some((event.position(prospect.option)?, prospect.probability))
                    }));
                }
            }
            _ => {}
        }
        self.branches.extend(options.into_iter().filter(|option| option.weight > 0.0));
        None
    }
}

impl Host for Walk<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        self.events += 1;
        if self.events > self.forks.len() {
            let fork = self.fork(event)?;
            self.forks.push(fork);
        }
        let fork = &self.forks[self.events - 1];
        let Branch { outcome, weight, .. } = self.branches[fork.taken];
        let outcome = outcome.min(event.len() - 1);
        // Up to its last fork, a run repeats the one before.
        if self.events == self.forks.len() {
            self.place = Place { chance: fork.before.chance * weight, ..fork.before };
            self.place.recall.observe(event, outcome);
            if let Some((narrative, _)) = &mut self.narration {
                narrative.told.truncate(self.place.told);
                narrative.observe(event, outcome);
                self.place.told = narrative.told.len();
            }
        }
        Ok(outcome)
    }

    fn count(&mut self, metric: usize, amount: f64) {
        if let Some(count) = self.counts.get_mut(metric) {
            *count += amount;
        }
    }
}
