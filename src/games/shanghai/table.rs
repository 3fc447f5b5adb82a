//! A game in progress.
//!
//! Holds are kept twice: by slot, to be updated, and by kind, to be scanned. A move is then a few
//! byte stores, and one scan finds every legal move with no list to maintain.

use std::ops::{Index, IndexMut};

use super::board::{Board, Link, NOWHERE};
use super::deal::{Deal, MAX_KINDS};
use super::hold::Hold;
use super::scan::{Kinds, Scanner};
use super::{Kind, Slot};

/// Most tiles hold no more neighbours than this, and those are released without a branch.
const USUAL_LINKS: usize = 3;
/// Where the hold of [`NOWHERE`] goes among those by kind: past the last real one.
const NO_TILE: u16 = 4 * MAX_KINDS as u16;

/// Two slots, the lower first.
pub type Pair = [Slot; 2];

/// An array whose length is a power of two, so that a mask does the work of a bounds check.
#[derive(Clone)]
#[repr(align(32))]
struct Masked<T, const N: usize>([T; N]);

impl<T, const N: usize> Index<u16> for Masked<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u16) -> &T {
        &self.0[usize::from(index) % N]
    }
}

impl<T, const N: usize> IndexMut<u16> for Masked<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: u16) -> &mut T {
        &mut self.0[usize::from(index) % N]
    }
}

#[derive(Clone)]
pub struct Table<'a> {
    board: &'a Board,
    deal: Deal,
    /// By slot, its tile: `MAX_KINDS` × copy + kind.
    tiles: Masked<u16, 1024>,
    holds_by_slot: Masked<Hold, 1024>,
    holds_by_tile: Masked<Hold, 1024>,
    row_lengths: Masked<u16, 512>,
    removed: usize,
}

impl<'a> Table<'a> {
    /// A table with no tiles on it yet.
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            deal: Deal::new(board.tiles()),
            tiles: Masked([NO_TILE; _]),
            holds_by_slot: Masked([Hold::GONE; _]),
            holds_by_tile: Masked([Hold::GONE; _]),
            row_lengths: Masked([0; _]),
            removed: 0,
        }
    }

    /// Starts a game with the deal that `make` leaves.
    #[inline(always)]
    pub fn lay(&mut self, make: impl FnOnce(&mut Deal)) {
        let board = self.board;
        self.holds_by_slot.0[..board.tiles()].copy_from_slice(&board.holds);
        self.row_lengths.0[..board.row_lengths.len()].copy_from_slice(&board.row_lengths);
        self.removed = 0;
        self.redeal(make);
    }

    /// Changes which tile is where, and leaves the same slots empty.
    #[inline(always)]
    pub fn redeal(&mut self, make: impl FnOnce(&mut Deal)) {
        make(&mut self.deal);
        for kind in 0..self.deal.kinds() as Kind {
            for (tile, slot) in (u16::from(kind)..).step_by(MAX_KINDS).zip(self.deal.slots_of(kind))
            {
                self.tiles[slot] = tile;
                self.holds_by_tile[tile] = self.holds_by_slot[slot];
            }
        }
        self.tiles[NOWHERE] = NO_TILE;
    }

    /// Takes two free tiles.
    #[inline(always)]
    pub fn take(&mut self, [a, b]: Pair) {
        self.lift(a);
        self.lift(b);
        self.removed += 1;
    }

    #[inline(always)]
    fn lift(&mut self, slot: Slot) {
        let site = self.board.site(slot);
        self.set_hold(slot, self.holds_by_slot[slot].taken());
        self.row_lengths[site.row] -= 1;
        for &link in &site.links[..USUAL_LINKS] {
            self.release(link);
        }
        if usize::from(site.link_count) > USUAL_LINKS {
            site.links()[USUAL_LINKS..].iter().for_each(|&link| self.release(link));
        }
    }

    #[inline(always)]
    fn release(&mut self, Link { slot, grip }: Link) {
        self.set_hold(slot, self.holds_by_slot[slot].without(grip));
    }

    #[inline(always)]
    fn set_hold(&mut self, slot: Slot, hold: Hold) {
        self.holds_by_slot[slot] = hold;
        self.holds_by_tile[self.tiles[slot]] = hold;
    }

    pub fn deal(&self) -> &Deal {
        &self.deal
    }

    /// The number of pairs taken so far.
    pub fn removed(&self) -> usize {
        self.removed
    }

    pub fn is_cleared(&self) -> bool {
        2 * self.removed == self.board.tiles()
    }

    #[inline(always)]
    pub fn view<S: Scanner>(&self, scanner: S) -> View<'_, S> {
        let (copies, kinds) = (self.holds_by_tile.0.as_chunks().0, self.deal.kinds());
        let free = [
            scanner.free(&copies[0], kinds),
            scanner.free(&copies[1], kinds),
            scanner.free(&copies[2], kinds),
            scanner.free(&copies[3], kinds),
        ];
        View { table: self, free, scanner }
    }
}

/// What a player can see of a table. No answer depends on which hidden tile is where.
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

impl<'a, S> View<'a, S> {
    #[inline(always)]
    pub fn board(&self) -> &'a Board {
        self.table.board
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
            deal: &self.table.deal,
            kind,
            copies: has(a) + 2 * has(b) + 4 * has(c) + 8 * has(d),
        }
    }

    #[inline(always)]
    pub fn hold(&self, slot: Slot) -> Hold {
        self.table.holds_by_slot[slot]
    }

    /// The tiles left in a row.
    #[inline(always)]
    pub fn row_length(&self, row: u16) -> u16 {
        self.table.row_lengths[row]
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
