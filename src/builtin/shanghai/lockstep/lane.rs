//! One of the games, as its player sees it.

use std::hint::select_unpredictable;

use super::tables::{Tables, kind_of, tile};
use crate::builtin::shanghai::blockers::Blockers;
use crate::builtin::shanghai::board::{Board, NOWHERE, Slot};
use crate::builtin::shanghai::deal::{MAX_KINDS, TileKind};
use crate::builtin::shanghai::seen::{Census, Outlook, Seen, Surroundings};

/// What it gives is up to date only if the policy's [`Needs`](super::needs::Needs) say so.
pub struct Lane<'a> {
    tables: &'a Tables<'a>,
    lane: usize,
}

impl<'a> Lane<'a> {
    #[inline(always)]
    pub fn of(tables: &'a Tables<'a>, lane: usize) -> Self {
        Self { tables, lane }
    }
}

impl Seen for Lane<'_> {
    #[inline(always)]
    fn board(&self) -> &Board {
        self.tables.board
    }

    #[inline(always)]
    fn pairs_taken(&self) -> usize {
        self.tables.taken[self.lane].into()
    }

    #[inline(always)]
    fn pair_count(&self) -> u32 {
        self.tables.free.pair_counts[self.lane].into()
    }

    #[inline(always)]
    fn blockers(&self, slot: Slot) -> Blockers {
        self.tables.blockers(self.lane, slot)
    }

    #[inline(always)]
    fn kind(&self, slot: Slot) -> Option<TileKind> {
        let tile = self.tables.games[self.lane].tiles[slot];
        self.blockers(slot).is_visible().then_some(kind_of(tile))
    }

    #[inline(always)]
    fn surroundings(&self, slot: Slot) -> Surroundings {
        self.tables.games[self.lane].around.of(slot)
    }

    #[inline(always)]
    fn outlook(&self, slot: Slot) -> Outlook {
        Outlook(self.tables.plan().outlooks[slot][self.lane])
    }

    #[inline(always)]
    fn freed_kinds(&self, slot: Slot) -> [TileKind; 2] {
        let [first, second] = &self.tables.plan().freed;
        [first[slot][self.lane], second[slot][self.lane]]
    }

    #[inline(always)]
    fn census(&self, kind: TileKind) -> Census {
        Census(self.tables.free.census[usize::from(kind)][self.lane])
    }

    #[inline(always)]
    fn visible_tiles(&self, kind: TileKind) -> [Slot; 4] {
        let mut slots = [NOWHERE; 4];
        for (copy, slot) in slots.iter_mut().enumerate() {
            let tile = tile(copy, usize::from(kind) % MAX_KINDS, self.lane);
            let is_visible = Blockers(self.tables.blockers[tile]).is_visible();
            *slot = select_unpredictable(is_visible, self.tables.slots[tile], NOWHERE);
        }
        slots
    }
}
