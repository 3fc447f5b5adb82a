//! Quick games in an imagined world, to judge a move by.
//!
//! A quick player loses many games that a careful one would win, which buries the harm of any one
//! move in noise. So half of the kinds are relaxed: once two of their tiles are free, the others may
//! go singly, as if the right pairs had been chosen.

mod game;

use self::game::{GreedyGame, KindState, LAST, RELAXED, STRICT, TAKEN, World};
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::{MAX_KINDS, TileKind};
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::tableau::{Pair, Tableau};
use crate::random::Stream;

/// The weight of the most obstructive slot. Ranks are sums of four, with signs, about [`EVEN`].
const HEAVIEST: u32 = 60;
const EVEN: i16 = 127;
/// The rank of a move that can do no harm.
const SURE: i16 = 255;

/// How many games are interleaved, to hide the latency of memory.
const LANES: usize = 4;

pub struct Rollout<'a> {
    /// Each slot with its weight, the heaviest first.
    order: Vec<(Slot, i16)>,
    world: World<'a>,
    start: GreedyGame,
    games: [GreedyGame; LANES],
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
        let world = World {
            board,
            tiles: BySlot::filled((0, 0)),
            slots: [[0; 4]; _],
            urgencies: Box::new(std::array::from_fn(sure)),
        };
        Self { order, world, start: GreedyGame::EMPTY, games: [GreedyGame::EMPTY; _] }
    }

    /// Starts from `tableau`, and draws which kinds are relaxed.
    #[inline(always)]
    pub fn lay(&mut self, tableau: &Tableau<'_>, stream: &mut Stream) {
        let Self { order, world, start, .. } = self;
        let (mut counts, mut weights) = ([0; MAX_KINDS], [[0; 4]; MAX_KINDS]);
        (start.states, start.left) = ([0; _], 0);
        for &(slot, weight) in &*order {
            let (kind, blockers) =
                (usize::from(tableau.kind(slot)) % MAX_KINDS, tableau.blockers(slot));
            let (copy, is_there) = (counts[kind] % 4, !blockers.is_gone());
            start.blockers[slot] = blockers;
            world.tiles[slot] = (kind as TileKind, 1 << copy);
            // A tile that is gone leaves its place to the next.
            (world.slots[kind][copy], weights[kind][copy]) = (slot, weight);
            start.states[kind] |= KindState::from(blockers.is_free()) << copy;
            counts[kind] += usize::from(is_there);
            start.left += usize::from(is_there);
        }
        let relaxed = u128::from(stream.word()) << 64 | u128::from(stream.word());
        for kind in 0..tableau.deal().kinds() {
            let phase = if counts[kind] < 4 {
                LAST
            } else {
                RELAXED * KindState::from(relaxed >> kind & 1 == 1)
            };
            if phase == STRICT {
                // The states in which two or three tiles are free.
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
            for (game, &(_, pair)) in games.iter_mut().zip(&*moves) {
                game.open(world, start, pair);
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
                    game.make_move(world, most);
                }
            }
            for (game, (total, _)) in games.iter().zip(moves) {
                *total += points(game.left);
            }
        }
    }
}
