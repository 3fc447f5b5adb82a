//! De Bondt's relaxed game (arXiv:1203.6559), played after every move at once.
//!
//! Once two tiles of an untouched kind are free, all four may go singly. No choice is then left, and
//! a position that is stuck even so is lost. Each game has one bit of every word.

use super::heap::{HIDDEN, Heap, Sight};
use super::holders::{HolderMap, Holders};
use super::moves::{MAX_MOVES, Moves};
use crate::builtin::shanghai::board::Slot;
use crate::builtin::shanghai::deal::MAX_KINDS;
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::tableau::Pair;

/// The games that the relaxed rules clear.
#[derive(Clone, Copy, Debug)]
pub struct Survivors(u64);

impl Survivors {
    /// Whether the position itself is not known to be lost.
    pub fn before(self) -> bool {
        self.after(MAX_MOVES)
    }

    pub fn after(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }
}

/// Tiles that wait for each other. Where there are fewer than four, they are repeated.
#[derive(Clone, Copy)]
struct Mates {
    slots: [Slot; 4],
    /// The games in which none may go before all are free.
    strict: u64,
}

pub struct Relaxed<'a> {
    holders: HolderMap<'a>,
    gone: Box<BySlot<u64>>,
    /// The tiles that have yet to go in some game.
    singles: Vec<Slot>,
    groups: Vec<Mates>,
}

impl<'a> Relaxed<'a> {
    pub fn new(holders: HolderMap<'a>) -> Self {
        Self {
            holders,
            gone: Box::new(BySlot::filled(u64::MAX)),
            singles: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// Drops the moves that lose whatever the hidden tiles are.
    pub fn drop_lost(&mut self, sight: &Sight<'_>, moves: &mut Moves) {
        let survivors = self.play(sight.heap(), moves.pairs());
        moves.keep(|index| survivors.after(index));
    }

    /// A kind with a hidden tile goes singly from the start.
    pub fn play(&mut self, heap: &Heap<'_>, moves: impl IntoIterator<Item = Pair>) -> Survivors {
        self.lay(heap, moves);
        let Self { holders, gone, singles, groups } = self;
        let free = |gone: &BySlot<u64>, slot: Slot| {
            let Holders { above: [a, b, c, d], sides: [left, right] } = *holders.of(slot);
            let beside = gone[left[0]] & gone[left[1]] | gone[right[0]] & gone[right[1]];
            beside & gone[a] & gone[b] & gone[c] & gone[d]
        };
        loop {
            let (mut changed, mut cleared) = (0, u64::MAX);
            retain(singles, |slot| {
                let free = free(gone, slot);
                changed |= free & !gone[slot];
                gone[slot] |= free;
                cleared &= free;
                free != u64::MAX
            });
            retain(groups, |Mates { slots, strict }| {
                let [a, b, c, d] = slots;
                let [a, b, c, d] = [free(gone, a), free(gone, b), free(gone, c), free(gone, d)];
                let (all, two) = (a & b & c & d, (a | b) & (c | d) | a & b | c & d);
                let going = all | two & !strict;
                for (slot, free) in slots.into_iter().zip([a, b, c, d]) {
                    changed |= free & going & !gone[slot];
                    gone[slot] |= free & going;
                }
                cleared &= all;
                all != u64::MAX
            });
            if changed == 0 || cleared == u64::MAX {
                return Survivors(cleared);
            }
        }
    }

    fn lay(&mut self, heap: &Heap<'_>, moves: impl IntoIterator<Item = Pair>) {
        let mut by_kind = [(Mates { slots: [0; 4], strict: 0 }, 0_u8); MAX_KINDS];
        self.groups.clear();
        self.singles.clear();
        for slot in heap.board.slots().rev() {
            self.gone[slot] = if heap.has(slot) { 0 } else { u64::MAX };
            match heap.kinds[slot] {
                _ if !heap.has(slot) => {}
                HIDDEN => self.singles.push(slot),
                kind => {
                    let (group, count) = &mut by_kind[usize::from(kind)];
                    group.slots[usize::from(*count) % 4] = slot;
                    *count += 1;
                }
            }
        }
        for (index, pair) in moves.into_iter().enumerate() {
            pair.into_iter().for_each(|slot| self.gone[slot] |= 1 << index);
            by_kind[usize::from(heap.kinds[pair[0]])].0.strict |= 1 << index;
        }
        for (&(group, count), &left) in by_kind[..heap.board.kinds()].iter().zip(&heap.left) {
            let [a, b, ..] = group.slots;
            match count {
                4 => self.groups.push(group),
                2 if left == 2 => self.groups.push(Mates { slots: [a, b, a, b], strict: u64::MAX }),
                _ => self.singles.extend(&group.slots[..count.into()]),
            }
        }
    }
}

/// As [`Vec::retain`], but with no branch for the processor to guess.
#[inline(always)]
fn retain<T: Copy>(items: &mut Vec<T>, mut keeps: impl FnMut(T) -> bool) {
    let (all, mut kept) = (&mut items[..], 0);
    for index in 0..all.len() {
        all[kept] = all[index];
        kept += usize::from(keeps(all[kept]));
    }
    items.truncate(kept);
}
