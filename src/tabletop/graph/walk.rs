//! The host that plays one turn in every possible way. The turn is run once for each way, depth first.

use std::ops::Range;

use indexmap::IndexSet;

use super::exploration::{Control, Exploration};
use super::structure::{Setback, Words};
use crate::english::count;
use crate::game::{MAX_KEYS, MetricKey, check_keys};
use crate::random::Stream;
use crate::tabletop::agent::Seat;
use crate::tabletop::engine::{Halt, Host, LazyKey};
use crate::tabletop::event::{Action, Event};
use crate::tabletop::key::Key;
use crate::tabletop::narration::Narrative;
use crate::tabletop::policy::Policy;
use crate::tabletop::recall::Recall;

/// A line within a turn is not followed once it is this unlikely, so that a roll may be repeated.
const NEGLIGIBLE: f64 = 1e-15;
const MAX_EVENTS: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Branch {
    pub outcome: usize,
    pub weight: f64,
    /// The option's key, if the branch is one of the solver's options.
    pub key: Key,
    /// Whether the option stands for several twins, among which chance then picks.
    is_shared: bool,
}

/// An event of the run under way.
pub struct Fork {
    pub branches: Range<usize>,
    pub taken: usize,
    /// The chooser and their situation, if the choice is the solver's.
    pub decision: Option<(usize, Key)>,
    before: Cursor,
}

/// How far a run has come.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub recall: Recall,
    /// The probability of the turn's outcomes so far.
    pub chance: f64,
    /// The length of the narrative.
    pub told: usize,
}

pub struct Walk<'a> {
    pub exploration: Exploration<'a>,
    /// The run follows these, and then takes each new event's first branch.
    pub forks: Vec<Fork>,
    pub branches: Vec<Branch>,
    /// If this is set, each new event takes a branch at random instead.
    pub luck: Option<Stream>,
    pub events: usize,
    pub cursor: Cursor,
    pub counts: Vec<f64>,
    /// The run's counts by key, each with its key's place in `keys`.
    pub by_key: Vec<(usize, f64)>,
    pub keys: IndexSet<MetricKey>,
    pub narration: Option<(Narrative, Words)>,
    /// Why the run was stopped, unless it was for being too unlikely.
    pub setback: Option<Setback>,
    pub has_met_unknown_twins: bool,
}

impl Branch {
    fn new(outcome: usize, weight: f64) -> Self {
        Self { outcome, weight, key: Key::NOTHING, is_shared: false }
    }
}

impl<'a> Walk<'a> {
    pub fn new(exploration: Exploration<'a>) -> Self {
        let Exploration { policy, memory, layouts, .. } = exploration;
        let recall = policy.map_or(Recall::new(memory, layouts), Policy::recall);
        Self {
            exploration,
            forks: Vec::new(),
            branches: Vec::new(),
            luck: None,
            events: 0,
            cursor: Cursor { recall, chance: 1.0, told: 0 },
            counts: vec![0.0; exploration.metrics],
            by_key: Vec::new(),
            keys: IndexSet::new(),
            narration: None,
            setback: None,
            has_met_unknown_twins: false,
        }
    }

    /// Sets the last fork that has a branch left to that branch. Returns false after the last way.
    /// `leave` is shown each fork as one of its branches is done with.
    pub fn advance(&mut self, mut leave: impl FnMut(&Fork, &[Branch])) -> bool {
        while let Some(fork) = self.forks.last_mut() {
            leave(fork, &self.branches);
            fork.taken += 1;
            if fork.taken < fork.branches.end {
                return true;
            }
            self.branches.truncate(fork.branches.start);
            self.forks.pop();
        }
        false
    }

    /// The branch of the run's next fork, which `add` makes if it is new. Also returns whether
    /// that fork is the last so far: up to there, a run repeats the one before.
    fn next_branch(
        &mut self,
        add: impl FnOnce(&mut Self) -> Result<Option<(usize, Key)>, Halt>,
    ) -> Result<(Branch, bool), Halt> {
        self.events += 1;
        if self.events > self.forks.len() {
            let first = self.branches.len();
            let decision = add(self)?;
            let branches = first..self.branches.len();
            let taken = first + self.luck.as_mut().map_or(0, |luck| luck.below(branches.len()));
            self.forks.push(Fork { branches, taken, decision, before: self.cursor });
        }
        let fork = &self.forks[self.events - 1];
        let (branch, is_last) = (self.branches[fork.taken], self.events == self.forks.len());
        if is_last {
            self.cursor = Cursor { chance: fork.before.chance * branch.weight, ..fork.before };
        }
        Ok((branch, is_last))
    }

    fn give_up<T>(&mut self, setback: Setback) -> Result<T, Halt> {
        self.setback = Some(setback);
        Err(Halt::Enough)
    }

