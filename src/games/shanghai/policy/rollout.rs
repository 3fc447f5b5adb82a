//! Quick games in an imagined world, to judge a move by.
//!
//! A quick player loses many games that a careful one would win, which buries the harm of any one
//! move in noise. So half of the kinds are relaxed: once two of their tiles are free, the others may
//! go singly, as if the right pairs had been chosen.

use crate::cpu::ones;
use crate::games::shanghai::board::{Board, MAX_LINKS, PLAIN_LINKS, Site, Slot};
use crate::games::shanghai::hold::{Grip, Hold};
use crate::games::shanghai::kinds::{Kind, MAX_KINDS};
use crate::games::shanghai::masked::BySlot;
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

/// Games played by turns, so that one's wait for memory is another's work.
const LANES: usize = 4;

#[derive(Clone)]
struct Game {
    holds: BySlot<Hold>,
    states: [State; MAX_KINDS],
    /// By kind, its rank times [`MAX_KINDS`] plus itself; negative if it has no move.
    urgencies: [i16; MAX_KINDS],
    left: usize,
}

/// What the games in one world share.
struct World<'a> {
    board: &'a Board,
    /// By slot, its tile's kind and bit; and by kind, the slot of each bit.
    tiles: BySlot<(Kind, State)>,
    slots: [[Slot; 4]; MAX_KINDS],
    /// By kind and state.
    urgencies: Box<[[i16; 64]; MAX_KINDS]>,
}

pub struct Rollout<'a> {
    /// Each slot with its weight, the heaviest first.
    order: Vec<(Slot, i16)>,
    world: World<'a>,
    start: Game,
    games: [Game; LANES],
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
        let start =
            Game { holds: BySlot::filled(Hold::GONE), states: [0; _], urgencies: [-1; _], left: 0 };
        let world = World {
            board,
            tiles: BySlot::filled((0, 0)),
            slots: [[0; 4]; _],
            urgencies: Box::new(std::array::from_fn(sure)),
        };
        Self { order, world, games: std::array::from_fn(|_| start.clone()), start }
    }

    /// Starts from `table`, and draws which kinds are relaxed.
    #[inline(always)]
    pub fn lay(&mut self, table: &Table<'_>, stream: &mut Stream) {
        let Self { order, world, start, .. } = self;
        let (mut counts, mut weights) = ([0; MAX_KINDS], [[0; 4]; MAX_KINDS]);
        (start.states, start.left) = ([0; _], 0);
        for &(slot, weight) in &*order {
            let (kind, hold) = (usize::from(table.kind(slot)) % MAX_KINDS, table.hold(slot));
            let (copy, is_there) = (counts[kind] % 4, !hold.is_gone());
            start.holds[slot] = hold;
            world.tiles[slot] = (kind as Kind, 1 << copy);
            // A tile that is gone leaves its place to the next.
            (world.slots[kind][copy], weights[kind][copy]) = (slot, weight);
            start.states[kind] |= State::from(hold.is_free()) << copy;
            counts[kind] += usize::from(is_there);
            start.left += usize::from(is_there);
        }
        let relaxed = u128::from(stream.word()) << 64 | u128::from(stream.word());
        for kind in 0..table.deal().kinds() {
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
                    world.urgencies[kind][free] =
                        urgency(EVEN + (0..4).map(signed).sum::<i16>(), kind);
                }
            }
            start.states[kind] |= phase;
            start.urgencies[kind] = world.urgencies[kind][usize::from(start.states[kind])];
        }
    }

    /// Plays a game that opens with each move, and gives it points for the tiles left at the end.
    #[inline(always)]
    pub fn judge(&mut self, moves: &mut [(i64, Pair)], points: impl Fn(usize) -> i64) {
        let Self { world, start, games, .. } = self;
        let tiles = world.board.tiles();
        for moves in moves.chunks_mut(LANES) {
            let games = &mut games[..moves.len()];
            for (game, &(_, [a, b])) in games.iter_mut().zip(&*moves) {
                game.holds.begin_with(&start.holds.0[..tiles]);
                (game.states, game.urgencies, game.left) =
                    (start.states, start.urgencies, start.left);
                let ((kind, one), (_, other)) = (world.tiles[a], world.tiles[b]);
                game.take(world, kind.into(), one | other, LAST);
            }
            let mut most = [-1; LANES];
            loop {
                for (game, most) in games.iter().zip(&mut most) {
                    *most = game.most_urgent(tiles);
                }
                if most.iter().all(|&most| most < 0) {
                    break;
                }
                for (game, &most) in games.iter_mut().zip(&most).filter(|&(_, &most)| most >= 0) {
                    let kind = most as usize % MAX_KINDS;
                    let state = game.states[kind];
                    // Of the phases, only `RELAXED` and `SINGLY` have that bit.
                    game.take(world, kind, TAKEN[usize::from(state) % 64], LAST | state & RELAXED);
                }
            }
            for (game, (total, _)) in games.iter().zip(moves) {
                *total += points(game.left);
            }
        }
    }
}

impl Game {
    /// The compiler runs this on sixteen kinds at once.
    #[inline(always)]
    fn most_urgent(&self, tiles: usize) -> i16 {
        let mut most = [-1; 16];
        for block in self.urgencies.as_chunks::<16>().0.iter().take(tiles.div_ceil(64)) {
            for (most, &urgency) in most.iter_mut().zip(block) {
                *most = urgency.max(*most);
            }
        }
        most.into_iter().fold(-1, i16::max)
    }

    #[inline(always)]
    fn take(&mut self, world: &World<'_>, kind: usize, taken: State, phase: State) {
        self.set_state(world, kind, self.states[kind] & FREE & !taken | phase);
        for slot in ones(taken.into()).map(|copy| world.slots[kind][copy % 4]) {
            let site = world.board.site(slot);
            self.left -= 1;
            self.holds[slot] = self.holds[slot].without(Grip::OWN);
            if site.is_plain {
                self.release::<PLAIN_LINKS>(world, site);
            } else {
                self.release::<MAX_LINKS>(world, site);
            }
        }
    }

    #[inline(always)]
    fn release<const LINKS: usize>(&mut self, world: &World<'_>, site: &Site) {
        // Every address is read before any is written to, as in `Table::take`.
        let tiles: [_; LINKS] = std::array::from_fn(|index| world.tiles[site.links[index].slot]);
        for (&(kind, bit), link) in tiles.iter().zip(&site.links) {
            let (kind, hold) =
                (usize::from(kind) % MAX_KINDS, self.holds[link.slot].without(link.grip));
            self.holds[link.slot] = hold;
            self.set_state(world, kind, self.states[kind] | (bit * State::from(hold.is_free())));
        }
    }

    #[inline(always)]
    fn set_state(&mut self, world: &World<'_>, kind: usize, state: State) {
        self.states[kind] = state;
        self.urgencies[kind] = world.urgencies[kind][usize::from(state) % 64];
    }
}
