//! A game played by splits, not by moves, which can be saved and rewound.

use super::kinds::KindSet;
use super::state::{Link, OFFERED, Ranks, Splits, State, Waiting};
use crate::cpu::ones;
use crate::games::shanghai::board::{Board, MAX_LINKS, NOWHERE, PLAIN_LINKS};
use crate::games::shanghai::deal::{Copies, Deal, Kind, MAX_KINDS};
use crate::games::shanghai::layout::MAX_TILES;

#[derive(Clone, Copy)]
struct Tile {
    links: [Link; MAX_LINKS],
    is_plain: bool,
}

pub struct SplitGame<'a> {
    board: &'a Board,
    kinds: usize,
    /// By kind and copy.
    tiles: Box<[[Tile; 4]; MAX_KINDS]>,
    now: State,
    saved: Vec<State>,
    /// By the number of tiles that it left, the kind and copy of each that is gone.
    departed: Box<[(Kind, u8); MAX_TILES]>,
}

impl<'a> SplitGame<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            kinds: board.kinds(),
            tiles: Box::new([[Tile { links: [Link::NONE; _], is_plain: true }; 4]; _]),
            now: State::EMPTY,
            departed: Box::new([(0, 0); _]),
            saved: vec![State::EMPTY; board.kinds() + 2],
        }
    }

    pub fn lay(&mut self, deal: &Deal) {
        let placed = || {
            (0..4 * deal.kinds())
                .map(|tile| (tile / 4, tile % 4, deal.slots[tile % 4][tile / 4]))
                .filter(|&(.., slot)| slot != NOWHERE)
        };
        let mut by_slot = [Link::NONE; MAX_TILES + 1];
        for (kind, copy, slot) in placed() {
            by_slot[usize::from(slot)] =
                Link { kind: kind as Kind, copy: copy as u8, bit: 1 << copy, ..Link::NONE };
        }
        self.now = State { left: self.board.tiles(), ..State::EMPTY };
        for (kind, copy, slot) in placed() {
            let (site, blockers) = (self.board.site(slot), self.board.blockers[slot]);
            let tile = &mut self.tiles[kind][copy];
            for (ours, link) in tile.links.iter_mut().zip(&site.links) {
                *ours = Link { blocker: link.blocker, ..by_slot[usize::from(link.slot)] };
            }
            tile.is_plain = site.is_plain;
            self.now.blockers[kind][copy] = blockers;
            self.now.free[kind] |= Copies::from(blockers.is_free()) << copy;
        }
    }

    /// Takes every tile that the allowed splits let go, and says whether the board is clear. Only
    /// `kinds` have other splits than in the last run.
    #[inline(always)]
    pub fn run<K: KindSet>(&mut self, kinds: K, allowed: &[Splits; MAX_KINDS]) -> bool {
        self.spread::<K>(kinds.folded(), allowed, &[Copies::MAX; _])
    }

    /// The same where only one kind's splits have changed. It stops early, as if the board were
    /// clear, once any kind has lost all the tiles of its goal.
    #[inline(always)]
    pub fn run_from<K: KindSet>(
        &mut self,
        kind: usize,
        allowed: &[Splits; MAX_KINDS],
        goals: &[Copies; MAX_KINDS],
    ) -> bool {
        self.spread::<K>(1 << (kind % 64), allowed, goals)
    }

    /// Goes in waves, so that no kind of one wave waits to hear from the one before it.
    #[inline(always)]
    fn spread<K: KindSet>(
        &mut self,
        mut waiting: Waiting,
        allowed: &[Splits; MAX_KINDS],
        goals: &[Copies; MAX_KINDS],
    ) -> bool {
        let now = &mut self.now;
        while waiting != 0 {
            for bit in ones(std::mem::take(&mut waiting)) {
                for word in 0..K::WORDS {
                    let kind = (64 * word + bit) % MAX_KINDS;
                    let taken = now.going(kind, allowed);
                    now.gone[kind] |= taken;
                    if goals[kind] & !now.gone[kind] == 0 {
                        return true;
                    }
                    for copy in ones(taken.into()) {
                        let tile = &self.tiles[kind][copy % 4];
                        now.left -= 1;
                        self.departed[now.left % MAX_TILES] = (kind as Kind, copy as u8);
                        waiting |= match tile.links.first_chunk::<PLAIN_LINKS>() {
                            Some(&links) if tile.is_plain => now.release(links, allowed),
                            _ => now.release(tile.links, allowed),
                        };
                    }
                }
            }
        }
        now.left == 0
    }

    /// The kinds with two tiles that have come free, and more than one split open. It looks at eight
    /// at a time, in 64-bit words.
    #[inline(always)]
    pub fn with_choice<K: KindSet>(&self, open: &[Splits; MAX_KINDS]) -> K {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        /// Moves the low bit of each byte to the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let has_two = |sets: &[u8; MAX_KINDS], block: usize| {
            let word = u64::from_le_bytes(sets.as_chunks().0[block]);
            let [a, b, c, d] = [word, word >> 1, word >> 2, word >> 3];
            (a | b) & (c | d) | a & b | c & d
        };
        (0..self.kinds.min(MAX_KINDS).div_ceil(8)).rev().fold(K::zero(), |kinds, block| {
            let found = has_two(&self.now.free, block) & has_two(open, block) & LOW_BITS;
            kinds << 8 | ((found.wrapping_mul(GATHER) >> 56) as u8).into()
        })
    }

    /// The splits of a kind that would take a tile now.
    #[inline(always)]
    pub fn offered(&self, kind: usize) -> Splits {
        OFFERED[usize::from(self.now.free[kind]) % 16][usize::from(self.now.gone[kind]) % 16]
    }

    /// The greatest rank of a split that would take a tile now, or 0.
    #[inline(always)]
    pub fn best_offer(&self, ranks: &Ranks) -> u16 {
        self.now.best_offer(ranks, self.kinds)
    }

    /// The kind and copy of each tile of a board that is clear, in the order of their going.
    pub fn departures(&self) -> impl Iterator<Item = (usize, usize)> {
        self.departed[..self.board.tiles()]
            .iter()
            .rev()
            .map(|&(kind, copy)| (kind.into(), copy.into()))
    }

    /// The tiles of a kind that have come free.
    pub fn free(&self, kind: usize) -> Copies {
        self.now.free[kind]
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
