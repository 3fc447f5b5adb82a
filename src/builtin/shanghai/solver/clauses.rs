//! What has been learnt of the splits, and what follows from the choices so far.

use super::kinds::KindSet;
use super::splits::{Splits, each};
use crate::builtin::shanghai::deal::MAX_KINDS;

const FIRST_ROOM: usize = 1000;

/// A disjunction: at least one of these splits is taken. For each of the three splits, it holds the
/// kinds that would satisfy the clause by taking it.
#[derive(Clone, Copy, Default)]
pub struct Clause<K>([K; 3]);

impl<K: KindSet> Clause<K> {
    #[inline(always)]
    pub fn part(&self, kind: usize) -> Splits {
        (0..3).map(|split| Splits::from(self.0[split].has(kind)) << split).sum()
    }

    /// Toggles whether these splits of `kind` are in the clause.
    #[inline(always)]
    pub fn toggle(&mut self, kind: usize, splits: Splits) {
        for (split, kinds) in self.0.iter_mut().enumerate() {
            *kinds = *kinds ^ Into::<K>::into(splits >> split & 1) << kind;
        }
    }

    pub fn kinds(&self) -> K {
        self.0[0] | self.0[1] | self.0[2]
    }

    pub fn parts(&self) -> impl Iterator<Item = (usize, Splits)> {
        self.kinds().members().map(|kind| (kind, self.part(kind)))
    }

    /// The resolvent on `kind`: its splits that are in both clauses, and every other kind's in
    /// either.
    fn resolved(self, other: Self, kind: usize) -> Self {
        Self(std::array::from_fn(|split| {
            (self.0[split] | other.0[split]) & !K::of(kind) | self.0[split] & other.0[split]
        }))
    }
}

/// The closing of some of a kind's splits.
struct Closing {
    kind: usize,
    closed: Splits,
    /// The clause that forced this closing, or `None` if it was a choice.
    reason: Option<usize>,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// The watching kind's splits in the clause. While one is open, the clause need not be read.
    part: Splits,
}

pub struct Clauses<K> {
    /// By kind, the splits that are still possible; and the same by split.
    pub open: [Splits; MAX_KINDS],
    open_kinds: Clause<K>,
    /// By kind, its split if only one is open; and the kinds that have lately been narrowed.
    pub settled: [Splits; MAX_KINDS],
    narrowed: K,
    /// By kind and closed split, the number of choices made by then.
    levels: [[u8; 3]; MAX_KINDS],
    trail: Vec<Closing>,
    /// Where each choice is on the trail, and how much of the trail has been followed up.
    choices: Vec<usize>,
    followed: usize,
    /// The learnt clauses, each with its two watched kinds. A clause is read only when one of those
    /// can no longer satisfy it.
    learnt: Vec<(Clause<K>, [u8; 2])>,
    watching: Vec<Vec<Watch>>,
    /// How many learnt clauses are kept over a restart.
    room: usize,
}

impl<K: KindSet> Clauses<K> {
    pub fn new(kinds: usize) -> Self {
        Self {
            open: [0; _],
            open_kinds: Clause::default(),
            settled: [0; _],
            narrowed: K::zero(),
            levels: [[0; 3]; _],
            trail: Vec::new(),
            choices: Vec::new(),
            followed: 0,
            learnt: Vec::new(),
            watching: vec![Vec::new(); kinds],
            room: 0,
        }
    }

    pub fn reset(&mut self, possible: impl Fn(usize) -> Splits) {
        (self.followed, self.open_kinds, self.narrowed) = (0, Clause::default(), K::zero());
        self.room = FIRST_ROOM;
        self.trail.clear();
        self.choices.clear();
        self.learnt.clear();
        for kind in 0..self.watching.len() {
            self.watching[kind].clear();
            (self.open[kind], self.levels[kind]) = (0, [0; 3]);
            self.toggle(kind, possible(kind));
            self.narrowed = self.narrowed | K::of(kind);
        }
    }

    /// The kinds that have been narrowed since it was last asked.
    pub fn take_narrowed(&mut self) -> K {
        std::mem::take(&mut self.narrowed)
    }

    /// The number of choices in force.
    pub fn level(&self) -> usize {
        self.choices.len()
    }

    /// By kind, the splits that choices have closed, and a rank whose digits are the latest such
    /// choice and the kind.
    #[inline(always)]
    pub fn closed_by_choices(&self) -> ([Splits; MAX_KINDS], [u16; MAX_KINDS]) {
        let (mut splits, mut ranks) = ([0; MAX_KINDS], [0; MAX_KINDS]);
        let first = self.choices.first().copied().unwrap_or(self.trail.len());
        for &Closing { kind, closed, .. } in &self.trail[first..] {
            let level = self.closed_at(kind, closed.trailing_zeros() as usize);
            splits[kind] |= closed;
            ranks[kind] = (level * MAX_KINDS + kind) as u16;
        }
        (splits, ranks)
    }

    fn closed_at(&self, kind: usize, split: usize) -> usize {
        self.levels[kind][split].into()
    }

    #[inline(always)]
    pub fn decide(&mut self, kind: usize, splits: Splits) {
        self.choices.push(self.trail.len());
        self.narrow(kind, splits, None);
    }

