//! One quick game, in which the most urgent kind always moves.

use crate::builtin::shanghai::blockers::{Blocker, Blockers};
use crate::builtin::shanghai::board::{Board, MAX_LINKS, PLAIN_LINKS, Site, Slot};
use crate::builtin::shanghai::deal::{MAX_KINDS, TileKind};
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::tableau::Pair;
use crate::cpu::ones;

/// A kind's state is its phase plus a bit for each free tile, the most obstructive first.
pub type KindState = u8;
pub const STRICT: KindState = 0;
pub const RELAXED: KindState = 16;
/// Two tiles remain, and must go together.
pub const LAST: KindState = 32;
const SINGLY: KindState = 48;
const FREE: KindState = 15;

/// By state, the tiles that the kind's move takes.
pub const TAKEN: [KindState; 64] = {
    let (mut taken, mut state) = ([0; 64], 0);
    while state < 64 {
        let (phase, free) = (state & !FREE, state & FREE);
        if phase == SINGLY || free.count_ones() >= 2 {
            let is_choice = phase == STRICT && free.count_ones() == 3;
            taken[state as usize] = if is_choice { free ^ (1 << free.ilog2()) } else { free };
        }
        state += 1;
    }
    taken
};

pub struct GreedyGame {
    pub blockers: BySlot<Blockers>,
    pub states: [KindState; MAX_KINDS],
    /// By kind, its rank times [`MAX_KINDS`] plus itself; negative if it has no move.
    pub urgencies: [i16; MAX_KINDS],
    pub left: usize,
}

/// What the games in one world share.
pub struct World<'a> {
    pub board: &'a Board,
    /// By slot, its tile's kind and bit; and by kind, the slot of each bit.
    pub tiles: BySlot<(TileKind, KindState)>,
    pub slots: [[Slot; 4]; MAX_KINDS],
    /// By kind and state.
    pub urgencies: Box<[[i16; 64]; MAX_KINDS]>,
}

impl GreedyGame {
    pub const EMPTY: Self = Self {
        blockers: BySlot::filled(Blockers::GONE),
        states: [0; _],
        urgencies: [-1; _],
        left: 0,
    };

    /// Starts from `start`, and takes a pair.
    #[inline(always)]
    pub fn open(&mut self, world: &World<'_>, start: &Self, [a, b]: Pair) {
        self.blockers.begin_with(&start.blockers.0[..world.board.tiles()]);
        self.states = start.states;
        self.urgencies = start.urgencies;
        self.left = start.left;
        let ((kind, one), (_, other)) = (world.tiles[a], world.tiles[b]);
        self.take(world, kind.into(), one | other, LAST);
    }

    /// Makes the move of the kind with this urgency.
    #[inline(always)]
    pub fn make_move(&mut self, world: &World<'_>, urgency: i16) {
        let kind = urgency as usize % MAX_KINDS;
        let state = self.states[kind];
        // Of the phases, only `RELAXED` and `SINGLY` have that bit.
        self.take(world, kind, TAKEN[usize::from(state) % 64], LAST | state & RELAXED);
    }

    /// The compiler runs this on sixteen kinds at once.
    #[inline(always)]
    pub fn most_urgent(&self, tiles: usize) -> i16 {
        let mut most = [-1; 16];
        for block in self.urgencies.as_chunks::<16>().0.iter().take(tiles.div_ceil(64)) {
            for (most, &urgency) in most.iter_mut().zip(block) {
                *most = urgency.max(*most);
            }
        }
        most.into_iter().fold(-1, i16::max)
    }

    #[inline(always)]
    fn take(&mut self, world: &World<'_>, kind: usize, taken: KindState, phase: KindState) {
        self.set_state(world, kind, self.states[kind] & FREE & !taken | phase);
        for slot in ones(taken.into()).map(|copy| world.slots[kind][copy % 4]) {
            let site = world.board.site(slot);
            self.left -= 1;
            self.blockers[slot] = self.blockers[slot].without(Blocker::OWN);
            if site.is_plain {
                self.release::<PLAIN_LINKS>(world, site);
            } else {
                self.release::<MAX_LINKS>(world, site);
            }
        }
    }

    #[inline(always)]
    fn release<const LINKS: usize>(&mut self, world: &World<'_>, site: &Site) {
        // Every address is read before any is written to, as in `Tables::take_plain`.
        let tiles: [_; LINKS] = std::array::from_fn(|index| world.tiles[site.links[index].slot]);
        for (&(kind, bit), link) in tiles.iter().zip(&site.links) {
            let (kind, blockers) =
                (usize::from(kind) % MAX_KINDS, self.blockers[link.slot].without(link.blocker));
            self.blockers[link.slot] = blockers;
            self.set_state(
                world,
                kind,
                self.states[kind] | (bit * KindState::from(blockers.is_free())),
            );
        }
    }

    #[inline(always)]
    fn set_state(&mut self, world: &World<'_>, kind: usize, state: KindState) {
        self.states[kind] = state;
        self.urgencies[kind] = world.urgencies[kind][usize::from(state) % 64];
    }
}
