//! One of the games, as a formula sees it.

use super::tables::Tables;
use super::{ByKind, KINDS, LANES, NONE, byte};
use crate::builtin::shanghai::blockers::Blockers;
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::view::{Census, Seen};

pub struct Lane<'a> {
    tables: &'a Tables<'a>,
    lane: usize,
}

impl<'a> Lane<'a> {
    #[inline(always)]
    pub fn of(tables: &'a Tables<'a>, lane: u8) -> Self {
        Self { tables, lane: usize::from(lane) % LANES }
    }

    /// The kind of a free tile.
    #[inline(always)]
    pub fn kind_in(&self, slot: u8) -> TileKind {
        self.tile_in(slot.into()) % KINDS as TileKind
    }

    #[inline(always)]
    fn tile_in(&self, slot: Slot) -> u8 {
        self.tables.tiles[self.lane][usize::from(byte(slot))]
    }

    #[inline(always)]
    fn entry(&self, table: &ByKind, kind: TileKind) -> u8 {
        table[usize::from(kind) % KINDS][self.lane]
    }

    #[inline(always)]
    fn holds_of(&self, kind: TileKind) -> [Blockers; 4] {
        self.tables.blockers.each_ref().map(|blockers| Blockers(self.entry(blockers, kind)))
    }
}

impl Seen for Lane<'_> {
    #[inline(always)]
    fn board(&self) -> &Board {
        self.tables.sites.board
    }

    #[inline(always)]
    fn pairs_taken(&self) -> usize {
        self.tables.taken[self.lane].into()
    }

    #[inline(always)]
    fn blockers(&self, slot: Slot) -> Blockers {
        let tile = self.tile_in(slot);
        let blockers = Blockers(self.tables.blockers.as_flattened()[usize::from(tile)][self.lane]);
        std::hint::select_unpredictable(tile == NONE, Blockers::GONE, blockers)
    }

    #[inline(always)]
    fn row_length(&self, slot: Slot) -> u16 {
        self.tables.surroundings.counts(self.lane, byte(slot)).0
    }

    #[inline(always)]
    fn visible_beside(&self, slot: Slot) -> u8 {
        self.tables.surroundings.counts(self.lane, byte(slot)).1
    }

    #[inline(always)]
    fn kind(&self, slot: Slot) -> Option<TileKind> {
        self.blockers(slot).is_visible().then_some(self.tile_in(slot) % KINDS as u8)
    }

    #[inline(always)]
    fn visible_tiles(&self, kind: TileKind) -> impl Iterator<Item = Slot> {
        let slots = self.tables.slots.each_ref().map(|slots| self.entry(slots, kind));
        let tiles = slots.into_iter().zip(self.holds_of(kind));
        tiles.filter_map(|(slot, blockers)| blockers.is_visible().then_some(slot.into()))
    }

    #[inline(always)]
    fn census(&self, kind: TileKind) -> Census {
        Census::new(self.entry(&self.tables.free.counts, kind).into(), self.holds_of(kind))
    }
}
