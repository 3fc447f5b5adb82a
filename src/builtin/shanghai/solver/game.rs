//! A game played by splits, not by moves, which can be saved and rewound.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::kinds::KindSet;
use super::splits::Splits;
use super::standing::Standing;
use super::state::{Departed, SplitState, TileIndex, TileLink};
use crate::builtin::shanghai::board::{Board, MAX_LINKS, NOWHERE, PLAIN_LINKS};
use crate::builtin::shanghai::deal::{Copies, Deal, MAX_KINDS};
use crate::builtin::shanghai::layout::MAX_TILES;
use crate::cpu::{Bytes, Isa};

/// What a tile holds in place.
#[derive(Clone, Copy)]
struct Holds {
    links: [TileLink; MAX_LINKS],
    is_plain: bool,
}

pub struct SplitGame<'a> {
    board: &'a Board,
    kinds: usize,
    /// By tile.
    holds: Box<[Holds; MAX_TILES]>,
    now: SplitState,
    saved: Vec<SplitState>,
    departed: Box<Departed>,
}

impl<'a> SplitGame<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            kinds: board.kinds(),
            holds: Box::new([Holds { links: [TileLink::NONE; _], is_plain: true }; _]),
            now: SplitState::EMPTY,
            departed: Box::new(Departed::NONE),
            saved: vec![SplitState::EMPTY; board.kinds() + 2],
        }
    }

    pub fn lay(&mut self, deal: &Deal) {
        let placed = || {
            (0..4 * deal.kinds())
                .map(|tile| (tile, deal.slots[tile % 4][tile / 4]))
                .filter(|&(_, slot)| slot != NOWHERE)
        };
        let mut by_slot = [TileLink::NONE; MAX_TILES + 1];
        for (tile, slot) in placed() {
            by_slot[usize::from(slot)] =
                TileLink { tile: tile as TileIndex, bit: 1 << (tile % 4), ..TileLink::NONE };
        }
        self.now = SplitState::EMPTY;
        for (tile, slot) in placed() {
            let (site, blockers) = (self.board.site(slot), self.board.blockers[slot]);
            let (holds, standing) = (&mut self.holds[tile], &mut self.now.standings[tile / 4]);
            for (ours, link) in holds.links.iter_mut().zip(&site.links) {
                *ours = TileLink { blocker: link.blocker, ..by_slot[usize::from(link.slot)] };
            }
            holds.is_plain = site.is_plain;
            self.now.blockers[tile] = blockers;
            *standing = standing.freeing(Copies::from(blockers.is_free()) << (tile % 4));
        }
    }

    /// Allows some kinds other splits, takes every tile that can go, and says whether the board is clear.
    #[inline(always)]
    pub fn run(&mut self, kinds: impl KindSet, allowed: &[Splits; MAX_KINDS]) -> bool {
        let first = self.now.gone;
        for kind in kinds.members() {
            self.allow(kind, allowed[kind]);
        }
        self.spread(first, |_, _| false)
    }

    /// As [`Self::run`], with more splits for one kind. Stops early, as if the board were clear,
    /// once any kind has lost all the tiles of its goal.
    #[inline(always)]
    pub fn run_with(&mut self, kind: usize, more: Splits, goals: &[Copies; MAX_KINDS]) -> bool {
        let first = self.now.gone;
        self.allow(kind, self.standing(kind).allowed() | more);
        self.spread(first, |kind, gone| goals[kind] & !gone == 0)
    }

    /// Allows every kind other splits, none of which may be on offer.
    #[inline(always)]
    pub fn relax(&mut self, allowed: &[Splits; MAX_KINDS]) {
        self.now.standings = from_fn(|kind| self.now.standings[kind].allowing(allowed[kind]));
    }

    #[inline(always)]
    fn allow(&mut self, kind: usize, splits: Splits) {
        let standing = self.standing(kind).allowing(splits);
        self.now.gone = self.now.take(kind, standing, &mut self.departed, self.now.gone);
    }

    /// Follows up each departure from number `next` on, and those that it leads to.
    #[inline(always)]
    fn spread(&mut self, mut next: usize, is_goal: impl Fn(usize, Copies) -> bool) -> bool {
        let (mut gone, now, departed) = (self.now.gone, &mut self.now, &mut *self.departed);
        while next < gone {
            let tile = departed.tile(next);
            if is_goal(tile / 4, now.standings[tile / 4].gone()) {
                return true;
            }
            gone = match &self.holds[tile] {
                Holds { links, is_plain: true } => {
                    now.release(&links[..PLAIN_LINKS], departed, gone)
                }
                Holds { links, .. } => now.release(links, departed, gone),
            };
            next += 1;
        }
        now.gone = gone;
        gone == self.board.tiles()
    }

    #[inline(always)]
    pub fn standing(&self, kind: usize) -> Standing {
        self.now.standings[kind]
    }

    /// The kinds for which one of the given splits would take a tile.
    #[inline(always)]
    pub fn offering<K: KindSet>(&self, isa: impl Isa, splits: &[Splits; MAX_KINDS]) -> K {
        let blocks = self.now.standings.as_chunks::<32>().0.iter().zip(splits.as_chunks::<32>().0);
        let mut kinds = K::zero();
        for (block, (standings, splits)) in blocks.enumerate().take(size_of::<K>() / 4) {
            let offers = Bytes(isa, from_fn(|kind| standings[kind].offered() & splits[kind]));
            kinds =
                kinds | Into::<K>::into(offers.exceeds(Bytes::all(isa, 0)).lanes()) << (32 * block);
        }
        kinds
    }

    /// The greatest rank among the kinds that [`Self::offering`] would give, or 0. The compiler
    /// vectorises this over sixteen kinds.
    #[inline(always)]
    pub fn best_offer(&self, splits: &[Splits; MAX_KINDS], ranks: &[u16; MAX_KINDS]) -> u16 {
        let mut best = [0; 16];
        for block in 0..self.kinds.div_ceil(16).min(MAX_KINDS / 16) {
            for (kind, best) in (16 * block..).zip(&mut best) {
                let is_offered = self.standing(kind).offered() & splits[kind] != 0;
                *best = select_unpredictable(is_offered, ranks[kind], 0).max(*best);
            }
        }
        best.into_iter().fold(0, u16::max)
    }

    /// The kind and copy of each tile that is gone, in the order of their going.
    pub fn departures(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.now.gone).map(|index| self.departed.tile(index)).map(|tile| (tile / 4, tile % 4))
    }

    #[inline(always)]
    pub fn save(&mut self, level: usize) {
        self.saved[level].copy(&self.now, self.kinds);
    }

    #[inline(always)]
    pub fn rewind(&mut self, level: usize) {
        self.now.copy(&self.saved[level], self.kinds);
    }
}
