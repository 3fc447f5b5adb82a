//! A game in progress.
//!
//! Holds are kept twice: by slot, to be updated, and by kind, to be scanned. A move is then a few
//! byte stores, and one scan finds every legal move with no list to maintain.

use std::ops::{Index, IndexMut};

use super::board::{Board, Link, NOWHERE};
use super::deal::{Deal, MAX_KINDS};
use super::hold::Hold;
use super::layout::MAX_TILES;
use super::{Kind, Slot};
use crate::random::Stream;

/// Most tiles hold no more neighbours than this, and those are released without a branch.
pub const USUAL_LINKS: usize = 3;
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

    /// Takes two tiles if the rules allow it.
    pub fn try_take(&mut self, [a, b]: Pair) -> bool {
        let is_legal = a != b
            && self.holds_by_slot[a].is_free()
            && self.holds_by_slot[b].is_free()
            && self.kind(a) == self.kind(b);
        if is_legal {
            self.take([a, b]);
        }
        is_legal
    }

    /// Becomes the same game as another table of this board.
    #[inline(always)]
    pub fn copy(&mut self, other: &Table<'_>) {
        let (tiles, rows) = (self.board.tiles(), self.board.row_lengths.len());
        self.deal.clone_from(&other.deal);
        self.tiles.0[..tiles].copy_from_slice(&other.tiles.0[..tiles]);
        self.holds_by_slot.0[..tiles].copy_from_slice(&other.holds_by_slot.0[..tiles]);
        self.holds_by_tile.0[..NO_TILE.into()]
            .copy_from_slice(&other.holds_by_tile.0[..NO_TILE.into()]);
        self.row_lengths.0[..rows].copy_from_slice(&other.row_lengths.0[..rows]);
        self.removed = other.removed;
    }

    /// Shuffles the tiles of the chosen slots among them. Which was where makes no difference.
    pub fn shuffle(&mut self, chosen: impl Fn(Hold) -> bool, stream: &mut Stream) {
        let (kinds, mut pool, mut count) =
            (&mut [0; MAX_TILES][..self.board.tiles()], [0; MAX_TILES], 0);
        for kind in 0..self.deal.kinds() as Kind {
            for slot in self.deal.slots_of(kind).into_iter().filter(|&slot| slot != NOWHERE) {
                (kinds[usize::from(slot)], pool[count % MAX_TILES]) = (kind, kind);
                count += usize::from(chosen(self.holds_by_slot[slot]));
            }
        }
        stream.shuffle(&mut pool[..count]);
        let places = kinds.iter_mut().zip(&self.holds_by_slot.0).filter(|&(_, &hold)| chosen(hold));
        places.zip(pool).for_each(|((kind, _), drawn)| *kind = drawn);
        self.redeal(|deal| deal.place(kinds));
    }

    #[inline(always)]
    pub fn kind(&self, slot: Slot) -> Kind {
        (usize::from(self.tiles[slot]) % MAX_KINDS) as Kind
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
    pub fn board(&self) -> &'a Board {
        self.board
    }

    #[inline(always)]
    pub fn hold(&self, slot: Slot) -> Hold {
        self.holds_by_slot[slot]
    }

    /// By copy, then by kind.
    #[inline(always)]
    pub fn holds_by_kind(&self) -> &[[Hold; MAX_KINDS]] {
        self.holds_by_tile.0.as_chunks().0
    }

    #[inline(always)]
    pub fn row_length(&self, row: u16) -> u16 {
        self.row_lengths[row]
    }
}
