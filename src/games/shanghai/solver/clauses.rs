//! What has been learnt of the splits, and what follows from the choices so far.

use super::state::{Splits, each};
use crate::games::shanghai::deal::{Kinds, MAX_KINDS, members};

/// At least one of some splits is taken. By split, it holds the kinds that may have it.
#[derive(Clone, Copy, Default)]
pub struct Clause([Kinds; 3]);

impl Clause {
    #[inline]
    pub fn part(&self, kind: usize) -> Splits {
        (0..3).map(|split| ((self.0[split] >> kind & 1) as Splits) << split).sum()
    }

    pub fn add(&mut self, kind: usize, splits: Splits) {
        each(splits).for_each(|split| self.0[split] |= 1 << kind);
    }

    pub fn parts(&self) -> impl Iterator<Item = (usize, Splits)> {
        members(self.0[0] | self.0[1] | self.0[2]).map(|kind| (kind.into(), self.part(kind.into())))
    }

    /// What both clauses imply: whichever split `kind` has, it satisfies both or others must.
    fn resolved(self, other: Self, kind: usize) -> Self {
        Self(std::array::from_fn(|split| {
            (self.0[split] | other.0[split]) & !(1 << kind) | self.0[split] & other.0[split]
        }))
    }
}

/// The closing of some of a kind's splits.
struct Step {
    kind: usize,
    closed: Splits,
    /// The clause that forced it, unless it was a choice.
    reason: Option<usize>,
}

pub struct Clauses {
    /// By kind, the splits that are still possible; and the same by split.
    pub open: [Splits; MAX_KINDS],
    open_kinds: [Kinds; 3],
    /// By kind and closed split, the number of choices made by then.
    levels: [[u8; 3]; MAX_KINDS],
    trail: Vec<Step>,
    /// Where each choice is on the trail, and how much of the trail has been followed up.
    choices: Vec<usize>,
    followed: usize,
    /// Each with the two kinds that watch it. It matters only when one of them can no longer satisfy it.
    learnt: Vec<(Clause, [usize; 2])>,
    watching: Vec<Vec<u32>>,
}

impl Clauses {
    pub fn new(kinds: usize) -> Self {
        Self {
            open: [0; _],
            open_kinds: [0; 3],
            levels: [[0; 3]; _],
            trail: Vec::new(),
            choices: Vec::new(),
            followed: 0,
            learnt: Vec::new(),
            watching: vec![Vec::new(); kinds],
        }
    }

    pub fn reset(&mut self, possible: impl Fn(usize) -> Splits) {
        (self.followed, self.open_kinds) = (0, [0; 3]);
        self.trail.clear();
        self.choices.clear();
        self.learnt.clear();
        for kind in 0..self.watching.len() {
            self.watching[kind].clear();
            (self.open[kind], self.levels[kind]) = (0, [0; 3]);
            self.toggle(kind, possible(kind));
        }
    }

    /// The number of choices in force.
    pub fn level(&self) -> usize {
        self.choices.len()
    }

    pub fn closed_at(&self, kind: usize, split: usize) -> usize {
        self.levels[kind][split].into()
    }

    pub fn decide(&mut self, kind: usize, splits: Splits) {
        self.choices.push(self.trail.len());
        self.narrow(kind, splits, None);
    }

    /// Draws the consequences of every step, and gives a clause that nothing can satisfy, if any.
    pub fn propagate(&mut self) -> Option<Clause> {
        while let Some(&Step { kind, .. }) = self.trail.get(self.followed) {
            self.followed += 1;
            for place in (0..self.watching[kind].len()).rev() {
                let index = self.watching[kind][place] as usize;
                let (clause, watchers) = self.learnt[index];
                let alive =
                    (0..3).fold(0, |alive, split| alive | clause.0[split] & self.open_kinds[split]);
                let other = watchers[0] + watchers[1] - kind;
                match alive & !(1 << other) {
                    _ if alive >> kind & 1 == 1 => {}
                    0 if alive == 0 => return Some(clause),
                    0 => self.narrow(other, clause.part(other), Some(index)),
                    spare => {
                        self.learnt[index].1 = [other, spare.trailing_zeros() as usize];
                        self.watching[kind].swap_remove(place);
                        self.watching[spare.trailing_zeros() as usize].push(index as u32);
                    }
                }
            }
        }
        None
    }

    /// Turns a broken clause into one that blames a single kind since the last choice that matters,
    /// goes back, and enforces it. `None` if it is broken whatever is chosen.
    pub fn learn(&mut self, mut clause: Clause) -> Option<Clause> {
        let mut place = self.trail.len();
        loop {
            let (mut blamed, mut next) = ((0, 0), (0, 0));
            for (kind, splits) in clause.parts() {
                let found = (
                    each(splits).map(|split| self.closed_at(kind, split)).max().unwrap_or(0),
                    kind,
                );
                (blamed, next) = (blamed.max(found), next.max(blamed.min(found)));
            }
            if blamed.0 == 0 {
                return None;
            }
            if next.0 < blamed.0 {
                self.undo(next.0);
                let index = self.learnt.len();
                self.learnt.push((clause, [blamed.1, next.1]));
                // What holds before any choice is never undone, and needs no watching.
                [blamed.1, next.1]
                    .into_iter()
                    .filter(|_| next.0 > 0)
                    .for_each(|kind| self.watching[kind].push(index as u32));
                self.narrow(blamed.1, clause.part(blamed.1), Some(index));
                return Some(clause);
            }
            place = self.trail[..place]
                .iter()
                .rposition(|step| step.closed & clause.part(step.kind) != 0)?;
            let Step { kind, reason, .. } = self.trail[place];
            clause = clause.resolved(
                self.learnt[reason.expect("a choice is the first step of its level")].0,
                kind,
            );
        }
    }

    fn narrow(&mut self, kind: usize, splits: Splits, reason: Option<usize>) {
        let closed = self.open[kind] & !splits;
        if closed != 0 {
            self.toggle(kind, closed);
            each(closed).for_each(|split| self.levels[kind][split] = self.choices.len() as u8);
            self.trail.push(Step { kind, closed, reason });
        }
    }

    fn undo(&mut self, level: usize) {
        self.followed = self.choices[level];
        self.choices.truncate(level);
        while let Some(Step { kind, closed, .. }) =
            (self.trail.len() > self.followed).then(|| self.trail.pop()).flatten()
        {
            self.toggle(kind, closed);
        }
    }

    #[inline]
    fn toggle(&mut self, kind: usize, splits: Splits) {
        self.open[kind] ^= splits;
        (0..3).for_each(|split| self.open_kinds[split] ^= Kinds::from(splits >> split & 1) << kind);
    }
}
