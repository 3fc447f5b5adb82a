//! A seat's weighted lines, kept up to date from one of its choices to the next.
//!
//! The first of four methods that yields enough lines is used.
//!
//! 1. Enumeration: while the game can have gone in few ways, all are kept, weighted by Bayes's rule.
//! 2. Importance sampling: games are played from the beginning, and weighted by the likelihood of the
//!    observations.
//! 3. A particle filter: the last choice's lines are played on.
//! 4. Repair: lines are changed until they fit, as a hand of cards needs. This one is biased.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::backoff::Backoff;
use super::catalogue::Catalogue;
use super::follower::{Follower, Followers};
use super::line::Line;
use super::observation::{Observation, Observations};
use super::particle::{Particle, Weights};
use super::repair::{Repair, rejuvenate};
use super::rerun::{Draft, Rerunner};
use super::sampling::{Sample, enumerate, sample};
use crate::random::Stream;
use crate::tabletop::engine::{Engine, Halt, Simulator};
use crate::tabletop::event::Event;

/// A longer game is too slow to sample from its beginning at every move.
const MAX_EVENTS_AFRESH: usize = 200;
/// Enumeration may take this many reruns for each particle that may be returned.
const WAYS_PER_PARTICLE: usize = 6;
/// A snapshot costs about as much as playing through this many steps.
const SNAPSHOT_COST: usize = 32;
/// Among more particles than this, each is used too seldom to be worth a snapshot that saves little.
const MAX_FRESH_SNAPSHOTS: usize = 64;
/// The repairs that take turns while no line fits.
const RIVAL_REPAIRS: usize = 4;
/// Repair and copying are given up after so many tries in a row that found nothing new.
const MAX_IDLE_REPAIRS: usize = 3;
const MAX_IDLE_COPIES: usize = 12;

/// What one [`Belief::update`] is to find, and may spend.
pub struct Quota {
    /// Repair aims for the least of these. The cheaper methods give up to the most.
    pub particles: RangeInclusive<usize>,
    /// The simulator's steps. A rerun that has begun is finished, so a few more may be taken.
    pub steps: u64,
}

/// What one seat believes about what is hidden from it.
pub struct Belief<F: Follower = ()> {
    observed: Observations,
    catalogue: Catalogue,
    filter: Filter<F>,
    backoff: Backoff,
}

impl<F: Follower> Belief<F> {
    /// `follower` is as it is at the start of a game.
    pub fn new(seat: usize, follower: F) -> Self {
        let beginning = Line::beginning();
        let filter = Filter {
            lines: vec![beginning.clone()],
            beginning,
            is_complete: true,
            can_start_afresh: true,
            pending: VecDeque::new(),
            followers: Followers::new(follower),
        };
        let (catalogue, backoff) = Default::default();
        Self { observed: Observations::new(seat), catalogue, filter, backoff }
    }

    /// Whether the latest particles were drawn from all the ways in which the game can have gone.
    pub fn is_complete(&self) -> bool {
        self.filter.is_complete
    }

    /// Takes in an event that the seat saw, which may be its own choice.
    pub fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.observed.add(event, outcome);
    }

    /// Distinct particles that lead to the seat's `choice`, or none if the effort found none. It need
    /// not be called at every choice. No strategy may be seated in the simulator.
    pub fn update(
        &mut self,
        choice: &Event<'_>,
        quota: &Quota,
        simulator: &mut Simulator<'_>,
        stream: &mut Stream,
    ) -> Result<Vec<Particle<F>>, Halt> {
        if self.backoff.skips() {
            return Ok(Vec::new());
        }
        self.observed.events.push(Observation::of(choice, self.observed.seat, None));
        let (observed, catalogue) = (&self.observed, &mut self.catalogue);
        let particles =
            self.filter.update(quota, &mut Rerunner { observed, catalogue, simulator, stream });
        self.observed.events.pop();
        let nearest = self.filter.pending.iter().map(Repair::matched).max();
        self.backoff.note(nearest.map(|matched| self.observed.events.len() - matched));
        particles
    }
}

/// The simulator's clock at points of one update.
#[derive(Clone, Copy)]
struct Schedule {
    start: u64,
    steps: u64,
}

