//! What dealing and moving need of a board, in bytes.

use super::{ByByte, KINDS, NONE, SPAN, byte};
use crate::builtin::shanghai::blockers::{Blocker, Blockers};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal;

pub struct Sites<'a> {
    pub board: &'a Board,
    /// By a deal's number for a kind, the tables' own. Each part of a vector goes through a run of
    /// the deal's kinds, so that they can be counted in order.
    pub kinds: ByByte<u8>,
    /// The tiles in the order in which they are dealt. One is numbered [`KINDS`] × copy + kind.
    pub dealt: ByByte<u8>,
    /// The rest is by slot. What blocks it on the full board.
    pub blockers: ByByte<Blockers>,
    /// The slots at its left, at its right and below it.
    pub held: [ByByte<u8>; 3],
    /// Whether those are all that it holds.
    pub is_plain: ByByte<bool>,
}

impl<'a> Sites<'a> {
    pub fn new(board: &'a Board) -> Self {
        let run = board.kinds().div_ceil(SPAN);
        let mut sites = Self {
            board,
            kinds: std::array::from_fn(|kind| (kind % run * SPAN + kind / run) as u8),
            dealt: [NONE; _],
            blockers: std::array::from_fn(|slot| board.blockers.0[slot]),
            held: [[NONE; _]; _],
            is_plain: [true; _],
        };
        let rounds = deal::rounds(board.tiles()).into_iter().enumerate();
        let tiles = rounds.flat_map(|(copy, kinds)| (0..kinds).map(move |kind| (copy, kind)));
        for (tile, (copy, kind)) in sites.dealt.iter_mut().zip(tiles) {
            *tile = (KINDS * copy) as u8 + sites.kinds[kind];
        }
        for (slot, site) in board.sites.iter().enumerate() {
            for link in site.links() {
                let held = match link.blocker {
                    Blocker::RIGHT => &mut sites.held[0][slot],
                    Blocker::LEFT => &mut sites.held[1][slot],
                    _ => &mut sites.held[2][slot],
                };
                sites.is_plain[slot] &= std::mem::replace(held, byte(link.slot)) == NONE;
            }
        }
        sites
    }
}
