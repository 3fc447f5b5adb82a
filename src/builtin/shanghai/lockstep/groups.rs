//! The free tiles that have a free mate, in all the games, grouped by kind.

use super::free::Free;
use super::{LANES, vectors};
use crate::cpu::{Bytes, Isa, ones};

/// One kind's free tiles in one game.
pub struct Group<const SIZE: usize> {
    pub lane: usize,
    /// In order.
    pub slots: [u8; SIZE],
}

impl<const SIZE: usize> Group<SIZE> {
    /// Shows `visit` where each pair's tiles are in a group, the earlier first.
    #[inline(always)]
    pub fn pairs(mut visit: impl FnMut(usize, usize)) {
        for later in 1..SIZE {
            for earlier in 0..later {
                visit(earlier, later);
            }
        }
    }
}

/// Shows `visit` the groups of just `SIZE` tiles. A loop for each size is quicker than a branch on
/// every group's.
#[inline(always)]
pub fn each_group<const SIZE: usize>(
    isa: impl Isa,
    free: &Free,
    mut visit: impl FnMut(Group<SIZE>),
) {
    let size = Bytes::all(isa, SIZE as u8);
    // Two vectors at a time make half as many loops whose ends cannot be foreseen.
    for two in 0..free.used().div_ceil(2) {
        let [even, odd] = vectors(&free.counts).as_chunks().0[two];
        let even = u64::from(Bytes(isa, even).equals(size).lanes());
        let odd = u64::from(Bytes(isa, odd).equals(size).lanes());
        for entry in ones(even | odd << 32).map(|entry| entry % 64) {
            let mut slots = [0; SIZE];
            for (slot, all) in slots.iter_mut().zip(&free.slots) {
                *slot = all.as_flattened().as_chunks::<64>().0[two][entry];
            }
            visit(Group { lane: entry % LANES, slots });
        }
    }
}
