//! Where a game played by splits stands.

use super::standing::Standing;
use crate::builtin::shanghai::blockers::{Blocker, Blockers};
use crate::builtin::shanghai::deal::{Copies, MAX_KINDS};
use crate::builtin::shanghai::layout::MAX_TILES;

/// 4 × kind + copy.
pub type TileIndex = u16;

/// A blocker on another tile. One on no tile has no bit.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct TileLink {
    pub tile: TileIndex,
    pub bit: Copies,
    pub blocker: Blocker,
}

impl TileLink {
    pub const NONE: Self = Self { tile: 0, bit: 0, blocker: Blocker::NONE };
}

/// By its blockers, every copy if it is free.
const IF_FREE: [Copies; 256] = {
    let (mut table, mut blockers) = ([0; 256], 0);
    while blockers < 256 {
        table[blockers] = if Blockers(blockers as u8).is_free() { Copies::MAX } else { 0 };
        blockers += 1;
    }
    table
};

/// The tiles that are gone, in order. The spare room lets a kind's four be written with no check.
pub struct Departed([[u8; 2]; 2 * MAX_TILES + 4]);

impl Departed {
    pub const NONE: Self = Self([[0; _]; _]);

    #[inline(always)]
    pub fn tile(&self, index: usize) -> usize {
        usize::from(TileIndex::from_le_bytes(self.0[index % MAX_TILES])) % MAX_TILES
    }

    /// Writes four copies of a kind, which are 16 bits each, from `index` on.
    #[inline(always)]
    fn write(&mut self, index: usize, kind: usize, copies: u64) {
        let tiles = copies + kind as u64 * 0x0004_0004_0004_0004;
        self.0[index % (2 * MAX_TILES)..][..4]
            .as_flattened_mut()
            .copy_from_slice(&tiles.to_le_bytes());
    }
}

#[derive(Clone)]
#[repr(align(32))]
pub struct SplitState {
    /// By tile. One that is gone still reads as free.
    pub blockers: [Blockers; MAX_TILES],
    pub standings: [Standing; MAX_KINDS],
    pub gone: usize,
}

impl SplitState {
    pub const EMPTY: Self =
        Self { blockers: [Blockers::GONE; _], standings: [Standing::START; _], gone: 0 };

    /// Copies no more than half where that is enough, which needs no call.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self, kinds: usize) {
        const HALF: usize = MAX_KINDS / 2;
        if kinds > HALF {
            return self.clone_from(other);
        }
        self.blockers[..4 * HALF].copy_from_slice(&other.blockers[..4 * HALF]);
        self.standings[..HALF].copy_from_slice(&other.standings[..HALF]);
        self.gone = other.gone;
    }

    /// Gives a kind a new standing, and takes the tiles that this lets go, without a branch. `gone`
    /// is passed in and out so that it stays in a register.
    #[inline(always)]
    pub fn take(
        &mut self,
        kind: usize,
        standing: Standing,
        departed: &mut Departed,
        gone: usize,
    ) -> usize {
        let taking = standing.taking();
        self.standings[kind] = taking.after;
        departed.write(gone, kind, taking.copies);
        gone + usize::from(taking.count)
    }

    /// Lets go of the tiles that a departed one held.
    #[inline(always)]
    pub fn release(
        &mut self,
        links: &[TileLink],
        departed: &mut Departed,
        mut gone: usize,
    ) -> usize {
        for link in links {
            let tile = usize::from(link.tile) % MAX_TILES;
            self.blockers[tile] = self.blockers[tile].without(link.blocker);
            let freed = link.bit & IF_FREE[usize::from(self.blockers[tile].0)];
            gone = self.take(tile / 4, self.standings[tile / 4].freeing(freed), departed, gone);
        }
        gone
    }
}
