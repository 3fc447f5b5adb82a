//! How many tiles are in the way of each, in all the games at once: the measure that
//! [`Terrain`](crate::builtin::shanghai::fair::Terrain) takes of one.

use itertools::Itertools;

use super::listing::Move;
use super::tables::{Tables, tile};
use super::{Lanes, are_gone};
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::fair::{HolderMap, LEFT, MAX_COUNT, RIGHT};
use crate::builtin::shanghai::lookup::BySlot;
use crate::cpu::{Bytes, Isa};

pub struct Burial<'a> {
    holders: HolderMap<'a>,
    by_x: Vec<Slot>,
    /// The rest is by slot, and 0 where a tile is gone. Itself and the layers on it.
    stacks: BySlot<Lanes>,
    /// By side, the tiles in its way, with all that lies on those, and its own stack.
    cones: [BySlot<Lanes>; 2],
    /// For a visible tile, those that must go before it is free, by the shorter way.
    in_the_way: BySlot<Lanes>,
}

impl<'a> Burial<'a> {
    pub fn new(board: &'a Board) -> Box<Self> {
        const BLANK: BySlot<Lanes> = BySlot::filled([0; _]);
        Box::new(Self {
            holders: HolderMap::new(board),
            by_x: board.slots().sorted_by_key(|&slot| board.position(slot).x).collect(),
            stacks: BLANK,
            cones: [BLANK; 2],
            in_the_way: BLANK,
        })
    }

    #[inline(always)]
    pub fn measure(&mut self, isa: impl Isa, blockers: &BySlot<Lanes>) {
        let Self { holders, by_x, stacks, cones, in_the_way } = self;
        let (all, of) = (|byte| Bytes::all(isa, byte), |lanes| Bytes(isa, lanes));
        // The most that a slot's measures can be.
        let cap = |slot| are_gone(of(blockers[slot])).equals(all(0)).and(all(MAX_COUNT));
        for slot in holders.board.slots().rev() {
            let [a, b, c, d] = holders.of(slot).above;
            let highest = of(stacks[a]).max(of(stacks[b])).max(of(stacks[c])).max(of(stacks[d]));
            stacks[slot] = highest.add(all(1)).min(cap(slot)).1;
        }
        for (&from_left, &from_right) in by_x.iter().zip(by_x.iter().rev()) {
            for (slot, side) in [(from_left, LEFT), (from_right, RIGHT)] {
                let [a, b] = holders.of(slot).sides[side];
                let cone = of(cones[side][a]).add(of(cones[side][b])).min(cap(slot));
                cones[side][slot] = cone.add(of(stacks[slot])).1;
            }
        }
        for slot in holders.board.slots() {
            let nearer = of(cones[LEFT][slot]).min(of(cones[RIGHT][slot]));
            in_the_way[slot] = nearer.sub(all(1)).and(of(stacks[slot]).equals(all(1))).1;
        }
    }

    /// The tiles in the way of the visible ones of a move's kind. Its own have none.
    #[inline(always)]
    pub fn of_kind(&self, tables: &Tables<'_>, one: &Move) -> u8 {
        let slot = |copy| tables.slots[tile(copy, one.kind().into(), one.lane())];
        let of = |copy| self.in_the_way[slot(copy)][one.lane()];
        of(0) + of(1) + of(2) + of(3)
    }
}
