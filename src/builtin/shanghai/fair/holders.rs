//! The board's links in reverse: for each slot, the slots whose tiles block it.

use crate::builtin::shanghai::blockers::Blocker;
use crate::builtin::shanghai::board::{Board, NOWHERE, Slot};

/// The slots whose tiles hold one tile. Each list is filled up with [`NOWHERE`].
#[derive(Clone, Copy)]
pub struct Holders {
    pub above: [Slot; 4],
    /// At its left and at its right.
    pub sides: [[Slot; 2]; 2],
}

pub struct HolderMap<'a> {
    pub board: &'a Board,
    by_slot: Vec<Holders>,
}

impl<'a> HolderMap<'a> {
    pub fn new(board: &'a Board) -> Self {
        let nobody = Holders { above: [NOWHERE; 4], sides: [[NOWHERE; 2]; 2] };
        let mut holders = vec![nobody; board.tiles()];
        for slot in board.slots() {
            for link in board.site(slot).links() {
                let held = &mut holders[usize::from(link.slot)];
                let list = match link.blocker {
                    Blocker::LEFT => &mut held.sides[0][..],
                    Blocker::RIGHT => &mut held.sides[1][..],
                    _ => &mut held.above[..],
                };
                list.rotate_right(1);
                list[0] = slot;
            }
        }
        Self { board, by_slot: holders }
    }

    #[inline(always)]
    pub fn of(&self, slot: Slot) -> &Holders {
        &self.by_slot[usize::from(slot)]
    }
}
