//! Where a game played by splits stands.

use std::hint::select_unpredictable;

use crate::games::shanghai::blockers::{Blocker, Blockers};
use crate::games::shanghai::deal::{Copies, Kind, MAX_KINDS};

/// A set of kinds in which bit `n` stands for both `n` and `n` + 64.
pub type Waiting = u64;

/// A blocker on another tile. One on no tile has no bit.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Link {
    pub kind: Kind,
    pub copy: u8,
    pub bit: Copies,
    pub blocker: Blocker,
}

impl Link {
    pub const NONE: Self = Self { kind: 0, copy: 0, bit: 0, blocker: Blocker::NONE };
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

#[derive(Clone)]
#[repr(align(32))]
pub struct State {
    /// By kind and copy. A tile that is gone still reads as free.
    pub blockers: [[Blockers; 4]; MAX_KINDS],
    /// By kind, the tiles that have come free and those that are gone.
    pub free: [Copies; MAX_KINDS],
    pub gone: [Copies; MAX_KINDS],
    pub left: usize,
}

impl State {
    pub const EMPTY: Self =
        Self { blockers: [[Blockers::GONE; 4]; _], free: [0; _], gone: [0; _], left: 0 };

    /// Copies no more than half where that is enough, which needs no call.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self, kinds: usize) {
        const HALF: usize = MAX_KINDS / 2;
        if kinds > HALF {
            return self.clone_from(other);
        }
        self.blockers[..HALF].copy_from_slice(&other.blockers[..HALF]);
        self.free[..HALF].copy_from_slice(&other.free[..HALF]);
        self.gone[..HALF].copy_from_slice(&other.gone[..HALF]);
        self.left = other.left;
    }

    /// The tiles of a kind that its allowed splits would take now.
    #[inline(always)]
    pub fn going(&self, kind: usize, allowed: &[Splits; MAX_KINDS]) -> Copies {
        TAKEN[usize::from(allowed[kind]) % 8][usize::from(self.free[kind]) % 16] & !self.gone[kind]
    }

    /// Lets go of other tiles, and gives those of their kinds that have tiles going.
    #[inline(always)]
    pub fn release<const N: usize>(
        &mut self,
        links: [Link; N],
        allowed: &[Splits; MAX_KINDS],
    ) -> Waiting {
        let mut waiting = 0;
        for link in &links {
            let kind = usize::from(link.kind) % MAX_KINDS;
            let blockers = &mut self.blockers[kind][usize::from(link.copy) % 4];
            *blockers = blockers.without(link.blocker);
            self.free[kind] |= link.bit & IF_FREE[usize::from(blockers.0)];
            waiting |= Waiting::from(self.going(kind, allowed) != 0) << (kind % 64);
        }
        waiting
    }

    /// The greatest rank of a split that would take a tile now, or 0. The compiler runs this on
    /// sixteen kinds at once.
    #[inline(always)]
    pub fn best_offer(&self, ranks: &Ranks, kinds: usize) -> u16 {
        let mut best = [0; 16];
        for block in 0..kinds.div_ceil(16).min(MAX_KINDS / 16) {
            for (lane, best) in best.iter_mut().enumerate() {
                let kind = 16 * block + lane;
                let (free, gone) = (u16::from(self.free[kind]), u16::from(self.gone[kind]));
                let takes = |pair: u16| (free & pair == pair) & (gone & pair != pair);
                let rank = |split: usize| {
                    let pair = 1 | 2 << split;
                    select_unpredictable(takes(pair) | takes(0b1111 ^ pair), ranks[split][kind], 0)
                };
                *best = rank(0).max(rank(1)).max(rank(2)).max(*best);
            }
        }
        best.into_iter().fold(0, u16::max)
    }
}

/// A set of splits, a bit each.
pub type Splits = u8;

/// A number for each split and kind.
pub type Ranks = [[u16; MAX_KINDS]; 3];

pub const ALL: Splits = 0b111;
/// Split `n` pairs the first tile with tile `n` + 1.
pub const PAIRS: [[[usize; 2]; 2]; 3] = [[[0, 1], [2, 3]], [[0, 2], [1, 3]], [[0, 3], [1, 2]]];

/// By the splits allowed and the tiles that have come free, the tiles that may go. With several
/// splits allowed this is more than the rules permit, which is what makes a jam a proof.
pub const TAKEN: [[Copies; 16]; 8] = {
    let (mut table, mut entry) = ([[0; 16]; 8], 0);
    while entry < 8 * 16 * 6 {
        let (allowed, free, split) = (entry / 96, entry / 6 % 16, entry % 6 / 2);
        let pair = 1 << PAIRS[split][entry % 2][0] | 1 << PAIRS[split][entry % 2][1];
        if free & pair == pair && (allowed >> split & 1 == 1 || free == 15) {
            table[allowed][free] |= pair as Copies;
        }
        entry += 1;
    }
    table
};

/// By the tiles that have come free and those that are gone, the splits that would take another.
pub const OFFERED: [[Splits; 16]; 16] = {
    let (mut table, mut entry) = ([[0; 16]; 16], 0);
    while entry < 16 * 16 * 3 {
        let (free, gone, split) = (entry / 48, entry / 3 % 16, entry % 3);
        if TAKEN[1 << split][free] & !(gone as Copies) != 0 {
            table[free][gone] |= 1 << split;
        }
        entry += 1;
    }
    table
};

#[inline]
pub fn each(splits: Splits) -> impl Iterator<Item = usize> {
    crate::cpu::ones(splits.into())
}
