//! Quick games in an imagined world, to judge a move by.
//!
//! A quick player loses many games that a careful one would win, which buries the harm of any one
//! move in noise. So half of the kinds are relaxed: once two of their tiles are free, the others may
//! go singly, as if the right pairs had been chosen.

use crate::cpu::ones;
use crate::games::shanghai::board::{Board, PLAIN_LINKS, Slot};
use crate::games::shanghai::hold::{Grip, Hold};
use crate::games::shanghai::kinds::{Kind, MAX_KINDS};
use crate::games::shanghai::layout::MAX_TILES;
use crate::games::shanghai::table::{Pair, Table};
use crate::random::Stream;

/// A kind's state is its phase plus a bit for each free tile, the most obstructive first.
type State = u8;
const STRICT: State = 0;
const RELAXED: State = 16;
/// Two tiles remain, and must go together.
const LAST: State = 32;
const SINGLY: State = 48;
const FREE: State = 15;

/// The weight of the most obstructive slot. Ranks are sums of four, with signs, about [`EVEN`].
const HEAVIEST: u32 = 60;
const EVEN: i16 = 127;
/// The rank of a move that can do no harm.
const SURE: i16 = 255;
const SLOTS: usize = 2 * MAX_TILES;

/// By state, the tiles that the kind's move takes.
const TAKEN: [State; 64] = {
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

struct Game {
    holds: [Hold; SLOTS],
    states: [State; MAX_KINDS],
    /// By kind, its rank times [`MAX_KINDS`] plus itself; negative if it has no move.
    urgencies: [i16; MAX_KINDS],
    left: usize,
}

pub struct Rollout<'a> {
    board: &'a Board,
    /// Each slot with its weight, the heaviest first.
    order: Vec<(Slot, i16)>,
    /// By slot, its tile's kind and bit; and by kind, the slot of each bit.
    tiles: [(Kind, State); SLOTS],
    slots: [[Slot; 4]; MAX_KINDS],
    /// By kind and state.
    urgencies: Box<[[i16; 64]; MAX_KINDS]>,
    start: Game,
    now: Game,
}

fn urgency(rank: i16, kind: usize) -> i16 {
    rank * MAX_KINDS as i16 + kind as i16
}

impl<'a> Rollout<'a> {
    pub fn new(board: &'a Board) -> Self {
        let weight = |slot: Slot| {
            let site = board.site(slot);
            u32::from(site.root_blocks) + 2 * u32::from(site.blocks) + 10 * u32::from(site.layer)
        };
        let most = board.slots().map(weight).fold(1, u32::max);
        let mut order = Vec::from_iter(
            board.slots().map(|slot| (slot, (HEAVIEST * weight(slot) / most) as i16)),
        );
        order.sort_by_key(|&(_, weight)| -weight);
        let sure =
            |kind: usize| TAKEN.map(|taken| if taken == 0 { -1 } else { urgency(SURE, kind) });
        let game = || Game { holds: [Hold::GONE; _], states: [0; _], urgencies: [-1; _], left: 0 };
        Self {
            board,
            order,
            tiles: [(0, 0); _],
            slots: [[0; 4]; _],
            urgencies: Box::new(std::array::from_fn(sure)),
            start: game(),
            now: game(),
        }
    }

    /// Starts from `world`, and draws which kinds are relaxed.
    #[inline(always)]
    pub fn lay(&mut self, world: &Table<'_>, stream: &mut Stream) {
        let (start, mut counts, mut weights) =
            (&mut self.start, [0; MAX_KINDS], [[0; 4]; MAX_KINDS]);
        (start.states, start.left) = ([0; _], self.board.tiles() - 2 * world.removed());
        for &(slot, weight) in &self.order {
            let (kind, hold) = (usize::from(world.kind(slot)) % MAX_KINDS, world.hold(slot));
            let (copy, is_there) = (counts[kind] % 4, !hold.is_gone());
            start.holds[usize::from(slot) % SLOTS] = hold;
            self.tiles[usize::from(slot) % SLOTS] = (kind as Kind, 1 << copy);
            // A tile that is gone leaves its place to the next.
            (self.slots[kind][copy], weights[kind][copy]) = (slot, weight);
            start.states[kind] |= State::from(hold.is_free()) << copy;
            counts[kind] += usize::from(is_there);
        }
        let relaxed = u128::from(stream.word()) << 64 | u128::from(stream.word());
        for kind in 0..world.deal().kinds() {
            let phase = if counts[kind] < 4 {
                LAST
            } else {
                RELAXED * State::from(relaxed >> kind & 1 == 1)
            };
            if phase == STRICT {
                for free in [3, 5, 6, 7, 9, 10, 11, 12, 13, 14] {
                    let signed = |copy: usize| {
                        weights[kind][copy] * (2 * i16::from(TAKEN[free] >> copy & 1) - 1)
                    };
                    self.urgencies[kind][free] =
                        urgency(EVEN + (0..4).map(signed).sum::<i16>(), kind);
                }
            }
            start.states[kind] |= phase;
            start.urgencies[kind] = self.urgencies[kind][usize::from(start.states[kind])];
        }
    }

    /// The tiles left at the end of a game that opens with `first`.
    #[inline(always)]
    pub fn play(&mut self, first: Pair) -> usize {
        let (tiles, start) = (self.board.tiles(), &self.start);
        self.now.holds[..tiles].copy_from_slice(&start.holds[..tiles]);
        (self.now.states, self.now.urgencies, self.now.left) =
            (start.states, start.urgencies, start.left);
        let [(kind, one), (_, other)] = first.map(|slot| self.tiles[usize::from(slot)]);
        self.take(kind.into(), one | other, LAST);
        loop {
            let blocks = self.now.urgencies.as_chunks::<16>().0.iter().take(tiles.div_ceil(64));
            let lanes = blocks.fold([-1; 16], |most, block| {
                std::array::from_fn(|lane| block[lane].max(most[lane]))
            });
            let Ok(most) = usize::try_from(lanes.into_iter().fold(-1, i16::max)) else {
                return self.now.left;
            };
            let (kind, state) = (most % MAX_KINDS, self.now.states[most % MAX_KINDS]);
            // Of the phases, only `RELAXED` and `SINGLY` have that bit.
            self.take(kind, TAKEN[usize::from(state) % 64], LAST | state & RELAXED);
        }
    }

    #[inline(always)]
    fn take(&mut self, kind: usize, taken: State, phase: State) {
        let now = &mut self.now;
        now.states[kind] = now.states[kind] & FREE & !taken | phase;
        now.urgencies[kind] = self.urgencies[kind][usize::from(now.states[kind]) % 64];
        for slot in ones(taken.into()).map(|copy| self.slots[kind][copy % 4]) {
            now.left -= 1;
            now.holds[usize::from(slot) % SLOTS] =
                now.holds[usize::from(slot) % SLOTS].without(Grip::OWN);
            let site = self.board.site(slot);
            for link in &site.links[..PLAIN_LINKS.max(site.link_count.into())] {
                let slot = usize::from(link.slot) % SLOTS;
                let (kind, bit) = (usize::from(self.tiles[slot].0) % MAX_KINDS, self.tiles[slot].1);
                now.holds[slot] = now.holds[slot].without(link.grip);
                now.states[kind] |= bit * State::from(now.holds[slot].is_free());
                now.urgencies[kind] = self.urgencies[kind][usize::from(now.states[kind]) % 64];
            }
        }
    }
}
