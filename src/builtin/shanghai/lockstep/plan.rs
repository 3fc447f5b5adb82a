//! The games from above: a vector for each slot, so that one sweep of the layout finds every tile's
//! [`Outlook`] in all of them.

use super::Lanes;
use crate::builtin::shanghai::blockers::{Blocker, Blockers};
use crate::builtin::shanghai::board::{Board, Link, NOWHERE, Near, Slot};
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::seen::{NO_KIND, Outlook};
use crate::cpu::{Bytes, Isa};

#[repr(C, align(64))]
pub struct Plan {
    pub blockers: BySlot<Lanes>,
    pub kinds: BySlot<Lanes>,
    /// The rest is as of the last survey, and holds only for free tiles.
    pub outlooks: BySlot<Lanes>,
    /// The kinds of the visible tiles that it would free.
    pub freed: [BySlot<Lanes>; 2],
}

impl Plan {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            blockers: BySlot::filled([Blockers::GONE.0; _]),
            kinds: BySlot::filled([NO_KIND; _]),
            outlooks: BySlot::filled([0; _]),
            freed: [const { BySlot::filled([NO_KIND; _]) }; 2],
        })
    }

    #[inline(always)]
    pub fn take(&mut self, board: &Board, lane: usize, slot: Slot) {
        let Near { sides: [left, right], below, is_all } = board.near[slot];
        self.unblock(lane, slot, Blocker::OWN);
        if is_all {
            self.unblock(lane, left, Blocker::RIGHT);
            self.unblock(lane, right, Blocker::LEFT);
            self.unblock(lane, below, Blocker::ABOVE);
        } else {
            for link in board.site(slot).links() {
                self.unblock(lane, link.slot, link.blocker);
            }
        }
    }

    #[inline(always)]
    fn unblock(&mut self, lane: usize, slot: Slot, blocker: Blocker) {
        self.blockers[slot][lane] = Blockers(self.blockers[slot][lane]).without(blocker).0;
    }

    /// The kinds that are `FREED` cost something, and are found only if they are wanted.
    #[inline(always)]
    pub fn survey<const FREED: bool>(&mut self, isa: impl Isa, board: &Board) {
        self.blockers[NOWHERE] = [Blockers::GONE.0; _];
        for (slot, near) in board.slots().zip(&board.near.0) {
            let own = Bytes(isa, self.blockers[slot]);
            let touched = own.map(|own| Outlook::BESIDE * u8::from(Blockers(own).is_touched()));
            if !near.is_all {
                self.survey_any::<FREED>(touched, slot, board.site(slot).links());
                continue;
            }
            // A free tile touches at most one side.
            let (left, left_kind) = self.beside(isa, near.sides[0], Blocker::RIGHT);
            let (right, right_kind) = self.beside(isa, near.sides[1], Blocker::LEFT);
            self.outlooks[slot] = touched.or(left).or(right).add(self.below(isa, near.below)).1;
            if FREED {
                self.freed[0][slot] = left_kind.and(right_kind).1;
            }
        }
    }

    #[inline(always)]
    fn survey_any<const FREED: bool>(
        &mut self,
        touched: Bytes<impl Isa>,
        slot: Slot,
        links: &[Link],
    ) {
        let (isa, mut outlook) = (touched.0, touched);
        let mut freed = [Bytes::all(isa, NO_KIND); 2];
        for link in links {
            if link.blocker == Blocker::ABOVE {
                outlook = outlook.add(self.below(isa, link.slot));
                continue;
            }
            let (part, kind) = match link.blocker {
                Blocker::LEFT => self.beside(isa, link.slot, Blocker::LEFT),
                _ => self.beside(isa, link.slot, Blocker::RIGHT),
            };
            outlook = outlook.add(part);
            freed = [freed[0].min(kind), freed[1].min(freed[0].max(kind))];
        }
        self.outlooks[slot] = outlook.1;
        if FREED {
            (self.freed[0][slot], self.freed[1][slot]) = (freed[0].1, freed[1].1);
        }
    }

    /// What a tile at the side adds to an outlook, and its kind if it would be freed.
    #[inline(always)]
    fn beside<I: Isa>(&self, isa: I, slot: Slot, blocker: Blocker) -> (Bytes<I>, Bytes<I>) {
        let is_freed = Bytes(isa, self.blockers[slot]).map(|byte| {
            let blockers = Blockers(byte);
            u8::from(blockers.is_visible() & blockers.is_freed_by(blocker)).wrapping_neg()
        });
        let part = is_freed.and(Bytes::all(isa, Outlook::FREES));
        let is_not_freed = is_freed.equals(Bytes::all(isa, 0));
        (part, Bytes(isa, self.kinds[slot]).or(is_not_freed))
    }

    #[inline(always)]
    fn below<I: Isa>(&self, isa: I, slot: Slot) -> Bytes<I> {
        let after = Bytes(isa, self.blockers[slot]).sub(Bytes::all(isa, Blocker::ABOVE.0));
        after.map(|byte| {
            Outlook::REVEALS * u8::from(Blockers(byte).is_visible())
                + Outlook::FREES * u8::from(Blockers(byte).is_free())
        })
    }
}