    fn fork(&mut self, event: &Event<'_>) -> Result<Option<(usize, Key)>, Halt> {
        let Exploration { controls, refuses_secrets, budget, .. } = self.exploration;
        if self.cursor.chance < NEGLIGIBLE && event.len() > 1 {
            return Err(Halt::Enough);
        }
        if self.forks.len() >= MAX_EVENTS {
            return self.give_up(Setback::Unsolved(format!(
                "One turn can have over {} events; return from `turn` inside its loop, so that equal states are merged.",
                count(MAX_EVENTS)
            )));
        }
        if event.len() > budget {
            return self.give_up(Setback::Unsolved(format!(
                "One event has {} outcomes, which is over the budget; use a smaller die, or the method simulate.",
                count(event.len())
            )));
        }
        if refuses_secrets && event.is_secret() && !event.audience.has_all(controls.len()) {
            return self.give_up(Setback::Secret);
        }
        Ok(self.add_branches(event))
    }

    fn add_branches(&mut self, event: &Event<'_>) -> Option<(usize, Key)> {
        let (branches, each) = (&mut self.branches, 1.0 / event.len() as f64);
        let branch = Branch::new;
        match event.action {
            Action::Choice { seat, .. } if event.len() > 1 => {
                return self.add_options(event, seat);
            }
            // A die may have too many faces to list for each game.
            Action::Roll { .. } | Action::Rolls(_) if let Some(luck) = &mut self.luck => {
                branches.push(branch(event.at_random(luck), each));
            }
            Action::Chance { probability } => {
                let both = [branch(0, 1.0 - probability), branch(1, probability)];
                branches.extend(both.into_iter().filter(|branch| branch.weight > 0.0));
            }
            // Drawing either of two identical neighbours leaves the same list.
            Action::Draw { items } => (0..items.len()).for_each(|item| match branches.last_mut() {
                Some(last) if item > 0 && items.are_one(item - 1, item) => last.weight += each,
                _ => branches.push(branch(item, each)),
            }),
            _ => branches
                .extend((0..event.len()).map(|outcome| branch(outcome, event.chance_of(outcome)))),
        }
        None
    }

    fn add_options(&mut self, event: &Event<'_>, seat: usize) -> Option<(usize, Key)> {
        let each = 1.0 / event.len() as f64;
        let mut options = Vec::from_iter((0..event.len()).map(|option| Branch::new(option, each)));
        let Control::Seat(Seat { player, error, .. }) = &self.exploration.controls[seat] else {
            options.iter_mut().for_each(|option| option.key = event.key(option.outcome));
            options.sort_by_key(|option| option.key);
            options.dedup_by(|next, first| {
                let is_same = next.key == first.key;
                first.is_shared |= is_same && !event.are_one(first.outcome, next.outcome);
                is_same
            });
            self.branches.extend(options.iter().map(|&option| Branch { weight: 1.0, ..option }));
            let situation = self.cursor.recall.situation(seat, event);
            if let Some((narrative, words)) = self.narration.as_mut().filter(|_| options.len() > 1)
            {
                let known = words.situations.entry(situation);
                known.or_insert_with(|| (seat, narrative.situation(seat, event)));
                for option in &options {
                    words.options.entry(option.key).or_insert_with(|| event.label(option.outcome));
                }
            }
            return Some((seat, situation));
        };
        if let Some(odds) = player.odds(event, &self.cursor.recall) {
            options.iter_mut().for_each(|option| option.weight *= error);
            for (option, share) in odds {
                options[option].weight += (1.0 - error) * share;
            }
        }
        self.branches.extend(options.into_iter().filter(|option| option.weight > 0.0));
        None
    }
}

impl Host for Walk<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        let (branch, is_last) = self.next_branch(|walk| walk.fork(event))?;
        let outcome = branch.outcome.min(event.len() - 1);
        if is_last {
            self.cursor.recall.observe(event, outcome);
            if let Some((narrative, _)) = &mut self.narration {
                narrative.told.truncate(self.cursor.told);
                narrative.observe(event, outcome);
                self.cursor.told = narrative.told.len();
            }
        }
        if !branch.is_shared {
            return Ok(outcome);
        }
        self.has_met_unknown_twins = true;
        let (twin, _) = self.next_branch(|walk| {
            let twins = event.meant_by(branch.key, &event.keys());
            let each = 1.0 / twins.len() as f64;
            walk.branches.extend(twins.into_iter().map(|twin| Branch::new(twin, each)));
            Ok(None)
        })?;
        Ok(twin.outcome.min(event.len() - 1))
    }

    fn count(&mut self, metric: usize, amount: f64, key: Option<LazyKey<'_>>) -> Result<(), Halt> {
        let Some(count) = self.counts.get_mut(metric) else { return Ok(()) };
        *count += amount;
        if let Some(key) = key {
            let (key, _) = self.keys.insert_full(MetricKey { metric, key: key() });
            match self.by_key.iter_mut().find(|(known, _)| *known == key) {
                Some((_, sum)) => *sum += amount,
                None => self.by_key.push((key, amount)),
            }
        }
        Ok(check_keys(self.keys.len(), MAX_KEYS, "in one cell")?)
    }
}