impl Schedule {
    fn at(self, share: f64) -> u64 {
        self.start.saturating_add((share * self.steps as f64) as u64)
    }
}

struct Filter<F> {
    beginning: Line,
    /// The lines of the latest choice that had any.
    lines: Vec<Line>,
    /// Whether the lines are all the ways in which the game can have gone.
    is_complete: bool,
    /// False once sampling from the beginning has failed, since more observations only make it harder.
    can_start_afresh: bool,
    /// The repairs under way, while no line fits.
    pending: VecDeque<Repair>,
    followers: Followers<F>,
}

impl<F: Follower> Filter<F> {
    fn update(
        &mut self,
        quota: &Quota,
        rerunner: &mut Rerunner<'_, '_>,
    ) -> Result<Vec<Particle<F>>, Halt> {
        let found = self.find(quota, rerunner)?;
        if found.is_empty() {
            return Ok(Vec::new());
        }
        self.lines = found;
        let (weights, most) = (Weights::of_lines(&self.lines), (*quota.particles.end()).max(1));
        let chosen = if self.lines.len() <= most {
            weights.0.into_iter().enumerate().collect_vec()
        } else {
            let copies = weights.systematic(most, rerunner.stream).dedup_with_count();
            copies.map(|(count, at)| (at, count as f64 / most as f64)).collect()
        };
        let engine = &mut *rerunner.simulator.engine;
        for &(at, _) in &chosen {
            let line = &mut self.lines[at];
            if chosen.len() <= MAX_FRESH_SNAPSHOTS || self.followers.lag(line) > SNAPSHOT_COST {
                self.followers.catch_up(line, engine)?;
            }
        }
        for line in
            self.lines.iter_mut().filter(|line| line.lag(line.last_anchor()) > SNAPSHOT_COST)
        {
            line.advance(engine)?;
        }
        self.followers.prune();
        Ok(chosen
            .iter()
            .map(|&(at, weight)| self.followers.particle(&self.lines[at], weight))
            .collect())
    }

    /// Each cheap method may spend only a part of the effort, since its lines have yet to be followed.
    fn find(&mut self, quota: &Quota, rerunner: &mut Rerunner<'_, '_>) -> Result<Vec<Line>, Halt> {
        let schedule = Schedule { start: rerunner.now(), steps: quota.steps };
        let (few, many) = ((*quota.particles.start()).max(1), *quota.particles.end());
        if !self.pending.is_empty() {
            return self.replenish(Sample::default(), few, schedule, rerunner);
        }
        if self.is_complete {
            match enumerate(&self.lines, WAYS_PER_PARTICLE * many, schedule.at(0.5), rerunner)? {
                Some(lines) if !lines.is_empty() => return Ok(lines),
                _ => self.is_complete = false,
            }
        }
        let is_enough = |sample: &Sample| {
            sample.fitting.len() >= few && sample.effective_size >= few as f64 / 2.0
        };
        let soon =
            |rerunner: &Rerunner<'_, '_>| Schedule { start: rerunner.now(), ..schedule }.at(0.3);
        // Where nothing was hidden, the last line is as good as the beginning, and nearer.
        let is_exact = self.lines.iter().all(|line| line.supposed.len() == 0);
        let is_short =
            self.lines[0].supposed.len() + rerunner.observed.events.len() < MAX_EVENTS_AFRESH;
        if self.can_start_afresh && is_short && !is_exact {
            let beginning = std::slice::from_ref(&self.beginning);
            let afresh = sample(beginning, many, soon(rerunner), rerunner)?;
            if is_enough(&afresh) {
                return Ok(distinct(afresh.fitting));
            }
            self.can_start_afresh = false;
        }
        let played_on = sample(&self.lines, many, soon(rerunner), rerunner)?;
        if is_enough(&played_on) {
            return Ok(distinct(played_on.fitting));
        }
        self.can_start_afresh = false;
        self.replenish(played_on, few, schedule, rerunner)
    }

