//! The counts behind `overlap` and `length`, kept as the number of each slot's [`Place`].
//!
//! [`Place`]: super::places::Place

use itertools::Itertools;

use super::places::{PER_TILE, Places};
use super::{ByByte, LANES, byte};
use crate::builtin::shanghai::board::{Board, NOWHERE, Site, Slot};

/// Neighbouring slots that one vector changes.
const WINDOW: usize = 16;
/// A lane's slots, and room for a window on the last.
const STRIDE: usize = 256 + 2 * WINDOW;

#[repr(C, align(64))]
pub struct Surroundings {
    /// By lane and then by slot.
    places: [[u16; STRIDE]; LANES],
    /// The rest is by slot. What taking its tile adds to the numbers in two windows, and where those begin.
    changes: ByByte<[[i8; WINDOW]; 2]>,
    windows: [ByByte<u8>; 2],
    /// Its number on the full board, and with nothing around it.
    full: ByByte<u16>,
    bare: ByByte<u16>,
}

impl Surroundings {
    pub const BLANK: Self = Self {
        places: [[0; _]; _],
        changes: [[[0; _]; _]; _],
        windows: [[0; _]; _],
        full: [0; _],
        bare: [0; _],
    };

    /// A slot is no longer plain if its changes depend on the game, or do not fit two windows.
    pub fn prepare(&mut self, board: &Board, places: &Places, is_plain: &mut ByByte<bool>) {
        self.bare = places.firsts;
        for (slot, site) in board.sites.iter().enumerate() {
            let length = board.row_lengths[usize::from(site.row)];
            self.full[slot] =
                self.bare[slot] + PER_TILE * length + u16::from(board.visible_sides[slot]);
            let uncovered = site.sides_below.map(|side| (side, 1));
            let changes = losses(board, site).chain(uncovered).filter(|&(slot, _)| slot != NOWHERE);
            let mut changes = changes.sorted_unstable().peekable();
            for (window, firsts) in self.changes[slot].iter_mut().zip(&mut self.windows) {
                let first = changes.peek().map_or(0, |&(slot, _)| slot);
                firsts[slot] = byte(first);
                while let Some((slot, change)) =
                    changes.next_if(|one| one.0 < first + WINDOW as Slot)
                {
                    window[usize::from(slot - first)] += change;
                }
            }
            is_plain[slot] &= site.is_plain && changes.next().is_none();
        }
    }

    #[inline(always)]
    pub fn place(&self, lane: usize, slot: u8) -> u16 {
        self.places[lane % LANES][usize::from(slot)]
    }

    /// The tiles left in a slot's row, and the visible ones at its sides.
    #[inline(always)]
    pub fn counts(&self, lane: usize, slot: u8) -> (u16, u8) {
        let state = self.place(lane, slot) - self.bare[usize::from(slot)];
        (state / PER_TILE, (state % PER_TILE) as u8)
    }

    #[inline(always)]
    pub fn start(&mut self, lane: usize) {
        self.places[lane][..self.full.len()].copy_from_slice(&self.full);
    }

    #[inline(always)]
    pub fn lift_plain(&mut self, lane: usize, slot: usize) {
        for (firsts, changes) in self.windows.iter().zip(self.changes[slot]) {
            let window = &mut self.places[lane][firsts[slot].into()..][..WINDOW];
            (0..WINDOW)
                .for_each(|at| window[at] = window[at].wrapping_add_signed(changes[at].into()));
        }
    }

    /// Follows the taking of any tile, but for those that it uncovers.
    #[inline(always)]
    pub fn lift(&mut self, lane: usize, board: &Board, site: &Site) {
        self.add(lane, losses(board, site));
    }

    #[inline(always)]
    pub fn uncover(&mut self, lane: usize, site: &Site) {
        self.add(lane, site.sides.into_iter().map(|side| (side, 1)));
    }

    #[inline(always)]
    fn add(&mut self, lane: usize, changes: impl Iterator<Item = (Slot, i8)>) {
        changes.for_each(|(slot, change)| {
            let place = &mut self.places[lane][usize::from(byte(slot))];
            *place = place.wrapping_add_signed(change.into());
        });
    }
}

/// The slots that a tile counts for, with what each loses when it goes.
#[inline(always)]
fn losses(board: &Board, site: &Site) -> impl Iterator<Item = (Slot, i8)> {
    let row = board.row(site.row).map(|slot| (slot, -(PER_TILE as i8)));
    row.chain(site.sides.map(|side| (side, -1)))
}