    /// Takes back every choice, and forgets some clauses if they have become too many to watch.
    #[inline(always)]
    pub fn restart(&mut self) {
        if self.level() > 0 {
            self.undo(0);
        }
        if self.learnt.len() > self.room {
            self.forget();
        }
    }

    /// Keeps the shorter half of the learnt clauses. With no choice in force, none is needed as a
    /// reason.
    fn forget(&mut self) {
        let mut order = Vec::from_iter((0..self.learnt.len()).rev());
        order.sort_by_cached_key(|&index| self.learnt[index].0.kinds().count_ones());
        order.truncate(order.len() / 2);
        let mut new_places = vec![None; self.learnt.len()];
        (0..).zip(&order).for_each(|(place, &index)| new_places[index] = Some(place));
        self.learnt = order.into_iter().map(|index| self.learnt[index]).collect();
        for watches in &mut self.watching {
            watches.retain_mut(|watch| {
                new_places[watch.clause as usize].map(|new| watch.clause = new).is_some()
            });
        }
        self.room += self.room / 16;
    }

    /// Unit propagation. Returns a clause that can no longer be satisfied, if there is one.
    #[inline(always)]
    pub fn propagate(&mut self) -> Option<Clause<K>> {
        while let Some(&Closing { kind, .. }) = self.trail.get(self.followed) {
            self.followed += 1;
            let (mut watches, open) = (std::mem::take(&mut self.watching[kind]), self.open[kind]);
            let broken = self.follow(kind, open, &mut watches);
            self.watching[kind] = watches;
            if broken.is_some() {
                return broken;
            }
        }
        None
    }

    /// Finds another watcher for each clause that `kind` can no longer satisfy, the latest first.
    #[inline(always)]
    fn follow(&mut self, kind: usize, open: Splits, watches: &mut Vec<Watch>) -> Option<Clause<K>> {
        for block in (0..watches.len().div_ceil(64)).rev() {
            let some = watches[64 * block..].iter().take(64).rev();
            let mut unmet =
                some.fold(0, |set: u64, watch| 2 * set + u64::from(watch.part & open == 0));
            while let Some(last) = unmet.checked_ilog2() {
                unmet ^= 1 << last;
                let place = 64 * block + last as usize;
                let index = watches[place].clause as usize;
                let (clause, watchers) = self.learnt[index];
                let alive = (0..3).fold(K::zero(), |alive, split| {
                    alive | clause.0[split] & self.open_kinds.0[split]
                });
                let other = watchers[0] ^ watchers[1] ^ kind as u8;
                match (alive & !K::of(other.into())).members().next() {
                    None if alive.is_zero() => return Some(clause),
                    None => self.narrow(other.into(), clause.part(other.into()), Some(index)),
                    Some(spare) => {
                        self.learnt[index].1 = [other, spare as u8];
                        watches.swap_remove(place);
                        self.watch(spare, index);
                    }
                }
            }
        }
        None
    }

    #[inline(always)]
    fn watch(&mut self, kind: usize, index: usize) {
        let part = self.learnt[index].0.part(kind);
        self.watching[kind].push(Watch { clause: index as u32, part });
    }

    /// Turns a broken clause into one that blames a single kind since the last choice that matters,
    /// goes back, and enforces it. `None` if it is broken whatever is chosen.
    #[inline(always)]
    pub fn learn(&mut self, mut clause: Clause<K>) -> Option<Clause<K>> {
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
                self.learnt.push((clause, [blamed.1 as u8, next.1 as u8]));
                // What holds before any choice is never undone, and needs no watching.
                [blamed.1, next.1]
                    .into_iter()
                    .filter(|_| next.0 > 0)
                    .for_each(|kind| self.watch(kind, index));
                self.narrow(blamed.1, clause.part(blamed.1), Some(index));
                return Some(clause);
            }
            place = self.trail[..place]
                .iter()
                .rposition(|step| step.closed & clause.part(step.kind) != 0)?;
            let Closing { kind, reason, .. } = self.trail[place];
            clause = clause.resolved(
                self.learnt[reason.expect("a choice is the first step of its level")].0,
                kind,
            );
        }
    }

    #[inline(always)]
    fn narrow(&mut self, kind: usize, splits: Splits, reason: Option<usize>) {
        let closed = self.open[kind] & !splits;
        if closed != 0 {
            self.toggle(kind, closed);
            each(closed).for_each(|split| self.levels[kind][split] = self.choices.len() as u8);
            self.trail.push(Closing { kind, closed, reason });
            self.narrowed = self.narrowed | K::of(kind);
        }
    }

    #[inline(always)]
    fn undo(&mut self, level: usize) {
        self.followed = self.choices[level];
        self.choices.truncate(level);
        while let Some(Closing { kind, closed, .. }) =
            (self.trail.len() > self.followed).then(|| self.trail.pop()).flatten()
        {
            self.toggle(kind, closed);
        }
    }

    #[inline(always)]
    fn toggle(&mut self, kind: usize, splits: Splits) {
        self.open[kind] ^= splits;
        self.settled[kind] = if self.open[kind].is_power_of_two() { self.open[kind] } else { 0 };
        self.open_kinds.toggle(kind, splits);
    }
}
