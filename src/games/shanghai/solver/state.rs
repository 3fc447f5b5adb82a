//! Where a game played by splits stands.

use std::hint::select_unpredictable;

use super::splits::{Ranks, Splits, TAKEN};
use crate::games::shanghai::hold::{Grip, Hold};
use crate::games::shanghai::kinds::{Copies, Kind, MAX_KINDS};

/// A set of kinds in which bit `n` stands for both `n` and `n` + 64.
pub type Waiting = u64;

/// A grip on another tile. One on no tile has no bit.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Link {
    pub kind: Kind,
    pub copy: u8,
    pub bit: Copies,
    pub grip: Grip,
}

impl Link {
    pub const NONE: Self = Self { kind: 0, copy: 0, bit: 0, grip: Grip::NONE };
}

/// By hold, every copy if it is free.
const IF_FREE: [Copies; 256] = {
    let (mut table, mut hold) = ([0; 256], 0);
    while hold < 256 {
        table[hold] = if Hold(hold as u8).is_free() { Copies::MAX } else { 0 };
        hold += 1;
    }
    table
};

#[derive(Clone)]
#[repr(align(32))]
pub struct State {
    /// By kind and copy. A tile that is gone still reads as free.
    pub holds: [[Hold; 4]; MAX_KINDS],
    /// By kind, the tiles that have come free and those that are gone.
    pub free: [Copies; MAX_KINDS],
    pub gone: [Copies; MAX_KINDS],
    pub left: usize,
}

impl State {
    pub const EMPTY: Self =
        Self { holds: [[Hold::GONE; 4]; _], free: [0; _], gone: [0; _], left: 0 };

    /// Copies no more than half where that is enough, which needs no call.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self, kinds: usize) {
        const HALF: usize = MAX_KINDS / 2;
        if kinds > HALF {
            return self.clone_from(other);
        }
        self.holds[..HALF].copy_from_slice(&other.holds[..HALF]);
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
            let hold = &mut self.holds[kind][usize::from(link.copy) % 4];
            *hold = hold.without(link.grip);
            self.free[kind] |= link.bit & IF_FREE[usize::from(hold.0)];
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
