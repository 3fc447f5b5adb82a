//! Running counts of the shape of the heap, which depend on no tile's face.

use super::board::{Board, Site, Slot};
use super::by_slot::BySlot;

/// The counts that a tableau keeps for its policy. A policy that needs none uses `()`, which is
/// free.
pub trait Counters {
    const BLANK: Self;

    /// Starts from a full board.
    fn begin(&mut self, _: &Board) {}

    /// Follows the taking of a tile.
    fn lift(&mut self, _: &Board, _: &Site) {}

    /// As [`Self::lift`], for a plain site and without a branch.
    fn lift_plain(&mut self, _: &Site) {}
}

impl Counters for () {
    const BLANK: Self = ();
}

/// The counts behind `overlap` and `length`, which are cheaper to update once a move than to work
/// out for every tile that might be taken. What is counted for no slot is never read.
#[derive(Clone)]
pub struct Survey {
    covers: BySlot<u8>,
    visible_sides: BySlot<u8>,
    row_lengths: BySlot<u16>,
}

impl Survey {
    /// The tiles with nothing on them that touch the slot's sides.
    #[inline(always)]
    pub fn visible_beside(&self, slot: Slot) -> u8 {
        self.visible_sides[slot]
    }

    /// The tiles left in a row.
    #[inline(always)]
    pub fn row_length(&self, row: u16) -> u16 {
        self.row_lengths[row]
    }

    /// Takes one of the tiles that lie on `slot`.
    #[inline(always)]
    fn uncover(&mut self, slot: Slot, sides: &[Slot]) {
        self.covers[slot] = self.covers[slot].wrapping_sub(1);
        self.add_to_sides(sides, (self.covers[slot] == 0).into());
    }

    #[inline(always)]
    fn add_to_sides(&mut self, sides: &[Slot], change: i8) {
        for &side in sides {
            self.visible_sides[side] = self.visible_sides[side].wrapping_add_signed(change);
        }
    }
}

impl Counters for Survey {
    const BLANK: Self = Self {
        covers: BySlot::filled(0),
        visible_sides: BySlot::filled(0),
        row_lengths: BySlot::filled(0),
    };

    #[inline(always)]
    fn begin(&mut self, board: &Board) {
        self.covers.begin_with(&board.covers);
        self.visible_sides.begin_with(&board.visible_sides);
        self.row_lengths.begin_with(&board.row_lengths);
    }

    #[inline(always)]
    fn lift(&mut self, board: &Board, site: &Site) {
        self.row_lengths[site.row] -= 1;
        self.add_to_sides(&site.sides, -1);
        for under in site.below() {
            self.uncover(under, &board.site(under).sides);
        }
    }

    #[inline(always)]
    fn lift_plain(&mut self, site: &Site) {
        let Site { row, sides: [left, right, ..], sides_below, .. } = *site;
        self.row_lengths[row] -= 1;
        self.add_to_sides(&[left, right], -1);
        self.add_to_sides(&sides_below, 1);
    }
}
