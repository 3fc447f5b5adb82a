//! A game played by splits, not by moves, which can be saved and rewound.
//!
//! Its lists are filled by writing every candidate and counting only the wanted ones, which leaves
//! the processor no branch to guess.

use std::ops::Range;

use super::super::board::PLAIN_LINKS;
use super::super::board::{Board, NOWHERE};
use super::super::deal::Deal;
use super::super::hold::{Grip, Hold};
use super::super::kinds::MAX_KINDS;
use super::super::layout::MAX_TILES;
use super::splits::{Copies, OFFERED, Splits, TAKEN};
use crate::cpu::ones;

/// Room for every kind once, and again for each tile that comes free.
const QUEUE: usize = 8 * MAX_KINDS;

/// A grip on another tile. One on no tile has no copy.
#[derive(Clone, Copy)]
struct Link {
    kind: u8,
    copy: Copies,
    index: u8,
    grip: Grip,
}

#[derive(Clone, Copy)]
struct Tile {
    links: [Link; 8],
    link_count: usize,
}

#[derive(Clone)]
struct State {
    /// By kind and copy. A tile that is gone still reads as free.
    holds: [[Hold; 4]; MAX_KINDS],
    /// By kind, the tiles that have come free and those that are gone.
    free: [Copies; MAX_KINDS],
    gone: [Copies; MAX_KINDS],
    left: usize,
}

pub struct Game<'a> {
    board: &'a Board,
    kinds: usize,
    /// By kind and copy.
    tiles: Box<[[Tile; 4]; MAX_KINDS]>,
    now: State,
    saved: Vec<State>,
    /// The kinds that have tiles to give up.
    waiting: [u8; QUEUE],
    offers: [(u8, Splits); MAX_KINDS],
}

const NO_LINK: Link = Link { kind: 0, copy: 0, index: 0, grip: Grip::NONE };

impl<'a> Game<'a> {
    pub fn new(board: &'a Board) -> Self {
        let now = State { holds: [[Hold::GONE; 4]; _], free: [0; _], gone: [0; _], left: 0 };
        Self {
            board,
            kinds: board.tiles().div_ceil(4),
            tiles: Box::new([[Tile { links: [NO_LINK; _], link_count: 0 }; 4]; _]),
            saved: vec![now.clone(); board.tiles() / 4 + 3],
            now,
            waiting: [0; _],
            offers: [(0, 0); _],
        }
    }

    pub fn lay(&mut self, deal: &Deal) {
        let placed = || {
            let all = itertools::iproduct!(0..4, 0..deal.kinds());
            all.map(|(copy, kind)| (kind, copy, deal.slots[copy][kind]))
                .filter(|&(.., slot)| slot != NOWHERE)
        };
        let mut by_slot = [NO_LINK; MAX_TILES + 1];
        for (kind, copy, slot) in placed() {
            by_slot[usize::from(slot)] =
                Link { kind: kind as u8, copy: 1 << copy, index: copy as u8, ..NO_LINK };
        }
        (self.now.free, self.now.gone, self.now.left) = ([0; _], [0; _], self.board.tiles());
        for (kind, copy, slot) in placed() {
            let (site, hold) = (self.board.site(slot), self.board.holds[slot]);
            let links =
                site.links.map(|link| Link { grip: link.grip, ..by_slot[usize::from(link.slot)] });
            self.tiles[kind][copy] = Tile { links, link_count: site.link_count.into() };
            self.now.holds[kind][copy] = hold;
            self.now.free[kind] |= u8::from(hold.is_free()) << copy;
        }
    }

    /// Takes every tile that the allowed splits let go, which only the `changed` kinds can start.
    /// It stops, and says so, once the board is clear or some kind has reached its goal.
    #[inline]
    pub fn run(
        &mut self,
        changed: Range<usize>,
        allowed: impl Fn(usize) -> Splits,
        is_goal: impl Fn(usize, Copies) -> bool,
    ) -> bool {
        let (State { holds, free, gone, left }, waiting) = (&mut self.now, &mut self.waiting);
        let going = |kind: usize, free: Copies, gone: Copies| {
            TAKEN[usize::from(allowed(kind)) % 8][usize::from(free) % 16] & !gone
        };
        let (mut next, mut end) = (0, 0);
        for kind in changed.map(|kind| kind % MAX_KINDS) {
            waiting[end % QUEUE] = kind as u8;
            end += usize::from(going(kind, free[kind], gone[kind]) != 0);
        }
        while next < end {
            let kind = usize::from(waiting[next % QUEUE]) % MAX_KINDS;
            next += 1;
            let taken = going(kind, free[kind], gone[kind]);
            gone[kind] |= taken;
            if is_goal(kind, gone[kind]) {
                return true;
            }
            let mut release = |link: &Link| {
                let kind = usize::from(link.kind) % MAX_KINDS;
                let hold = &mut holds[kind][usize::from(link.index) % 4];
                *hold = hold.without(link.grip);
                let freed = (link.copy * u8::from(hold.is_free())) & !free[kind];
                free[kind] |= freed;
                waiting[end % QUEUE] = link.kind;
                end += usize::from((freed != 0) & (going(kind, free[kind], gone[kind]) != 0));
            };
            for tile in ones(taken.into()).map(|copy| &self.tiles[kind][copy % 4]) {
                *left -= 1;
                tile.links[..PLAIN_LINKS].iter().for_each(&mut release);
                if tile.link_count > PLAIN_LINKS {
                    tile.links[PLAIN_LINKS..tile.link_count].iter().for_each(&mut release);
                }
            }
        }
        *left == 0
    }

    /// Each kind with the `wanted` splits that would take a tile now, if there are any.
    #[inline]
    pub fn offers(
        &mut self,
        wanted: impl Fn(usize) -> Splits,
    ) -> impl Iterator<Item = (usize, Splits)> {
        let mut count = 0;
        for kind in 0..self.kinds.min(MAX_KINDS) {
            let splits = OFFERED[usize::from(self.now.free[kind]) % 16]
                [usize::from(self.now.gone[kind]) % 16]
                & wanted(kind);
            self.offers[count % MAX_KINDS] = (kind as u8, splits);
            count += usize::from(splits != 0);
        }
        self.offers[..count].iter().map(|&(kind, splits)| (kind.into(), splits))
    }

    /// The tiles of a kind that have come free.
    pub fn free(&self, kind: usize) -> Copies {
        self.now.free[kind]
    }

    pub fn save(&mut self, level: usize) {
        self.saved[level].clone_from(&self.now);
    }

    pub fn rewind(&mut self, level: usize) {
        self.now.clone_from(&self.saved[level]);
    }
}