    /// Up to `wanted` lines: those of the sample that fit, then repaired ones, which keep the variety
    /// of the last choice's lines, and then changed copies, which are cheaper.
    fn replenish(
        &mut self,
        Sample { fitting, effective_size, drafts }: Sample,
        wanted: usize,
        schedule: Schedule,
        rerunner: &mut Rerunner<'_, '_>,
    ) -> Result<Vec<Line>, Halt> {
        let (mut found, mut drafts) = (Vec::new(), drafts.into_iter());
        let survivors = wanted.min(effective_size.ceil() as usize);
        for at in Weights::of_lines(&fitting).systematic(survivors, rerunner.stream) {
            let has_time = rerunner.now() < schedule.at(0.5);
            let moved = if has_time { rejuvenate(&fitting[at], rerunner)? } else { None };
            let line = moved.unwrap_or_else(|| fitting[at].clone());
            self.admit(line, &mut found, &mut *rerunner.simulator.engine)?;
        }
        if found.is_empty() {
            let Some(line) = self.first(&mut drafts, schedule.at(1.0), rerunner)? else {
                return Ok(found);
            };
            self.admit(line, &mut found, &mut *rerunner.simulator.engine)?;
        }
        let deadline = schedule.at(0.65);
        let repairs = std::mem::take(&mut self.pending)
            .into_iter()
            .chain(drafts.map(|draft| Repair::new(draft, 0)));
        let mut idle = 0;
        for mut repair in repairs {
            if found.len() >= wanted || idle == MAX_IDLE_REPAIRS || rerunner.now() >= deadline {
                break;
            }
            let before = found.len();
            if let Some(line) = repair.run(deadline, rerunner)? {
                self.admit(line, &mut found, &mut *rerunner.simulator.engine)?;
            }
            idle = if found.len() > before { 0 } else { idle + 1 };
        }
        let mut idle = 0;
        while found.len() < wanted && idle < MAX_IDLE_COPIES && rerunner.now() < schedule.at(1.0) {
            let (original, before) = (rerunner.stream.below(found.len()), found.len());
            if let Some(line) = rejuvenate(&found[original], rerunner)? {
                self.admit(line, &mut found, &mut *rerunner.simulator.engine)?;
            }
            idle = if found.len() > before { 0 } else { idle + 1 };
        }
        Ok(found)
    }

    /// Any line that fits. A few repairs take turns, since any one may be a dead end.
    fn first(
        &mut self,
        drafts: impl Iterator<Item = Draft>,
        deadline: u64,
        rerunner: &mut Rerunner<'_, '_>,
    ) -> Result<Option<Line>, Halt> {
        // The nearest draft is the most patient.
        let ranked = (0..RIVAL_REPAIRS).rev().zip(drafts);
        self.pending.extend(ranked.map(|(rank, draft)| Repair::new(draft, rank)));
        while let Some(repair) = self.pending.front_mut() {
            if let Some(line) = repair.run(deadline, rerunner)? {
                self.pending.pop_front();
                return Ok(Some(line));
            }
            if rerunner.now() >= deadline {
                break;
            }
            self.pending.rotate_left(1);
        }
        Ok(None)
    }

    /// Adds a line with a weight of 1. It is followed at once, so that the effort counts that too.
    fn admit(
        &mut self,
        mut line: Line,
        found: &mut Vec<Line>,
        engine: &mut dyn Engine,
    ) -> Result<(), Halt> {
        line.log_weight = 0.0;
        match found.iter_mut().find(|other| other.end.history == line.end.history) {
            Some(same) => absorb(same, &line),
            None => {
                self.followers.catch_up(&mut line, engine)?;
                found.push(line);
            }
        }
        Ok(())
    }
}

/// Merges the lines that suppose the same.
fn distinct(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_by_key(|line| line.end.history);
    lines.dedup_by(|line, kept| {
        let is_same = line.end.history == kept.end.history;
        if is_same {
            absorb(kept, line);
        }
        is_same
    });
    lines
}

/// Adds the weight of an equal line.
fn absorb(line: &mut Line, equal: &Line) {
    let (one, other) = (line.log_weight, equal.log_weight);
    line.log_weight = one.max(other) + libm::log1p(libm::exp(-(one - other).abs()));
}
