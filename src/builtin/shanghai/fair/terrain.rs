//! How deep each tile lies, and how much it holds: measures that depend on no tile's face.

use itertools::Itertools;

use super::heap::Heap;
use super::holders::HolderMap;
use crate::builtin::shanghai::board::{Board, NOWHERE, Slot};
use crate::builtin::shanghai::lookup::BySlot;

/// Where rows are laid like bricks, a tile is counted once for each path to it, so counts are capped.
pub const MAX_COUNT: u8 = 60;

pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// What never changes about a slot.
#[derive(Clone, Copy, Default)]
pub struct Footing {
    /// The layers of tiles under it.
    pub depth: u8,
    /// The tiles in its row at each side, on a full board.
    pub row: [u8; 2],
}

/// The measures of one tile, by side. Those of a tile that is gone are 0.
#[derive(Clone, Copy, Default)]
pub struct Burden {
    /// Itself and the layers on it.
    pub stack: u8,
    /// The tiles in its way: in its own row, and with all that lies on those.
    pub row: [u8; 2],
    pub cone: [u8; 2],
    /// The tiles further in that are also best reached from that side.
    run: [u8; 2],
}

pub struct Terrain<'a> {
    pub holders: HolderMap<'a>,
    pub footings: BySlot<Footing>,
    by_x: Vec<Slot>,
    /// The tiles that are there, from left to right.
    pub present: Vec<Slot>,
    pub burdens: BySlot<Burden>,
    /// By slot, a visible tile that is on it, or is it.
    pub tops: BySlot<Slot>,
}

impl<'a> Terrain<'a> {
    pub fn new(board: &'a Board) -> Self {
        let mut terrain = Self {
            holders: HolderMap::new(board),
            footings: BySlot::filled(Footing::default()),
            by_x: board.slots().sorted_by_key(|&slot| board.position(slot).x).collect(),
            present: Vec::new(),
            burdens: BySlot::filled(Burden::default()),
            tops: BySlot::filled(NOWHERE),
        };
        terrain.measure(&Heap::new(board, &[]));
        for slot in board.slots() {
            let depths = board.site(slot).below().map(|under| terrain.footings[under].depth);
            let depth = depths.max().map_or(0, |depth| MAX_COUNT.min(depth + 1));
            terrain.footings[slot] = Footing { depth, row: terrain.burdens[slot].row };
        }
        terrain
    }

    pub fn measure(&mut self, heap: &Heap<'_>) {
        self.present.clear();
        self.present.extend(self.by_x.iter().copied().filter(|&slot| heap.has(slot)));
        for slot in heap.board.slots().rev() {
            self.burdens[slot] = Burden::default();
            if heap.has(slot) {
                let above = self.holders.of(slot).above;
                let (height, highest) = above
                    .map(|above| (self.burdens[above].stack, above))
                    .into_iter()
                    .fold((0, 0), Ord::max);
                self.burdens[slot].stack = MAX_COUNT.min(height + 1);
                self.tops[slot] = if height == 0 { slot } else { self.tops[highest] };
            }
        }
        self.sweep(|terrain, slot, side| {
            let [a, b] = terrain.holders.of(slot).sides[side].map(|next| terrain.burdens[next]);
            let row = |next: Burden| next.row[side] + u8::from(next.stack > 0);
            let cone = a.stack + a.cone[side] + b.stack + b.cone[side];
            terrain.burdens[slot].row[side] = row(a).max(row(b)).min(MAX_COUNT);
            terrain.burdens[slot].cone[side] = cone.min(MAX_COUNT);
        });
        self.sweep(|terrain, slot, inwards| {
            let (side, next) = (1 - inwards, terrain.holders.of(slot).sides[inwards][0]);
            if heap.has(next) && terrain.near(terrain.tops[next]) == side {
                terrain.burdens[slot].run[side] =
                    MAX_COUNT.min(terrain.burdens[next].run[side] + 1);
            }
        });
    }

    /// Visits each tile for each side, after its neighbours on that side.
    #[inline(always)]
    fn sweep(&mut self, mut visit: impl FnMut(&mut Self, Slot, usize)) {
        for (from_left, from_right) in (0..self.present.len()).zip((0..self.present.len()).rev()) {
            visit(self, self.present[from_left], LEFT);
            visit(self, self.present[from_right], RIGHT);
        }
    }

    /// The side from which a tile is sooner reached.
    #[inline(always)]
    pub fn near(&self, slot: Slot) -> usize {
        let cone = self.burdens[slot].cone;
        usize::from(cone[RIGHT] < cone[LEFT])
    }

    /// A tile, one that it lies on, and so on down.
    #[inline(always)]
    pub fn column(&self, top: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(top), |&slot| self.holders.board.site(slot).below().next())
    }

    /// The tiles under a visible one, and those that wait behind them.
    pub fn load(&self, top: Slot) -> usize {
        let side = self.near(top);
        self.column(top).map(|slot| 1 + usize::from(self.burdens[slot].run[side])).sum::<usize>()
            - 1
    }
}
