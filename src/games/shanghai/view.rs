//! What a player can see of a table.

use super::board::{Board, Site};
use super::deal::{Deal, MAX_KINDS};
use super::hold::Hold;
use super::scan::{Kinds, Scanner};
use super::table::Table;
use super::{Kind, Slot};
use crate::random::Stream;

/// No answer depends on which hidden tile is where.
#[derive(Clone, Copy)]
pub struct View<'a, S> {
    table: &'a Table<'a>,
    /// By copy, the kinds whose tile is free.
    free: [Kinds; 4],
    pub scanner: S,
}

/// By the set of a kind's copies that are free, those copies in order.
const COPIES: [[u8; 4]; 16] = {
    let (mut copies, mut entry) = ([[0; 4]; 16], 0);
    while entry < 64 {
        let (set, copy) = (entry / 4, entry % 4);
        copies[set][(set & ((1 << copy) - 1)).count_ones() as usize] = copy as u8;
        entry += 1;
    }
    copies
};

impl<'a, S: Scanner> View<'a, S> {
    #[inline(always)]
    pub fn new(table: &'a Table<'a>, scanner: S) -> Self {
        let (copies, kinds) = (table.holds_by_kind(), table.deal().kinds());
        let free = [
            scanner.free(&copies[0], kinds),
            scanner.free(&copies[1], kinds),
            scanner.free(&copies[2], kinds),
            scanner.free(&copies[3], kinds),
        ];
        Self { table, free, scanner }
    }
}

impl<'a, S> View<'a, S> {
    #[inline(always)]
    pub fn board(&self) -> &'a Board {
        self.table.board()
    }

    /// The kinds with at least two free tiles, at least three, and four.
    #[inline(always)]
    pub fn matching(&self) -> [Kinds; 3] {
        let [a, b, c, d] = self.free;
        [a & b | c & d | (a | b) & (c | d), a & b & (c | d) | c & d & (a | b), a & b & c & d]
    }

    #[inline(always)]
    pub fn is_stuck(&self) -> bool {
        self.matching()[0] == 0
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn pair_count(&self) -> u32 {
        let [two, three, four] = self.matching();
        two.count_ones() + 2 * three.count_ones() + 3 * four.count_ones()
    }

    #[inline(always)]
    pub fn free_tiles(&self, kind: Kind) -> FreeTiles<'a> {
        let [a, b, c, d] = self.free;
        let has = |set: Kinds| {
            (if kind < 64 { set as u64 } else { (set >> 64) as u64 } >> (kind % 64)) as usize & 1
        };
        FreeTiles {
            deal: self.table.deal(),
            kind,
            copies: has(a) + 2 * has(b) + 4 * has(c) + 8 * has(d),
        }
    }

    #[inline(always)]
    pub fn hold(&self, slot: Slot) -> Hold {
        self.table.hold(slot)
    }

    #[inline(always)]
    pub fn touches_visible(&self, site: &Site) -> bool {
        site.sides.iter().fold(false, |any, &side| any | self.hold(side).is_visible())
    }

    /// The kind of a tile with nothing on it.
    #[inline(always)]
    pub fn kind(&self, slot: Slot) -> Option<Kind> {
        self.hold(slot).is_visible().then_some(self.table.kind(slot))
    }

    /// The slots of a kind's tiles with nothing on them.
    #[inline(always)]
    pub fn visible_tiles(&self, kind: Kind) -> impl Iterator<Item = Slot> {
        self.table.deal().slots_of(kind).into_iter().filter(|&slot| self.hold(slot).is_visible())
    }

    /// How many of a kind's tiles are visible and how many are gone. One that has only two starts with two gone.
    #[inline(always)]
    pub fn tally(&self, kind: Kind) -> (u16, u16) {
        let holds = [0, 1, 2, 3]
            .map(|copy| self.table.holds_by_kind()[copy][usize::from(kind) % MAX_KINDS]);
        holds.iter().fold((0, 0), |(visible, gone), hold| {
            (visible + u16::from(hold.is_visible()), gone + u16::from(hold.is_gone()))
        })
    }

    /// Makes `world` a game that looks like this one, with the hidden tiles dealt afresh.
    pub fn imagine(&self, stream: &mut Stream, world: &mut Table<'_>) {
        world.copy(self.table);
        world.shuffle(|hold| !hold.is_visible() && !hold.is_gone(), stream);
    }

    /// The tiles left in a row.
    #[inline(always)]
    pub fn row_length(&self, row: u16) -> u16 {
        self.table.row_length(row)
    }
}

/// The free tiles of one kind, in slot order.
#[derive(Clone, Copy)]
pub struct FreeTiles<'a> {
    deal: &'a Deal,
    kind: Kind,
    copies: usize,
}

impl FreeTiles<'_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.copies.count_ones() as usize
    }

    /// The slot of the one at `index`, which is below [`Self::len`].
    #[inline(always)]
    pub fn slot(self, index: usize) -> Slot {
        self.deal.slots[usize::from(COPIES[self.copies % 16][index % 4]) % 4]
            [usize::from(self.kind) % MAX_KINDS]
    }
}
