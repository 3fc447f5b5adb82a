//! The games in progress, one to a lane.

use super::free::Free;
use super::needs::Needs;
use super::plan::Plan;
use super::{LANES, LaneSet, lanes};
use crate::builtin::shanghai::blockers::{Blocker, Blockers};
use crate::builtin::shanghai::board::{Board, NOWHERE, Near, Slot};
use crate::builtin::shanghai::deal::{self, MAX_KINDS, TileKind};
use crate::builtin::shanghai::lookup::{BySlot, Lookup};
use crate::builtin::shanghai::surroundings::{Around, Changes};
use crate::builtin::shanghai::tableau::Pair;
use crate::cpu::Isa;
use crate::random::Streams;

/// One kind in one game: [`LANES`] × kind + lane.
pub type Group = u16;
pub const GROUPS: usize = LANES * MAX_KINDS;

/// One tile in one game: [`GROUPS`] × copy + group. A kind's copies are in no order.
pub type Tile = u16;
pub type ByTile<T> = Lookup<T, { 8 * GROUPS }>;

#[inline(always)]
pub fn tile(copy: usize, kind: usize, lane: usize) -> Tile {
    (GROUPS * copy + LANES * kind + lane) as Tile
}

#[inline(always)]
pub fn kind_of(tile: Tile) -> TileKind {
    (usize::from(tile) % GROUPS / LANES) as TileKind
}

/// The tile of [`NOWHERE`] in the first lane, which is always gone.
const NO_TILE: usize = 4 * GROUPS;

/// What is kept of one game by slot.
#[repr(C, align(64))]
pub struct Game {
    pub tiles: BySlot<Tile>,
    pub around: Around,
    /// Keeps the same slots of different games out of the same sets of the cache.
    _stagger: [u8; 320],
}

#[repr(C, align(64))]
pub struct Tables<'a> {
    pub blockers: ByTile<u8>,
    pub slots: ByTile<Slot>,
    pub games: [Game; LANES],
    /// As of the last look.
    pub free: Free,
    pub streams: Streams<LANES>,
    /// By lane, the pairs that are gone, and the scores that were undefined.
    pub taken: [u16; LANES],
    pub undefined: [u32; LANES],
    /// The first lane's tiles, in the order in which they are dealt.
    pub dealt: BySlot<Tile>,
    pub board: &'a Board,
    /// Each of these two is there only if it is needed.
    pub changes: Option<&'a Changes>,
    pub plan: Option<Box<Plan>>,
    pub needs: Needs,
}

impl<'a> Tables<'a> {
    /// With no tiles on them yet.
    pub fn new(board: &'a Board, needs: Needs) -> Box<Self> {
        let rounds = deal::rounds(board.tiles()).into_iter().enumerate();
        let dealt =
            rounds.flat_map(|(copy, kinds)| (0..kinds).map(move |kind| tile(copy, kind, 0)));
        Box::new(Self {
            blockers: Lookup::filled(Blockers::GONE.0),
            slots: Lookup::filled(NOWHERE),
            games: std::array::from_fn(|lane| Game {
                tiles: BySlot::filled((NO_TILE + lane) as Tile),
                around: Around::BLANK,
                _stagger: [0; _],
            }),
            free: Free::BLANK,
            streams: Streams::IDLE,
            taken: [0; _],
            undefined: [0; _],
            dealt: BySlot::of(dealt, 0),
            board,
            changes: needs.surroundings.then(|| board.changes()),
            plan: needs.plan.then(Plan::new),
            needs,
        })
    }

    /// Finds the free tiles, and gives the lanes that have a move.
    #[inline(always)]
    pub fn look(&mut self, isa: impl Isa) -> LaneSet {
        self.free.find(isa, &self.blockers, self.board.kinds(), self.needs.census)
    }

    /// The lanes that had a move at the last look.
    pub fn movable(&self) -> impl Iterator<Item = usize> {
        (0..LANES).filter(|&lane| self.free.pair_counts[lane] > 0)
    }

    /// Works out what else the policy reads.
    #[inline(always)]
    pub fn survey(&mut self, isa: impl Isa) {
        match (&mut self.plan, self.needs) {
            (Some(plan), Needs { freed_kinds: true, .. }) => plan.survey::<true>(isa, self.board),
            (Some(plan), Needs { outlooks: true, .. }) => plan.survey::<false>(isa, self.board),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn plan(&self) -> &Plan {
        self.plan.as_deref().expect("a policy reads only what it needs")
    }

    #[inline(always)]
    pub fn blockers(&self, lane: usize, slot: Slot) -> Blockers {
        Blockers(self.blockers[self.games[lane].tiles[slot]])
    }

    /// Makes a move in each of some lanes.
    #[inline(always)]
    pub fn take(&mut self, moving: LaneSet, pairs: &[Pair; LANES]) {
        let board = self.board;
        self.taken = self.taken.map(|taken| taken.wrapping_add(1));
        for lane in lanes(moving) {
            let [a, b] = pairs[lane];
            if board.near[a].is_all & board.near[b].is_all {
                self.take_plain(lane, [(a, &board.near[a]), (b, &board.near[b])]);
            } else {
                self.take_any(lane, a);
                self.take_any(lane, b);
            }
        }
        self.blockers.0[NO_TILE..][..LANES].fill(Blockers::GONE.0);
        if let Some(changes) = self.changes {
            for lane in lanes(moving) {
                let Game { tiles, around, .. } = &mut self.games[lane];
                let is_visible = |slot| Blockers(self.blockers[tiles[slot]]).is_visible();
                around.take(board, changes, pairs[lane], is_visible);
            }
        }
        if let Some(plan) = &mut self.plan {
            for lane in lanes(moving) {
                plan.take(board, lane, pairs[lane][0]);
                plan.take(board, lane, pairs[lane][1]);
            }
        }
    }

    #[inline(always)]
    fn take_plain(&mut self, lane: usize, [a, b]: [(Slot, &Near); 2]) {
        let tiles = &self.games[lane].tiles;
        let of = |(slot, near): (Slot, &Near)| {
            [tiles[slot], tiles[near.sides[0]], tiles[near.sides[1]], tiles[near.below]]
        };
        // Every address is read before any is written to. A processor that guards against
        // speculative store bypass would otherwise wait for each in turn.
        for [own, left, right, below] in [of(a), of(b)] {
            self.unblock(left, Blocker::RIGHT);
            self.unblock(right, Blocker::LEFT);
            self.unblock(below, Blocker::ABOVE);
            self.blockers[own] = Blockers::JUST_GONE.0;
        }
    }

    #[inline(always)]
    fn take_any(&mut self, lane: usize, slot: Slot) {
        self.unblock(self.games[lane].tiles[slot], Blocker::OWN);
        for link in self.board.site(slot).links() {
            self.unblock(self.games[lane].tiles[link.slot], link.blocker);
        }
    }

    #[inline(always)]
    fn unblock(&mut self, tile: Tile, blocker: Blocker) {
        self.blockers[tile] = Blockers(self.blockers[tile]).without(blocker).0;
    }
}
