//! A game played by splits, not by moves, which can be saved and rewound.

use super::super::board::{Board, Link};
use super::super::deal::{Deal, MAX_KINDS};
use super::super::hold::Hold;
use super::splits::{Copies, OFFERED, Splits, TAKEN};
use crate::cpu::ones;

#[derive(Clone)]
struct State {
    /// By slot. A tile that is gone still reads as free.
    holds: Vec<Hold>,
    /// By kind, the tiles that have come free and those that are gone.
    free: [Copies; MAX_KINDS],
    gone: [Copies; MAX_KINDS],
    left: usize,
}

pub struct Game<'a> {
    board: &'a Board,
    deal: Deal,
    /// By slot, its tile's kind and its bit among the copies.
    tiles: Vec<(u8, Copies)>,
    now: State,
    saved: Vec<State>,
}

impl<'a> Game<'a> {
    pub fn new(board: &'a Board) -> Self {
        let now = State { holds: board.holds.clone(), free: [0; _], gone: [0; _], left: 0 };
        Self {
            board,
            deal: Deal::new(board.tiles()),
            tiles: vec![(0, 0); board.tiles()],
            saved: vec![now.clone(); board.tiles() / 4 + 3],
            now,
        }
    }

    pub fn lay(&mut self, deal: &Deal) {
        self.deal.clone_from(deal);
        for (copy, slots) in deal.slots.iter().enumerate() {
            for (kind, &slot) in (0..).zip(&slots[..deal.kinds()]) {
                self.tiles
                    .get_mut(usize::from(slot))
                    .into_iter()
                    .for_each(|tile| *tile = (kind, 1 << copy));
            }
        }
        self.now.holds.copy_from_slice(&self.board.holds);
        (self.now.free, self.now.gone, self.now.left) = ([0; _], [0; _], self.board.tiles());
        for (kind, copy) in self.board.open.iter().map(|&slot| self.tiles[usize::from(slot)]) {
            self.now.free[usize::from(kind)] |= copy;
        }
    }

    /// Takes every tile that the allowed splits let go.
    #[inline]
    pub fn run(&mut self, allowed: impl Fn(usize) -> Splits) {
        let State { holds, free, gone, left } = &mut self.now;
        let mut is_moving = true;
        while std::mem::take(&mut is_moving) {
            for kind in 0..self.deal.kinds().min(MAX_KINDS) {
                let going = TAKEN[usize::from(allowed(kind)) % 8][usize::from(free[kind]) % 16]
                    & !gone[kind];
                if going == 0 {
                    continue;
                }
                is_moving = true;
                gone[kind] |= going;
                for copy in ones(going.into()) {
                    *left -= 1;
                    for &Link { slot, grip } in
                        self.board.site(self.deal.slots[copy % 4][kind]).links()
                    {
                        let (hold, (kind, copy)) =
                            (&mut holds[usize::from(slot)], self.tiles[usize::from(slot)]);
                        *hold = hold.without(grip);
                        free[usize::from(kind) % MAX_KINDS] |= copy * u8::from(hold.is_free());
                    }
                }
            }
        }
    }

    /// The splits of a kind that would take a tile now.
    #[inline]
    pub fn offered(&self, kind: usize) -> Splits {
        OFFERED[usize::from(self.now.free[kind]) % 16][usize::from(self.now.gone[kind]) % 16]
    }

    pub fn is_cleared(&self) -> bool {
        self.now.left == 0
    }

    pub fn save(&mut self, level: usize) {
        self.saved[level].copy(&self.now);
    }

    pub fn rewind(&mut self, level: usize) {
        self.now.copy(&self.saved[level]);
    }
}

impl State {
    #[inline]
    fn copy(&mut self, other: &Self) {
        self.holds.copy_from_slice(&other.holds);
        (self.free, self.gone, self.left) = (other.free, other.gone, other.left);
    }
}
