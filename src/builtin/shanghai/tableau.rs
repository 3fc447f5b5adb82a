//! A game in progress.
//!
//! Blockers are kept in order of kind. A move is then eight byte updates, and one scan finds every
//! legal move with no list to maintain.

use super::blockers::{Blocker, Blockers};
use super::board::{Board, MAX_LINKS, NOWHERE, PLAIN_LINKS, Site, Slot};
use super::by_slot::BySlot;
use super::deal::{Deal, MAX_KINDS, TileKind};
use super::layout::MAX_TILES;
use super::survey::Counters;
use crate::random::Stream;

/// `MAX_KINDS` × copy + kind.
type Tile = u16;

/// The tile of [`NOWHERE`]: one past the last real one.
const NO_TILE: Tile = 4 * MAX_KINDS as Tile;

/// Two slots, the lower first.
pub type Pair = [Slot; 2];

#[derive(Clone)]
pub struct Tableau<'a, N = ()> {
    board: &'a Board,
    deal: Deal,
    /// The deal again, with a kind's four slots in one word.
    slots: [u64; MAX_KINDS],
    tiles: BySlot<Tile>,
    /// By tile.
    blockers: BySlot<Blockers>,
    counters: N,
}

impl<'a, N: Counters> Tableau<'a, N> {
    /// A tableau with no tiles on it yet.
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            deal: Deal::new(board.tiles()),
            slots: [0; _],
            tiles: BySlot::filled(NO_TILE),
            blockers: BySlot::filled(Blockers::GONE),
            counters: N::BLANK,
        }
    }

    /// Starts a game with the deal that `make` leaves.
    #[inline(always)]
    pub fn lay(&mut self, make: impl FnOnce(&mut Deal)) {
        self.counters.begin(self.board);
        make(&mut self.deal);
        self.arrange(&self.board.blockers);
    }

    /// Sets out the deal's tiles, given each slot's blockers.
    #[inline(always)]
    fn arrange(&mut self, blockers: &BySlot<Blockers>) {
        for kind in 0..self.deal.kinds() as TileKind {
            let slots = self.deal.slots_of(kind);
            self.slots[usize::from(kind) % MAX_KINDS] =
                slots.iter().rfold(0, |word, &slot| word << Slot::BITS | u64::from(slot));
            for (copy, &slot) in slots.iter().enumerate() {
                let tile = (copy * MAX_KINDS) as Tile + Tile::from(kind);
                self.tiles[slot] = tile;
                self.blockers[tile] = blockers[slot];
            }
        }
        self.tiles[NOWHERE] = NO_TILE;
    }

    /// Takes two free tiles.
    #[inline(always)]
    pub fn take(&mut self, [a, b]: Pair) {
        let (site_a, site_b) = (self.board.site(a), self.board.site(b));
        if site_a.is_plain & site_b.is_plain {
            // Every address is read before any is written to. A processor that guards against
            // speculative store bypass would otherwise wait for each in turn.
            let (own_a, held_a) = (self.tiles[a], self.held::<PLAIN_LINKS>(site_a));
            let (own_b, held_b) = (self.tiles[b], self.held::<PLAIN_LINKS>(site_b));
            self.lift(own_a, &held_a, site_a);
            self.lift(own_b, &held_b, site_b);
            self.counters.lift_plain(site_a);
            self.counters.lift_plain(site_b);
        } else {
            for (slot, site) in [(a, site_a), (b, site_b)] {
                self.lift(self.tiles[slot], &self.held::<MAX_LINKS>(site), site);
                self.counters.lift(self.board, site);
            }
        }
    }

    #[inline(always)]
    fn held<const LINKS: usize>(&self, site: &Site) -> [Tile; LINKS] {
        std::array::from_fn(|index| self.tiles[site.links[index].slot])
    }

    #[inline(always)]
    fn lift(&mut self, own: Tile, held: &[Tile], site: &Site) {
        self.blockers[own] = self.blockers[own].without(Blocker::OWN);
        for (&tile, link) in held.iter().zip(&site.links) {
            self.blockers[tile] = self.blockers[tile].without(link.blocker);
        }
    }

    /// Takes two tiles if the rules allow it.
    pub fn try_take(&mut self, [a, b]: Pair) -> bool {
        let is_legal = a != b
            && self.blockers(a).is_free()
            && self.blockers(b).is_free()
            && self.kind(a) == self.kind(b);
        if is_legal {
            self.take([a, b]);
        }
        is_legal
    }

    /// Shuffles the tiles of the chosen slots among them. Which was where makes no difference.
    pub fn shuffle(&mut self, chosen: impl Fn(Blockers) -> bool, stream: &mut Stream) {
        let tiles = self.board.tiles();
        let (mut kinds, mut blockers) = ([0; MAX_TILES], BySlot::filled(Blockers::GONE));
        let (mut pool, mut count) = ([0; MAX_TILES], 0);
        for kind in 0..self.deal.kinds() as TileKind {
            for slot in self.deal.slots_of(kind).into_iter().filter(|&slot| slot != NOWHERE) {
                (kinds[usize::from(slot)], blockers[slot]) = (kind, self.blockers(slot));
                pool[count % MAX_TILES] = kind;
                count += usize::from(chosen(blockers[slot]));
            }
        }
        stream.shuffle(&mut pool[..count]);
        let places =
            kinds.iter_mut().zip(&blockers.0[..tiles]).filter(|&(_, &blockers)| chosen(blockers));
        places.zip(pool).for_each(|((kind, _), drawn)| *kind = drawn);
        self.deal.place(&kinds[..tiles]);
        self.arrange(&blockers);
    }
}

impl Tableau<'_> {
    /// Becomes the same game as another tableau of this board.
    #[inline(always)]
    pub fn copy<N>(&mut self, other: &Tableau<'_, N>) {
        self.deal.clone_from(&other.deal);
        self.slots = other.slots;
        self.tiles.begin_with(&other.tiles.0[..self.board.tiles()]);
        self.blockers.begin_with(&other.blockers.0[..NO_TILE.into()]);
    }
}

impl<'a, N> Tableau<'a, N> {
    #[inline(always)]
    pub fn board(&self) -> &'a Board {
        self.board
    }

    #[inline(always)]
    pub fn deal(&self) -> &Deal {
        &self.deal
    }

    #[inline(always)]
    pub fn slots_of(&self, kind: TileKind) -> u64 {
        self.slots[usize::from(kind) % MAX_KINDS]
    }

    #[inline(always)]
    pub fn counters(&self) -> &N {
        &self.counters
    }

    pub fn is_cleared(&self) -> bool {
        self.board.slots().all(|slot| self.blockers(slot).is_gone())
    }

    #[inline(always)]
    pub fn kind(&self, slot: Slot) -> TileKind {
        (usize::from(self.tiles[slot]) % MAX_KINDS) as TileKind
    }

    #[inline(always)]
    pub fn blockers(&self, slot: Slot) -> Blockers {
        self.blockers[self.tiles[slot]]
    }

    /// By copy, then by kind.
    #[inline(always)]
    pub fn all_blockers(&self) -> &[[Blockers; MAX_KINDS]; 4] {
        self.blockers.0.as_chunks().0.first_chunk().expect("there is room for four copies")
    }
}
