//! The free tiles of every kind in every game.

use super::{ByKind, KINDS, LANES, NONE, SPAN, vectors, vectors_mut};
use crate::builtin::shanghai::blockers::Blockers;
use crate::cpu::{Bytes, Isa};

#[repr(C, align(64))]
pub struct Free {
    /// How many each kind has.
    pub counts: ByKind,
    /// The slot of each kind's first, and then of its second, and so on, if they were wanted.
    pub slots: [ByKind; 4],
    /// The vectors that the kinds fill.
    used: usize,
}

#[inline(always)]
fn are_free<I: Isa>(isa: I, blockers: [u8; 32]) -> Bytes<I> {
    Bytes(isa, blockers).passes(|byte| Blockers(byte).is_free())
}

/// Of a kind's four tiles, the slots of those that are free, in order, and then [`NONE`].
#[inline(always)]
pub fn in_order<I: Isa>(isa: I, slots: [[u8; 32]; 4], blockers: [[u8; 32]; 4]) -> [Bytes<I>; 4] {
    let zero = Bytes::all(isa, 0);
    let mut found = [zero; 4];
    for copy in 0..4 {
        found[copy] = Bytes(isa, slots[copy]).or(are_free(isa, blockers[copy]).equals(zero));
    }
    // A sorting network.
    for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (found[a], found[b]) = (found[a].min(found[b]), found[a].max(found[b]));
    }
    found
}

impl Free {
    pub fn new(kinds: usize) -> Self {
        Self { counts: [[0; _]; _], slots: [[[NONE; _]; _]; _], used: kinds.div_ceil(SPAN) }
    }

    #[inline(always)]
    pub fn used(&self) -> usize {
        self.used.min(KINDS / SPAN)
    }

    /// Looks at the tiles, which are by copy, and gives the set of lanes that have a move. Without
    /// their `slots`, it only counts them.
    #[inline(always)]
    pub fn find(
        &mut self,
        isa: impl Isa,
        blockers: &[ByKind; 4],
        slots: Option<&[ByKind; 4]>,
    ) -> u16 {
        let mut most = Bytes::all(isa, 0);
        for vector in 0..self.used() {
            let of = |[a, b, c, d]: &[ByKind; 4]| {
                [vectors(a)[vector], vectors(b)[vector], vectors(c)[vector], vectors(d)[vector]]
            };
            let (blockers, mut count) = (of(blockers), Bytes::all(isa, 0));
            for blockers in blockers {
                count = count.sub(are_free(isa, blockers));
            }
            if let Some(slots) = slots {
                for (slots, found) in self.slots.iter_mut().zip(in_order(isa, of(slots), blockers))
                {
                    vectors_mut(slots)[vector] = found.1;
                }
            }
            vectors_mut(&mut self.counts)[vector] = count.1;
            most = most.max(count);
        }
        let matching = most.exceeds(Bytes::all(isa, 1)).lanes();
        (0..SPAN).fold(0, |any, part| any | matching >> (LANES * part)) as u16
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn pair_count(&self, lane: usize) -> u32 {
        const PAIRS: [u32; 8] = [0, 0, 1, 3, 6, 0, 0, 0];
        let pairs = |counts: &[u8; LANES]| PAIRS[usize::from(counts[lane % LANES]) % 8];
        self.counts[..SPAN * self.used()].iter().map(pairs).sum()
    }
}
