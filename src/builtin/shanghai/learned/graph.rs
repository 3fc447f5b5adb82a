//! A choice as the network reads it. A node is a visible tile, and stands for the stack under it.
//!
//! The scales here only bring each number near 0 and 1. Weights are trained for these very inputs:
//! a change to any of them needs a new version of the weights file.

use arrayvec::ArrayVec;
use libm::logf;

use super::algebra::Vector;

use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::MAX_KINDS;
use crate::builtin::shanghai::fair::{Choice, Heap, LEFT, Move, RIGHT, Sight, Terrain};
use crate::builtin::shanghai::lookup::BySlot;

/// The rows of embeddings that the traits of a node and of a move may name.
pub const NODE_TRAITS: usize = 1480;
pub const MOVE_TRAITS: usize = 63;

/// The tiles that a move concerns: its pair, their mates, its cascade, and those that it frees.
pub const PARTS: usize = 4;

/// The waves in which visible tiles come free are counted up to this.
const LAST_WAVE: u8 = 7;

/// Rows of a table of embeddings.
#[derive(Default)]
pub struct EmbeddingRows {
    pub rows: ArrayVec<u16, 12>,
    /// The first row of the next trait.
    offset: usize,
}

impl EmbeddingRows {
    /// Adds a trait that has a row for each combination of some small numbers. Each comes with its
    /// range, and is capped to fit.
    #[inline(always)]
    fn add<const N: usize>(&mut self, digits: [(usize, usize); N]) {
        self.repeat(digits);
        self.offset += digits.iter().map(|&(_, range)| range).product::<usize>();
    }

    /// The same for the last trait, which may apply any number of times.
    #[inline(always)]
    fn repeat<const N: usize>(&mut self, digits: [(usize, usize); N]) {
        let row = digits.iter().fold(0, |row, &(digit, range)| row * range + digit.min(range - 1));
        self.rows.push((self.offset + row) as u16);
    }
}

/// A message along a row. A node has two boxes for these: from its near side and from its far side.
#[derive(Clone, Copy)]
pub struct Relay {
    pub to: (usize, usize),
    pub from: (usize, usize),
    /// One over the number of messages that share the box.
    pub share: f32,
}

#[derive(Default)]
pub struct InputGraph {
    /// The numbers of the whole board.
    pub board: Vec<Vector>,
    /// By node.
    pub numbers: Vec<Vector>,
    pub traits: Vec<EmbeddingRows>,
    /// Nodes of one kind, in both orders.
    pub mates: Vec<(usize, usize)>,
    /// In the order of passing.
    pub relays: Vec<Relay>,
    /// By move.
    pub moves: Vec<EmbeddingRows>,
    /// By part, each move with each of its nodes.
    pub parts: [Vec<(usize, usize)>; PARTS],
}

pub struct Grapher<'a> {
    terrain: Terrain<'a>,
    /// By node, its slot and the height of the next stack at each side; and by slot, its node.
    tops: Vec<Slot>,
    heights: Vec<[usize; 2]>,
    nodes: BySlot<u16>,
    /// By slot, the wave in which it comes free; and by kind, how many ever do.
    waves: BySlot<u8>,
    reached: [u8; MAX_KINDS],
}

impl<'a> Grapher<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            terrain: Terrain::new(board),
            tops: Vec::new(),
            heights: Vec::new(),
            nodes: BySlot::filled(0),
            waves: BySlot::filled(0),
            reached: [0; _],
        }
    }

    pub fn build(&mut self, Choice { sight, moves }: Choice<'_>, graph: &mut InputGraph) {
        let heap = sight.heap();
        self.terrain.measure(heap);
        self.tops.clear();
        self.tops
            .extend(self.terrain.present.iter().filter(|&&slot| heap.blockers[slot].is_visible()));
        (0..).zip(&self.tops).for_each(|(node, &slot)| self.nodes[slot] = node);
        self.find_waves(heap);
        self.link_rows(heap, &mut graph.relays);

        graph.board.clear();
        graph.board.push(self.board_numbers(sight));
        graph.numbers.clear();
        graph.traits.clear();
        graph.mates.clear();
        (0..self.tops.len()).for_each(|node| self.add_node(sight, node, graph));

        graph.moves.clear();
        graph.parts.iter_mut().for_each(Vec::clear);
        for (index, one) in moves.all().iter().enumerate() {
            let kind = usize::from(heap.kinds[one.pair[0]]);
            graph.moves.push(move_traits(sight, kind, one, moves.cascade(one).len()));
            let mates: ArrayVec<Slot, 2> = sight.mates(one.pair).collect();
            let parts = [&one.pair[..], &mates, moves.cascade(one), moves.freed(one)];
            for (part, slots) in graph.parts.iter_mut().zip(parts) {
                part.extend(slots.iter().map(|&slot| (index, self.node(slot))));
            }
        }
    }

    fn node(&self, slot: Slot) -> usize {
        self.nodes[slot].into()
    }

    /// Plays the relaxed game with the visible tiles alone.
    fn find_waves(&mut self, heap: &Heap<'_>) {
        let mut gone = BySlot::filled(true);
        self.terrain.present.iter().for_each(|&slot| gone[slot] = false);
        self.tops.iter().for_each(|&slot| self.waves[slot] = LAST_WAVE);
        self.reached = [0; _];
        let kind = |slot: Slot| usize::from(heap.kinds[slot]) % MAX_KINDS;
        for wave in 0..LAST_WAVE {
            let mut has_spread = false;
            for &slot in &self.tops {
                let [left, right] =
                    self.terrain.holders.of(slot).sides.map(|[a, b]| gone[a] & gone[b]);
                let is_reached = (left | right) & (self.waves[slot] == LAST_WAVE);
                self.waves[slot] -= u8::from(is_reached) * (LAST_WAVE - wave);
                self.reached[kind(slot)] += u8::from(is_reached);
                has_spread |= is_reached;
            }
            if !has_spread {
                break;
            }
            for &slot in &self.tops {
                gone[slot] = (self.waves[slot] < LAST_WAVE) & (self.reached[kind(slot)] >= 2);
            }
        }
    }

    /// Joins stacks that touch at any layer.
    fn link_rows(&mut self, heap: &Heap<'_>, relays: &mut Vec<Relay>) {
        let (terrain, count) = (&self.terrain, self.tops.len());
        relays.clear();
        self.heights.clear();
        self.heights.resize(count, [0; 2]);
        for (node, side) in (0..count).flat_map(|node| [(node, LEFT), (count - 1 - node, RIGHT)]) {
            let (top, first) = (self.tops[node], relays.len());
            let inbox =
                |top: Slot| (usize::from(self.nodes[top]), usize::from(terrain.near(top) != side));
            for slot in terrain.column(top) {
                for next in terrain.holders.of(slot).sides[side] {
                    if !heap.has(next) {
                        continue;
                    }
                    let from = inbox(terrain.tops[next]);
                    let is_earlier = if side == LEFT { from.0 < node } else { from.0 > node };
                    if is_earlier && relays[first..].iter().all(|relay| relay.from != from) {
                        relays.push(Relay { to: inbox(top), from, share: 1.0 });
                        let height = 1 + usize::from(terrain.footings[terrain.tops[next]].depth);
                        self.heights[node][side] = self.heights[node][side].max(height);
                    }
                }
            }
            let share = 1.0 / (relays.len() - first) as f32;
            relays[first..].iter_mut().for_each(|relay| relay.share = share);
        }
    }

    fn add_node(&self, sight: &Sight<'_>, node: usize, graph: &mut InputGraph) {
        let (heap, terrain, slot) = (sight.heap(), &self.terrain, self.tops[node]);
        let (kind, near) = (usize::from(heap.kinds[slot]), terrain.near(slot));
        let (burden, footing) = (terrain.burdens[slot], terrain.footings[slot]);
        let by_nearness = |counts: [u8; 2]| [counts[near], counts[1 - near]].map(usize::from);
        let ([row, far_row], [cone, far_cone]) =
            (by_nearness(burden.row), by_nearness(burden.cone));
        let [full_row, full_far_row] = by_nearness(footing.row);
        let (depth, wave) = (usize::from(footing.depth), usize::from(self.waves[slot]));
        let (last, unseen) = (usize::from(heap.left[kind] == 2), sight.unseen(kind));
        let (free, load) = (usize::from(sight.free()[kind]), terrain.load(slot));
        let site = heap.board.site(slot);
        let reveals = site.below().filter(|&under| heap.blockers[under].has_one_above()).count();

        let mut traits = EmbeddingRows::default();
        traits.add([(depth, 4), (row, 7), (far_row, 12)]);
        traits.add([(depth, 3), (full_row, 7), (full_far_row, 14)]);
        traits.add([(site.below().count(), 5), (reveals, 5)]);
        traits.add([(far_cone, 28)]);
        traits.add([(last, 2), (unseen, 4), (cone, 14)]);
        traits.add([(last, 2), (unseen, 4), (free, 4), (wave, 3)]);
        traits.add([(last, 2), (self.reached[kind].into(), 5), (wave, 8)]);
        traits.add([
            (last, 2),
            (depth, 4),
            (self.heights[node][near], 5),
            (self.heights[node][1 - near], 5),
        ]);
        traits.add([(last, 2), (load, 10)]);
        let here = heap.board.position(slot);
        for &mate in sight.visible(kind).iter().filter(|&&mate| mate != slot) {
            graph.mates.push((node, self.node(mate)));
            let there = heap.board.position(mate);
            if (there.y - here.y).abs() < 2 {
                traits.repeat([
                    (last, 2),
                    ((usize::from(there.x > here.x) == near).into(), 2),
                    ((terrain.near(mate) == near).into(), 2),
                    ((1 + (there.layer - here.layer).signum()) as usize, 3),
                    ((there.x - here.x).unsigned_abs() as usize / 2, 12),
                ]);
            }
        }
        graph.traits.push(traits);

        let root = |count: usize| (count.min(60) as f32).sqrt();
        let (buried, weight) = (root(cone) - 1.0, root(load) - 1.3);
        let [last, unseen, is_free] = [last, unseen, (wave == 0).into()].map(|count| count as f32);
        graph.numbers.push(Vector::padded([
            depth.min(6) as f32 - 0.7,
            is_free - 0.5,
            2.0 * last - 0.7,
            unseen - 0.7,
            free as f32 - 1.0,
            0.7 * row.min(8) as f32 - 0.7,
            0.7 * root(far_cone) - 1.5,
            buried,
            weight,
            0.3 * wave as f32 - 1.0,
            last * buried,
            last * weight,
            1.5 * last * unseen,
            1.5 * last * is_free,
            unseen * buried,
            unseen * weight,
            0.7 * root(site.blocks.into()) - 1.0,
        ]));
    }

    fn board_numbers(&self, sight: &Sight<'_>) -> Vector {
        let (mut untouched, mut unknown, mut pairable, mut last_pairs) = (0, 0, 0, [0; 3]);
        for kind in sight.kinds() {
            let visible = sight.visible(kind).len();
            pairable += usize::from(sight.free()[kind] >= 2);
            if sight.heap().left[kind] == 2 {
                last_pairs[visible] += 1;
            } else {
                untouched += 1;
                unknown += usize::from(visible == 0);
            }
        }
        let tiles = self.terrain.present.len();
        let hidden = tiles - self.tops.len();
        let linear = |count: usize, unit: f32, usual: f32| (count as f32 / unit - usual).min(3.0);
        let log = |count: usize, usual: f32| 2.0 * logf(1.0 + count as f32) - usual;
        Vector::padded([
            1.0,
            linear(tiles, 40.0, 2.4),
            linear(hidden, 16.0, 2.0),
            linear(pairable, 4.0, 1.5),
            linear(unknown, 1.0, 0.0),
            linear(last_pairs[0], 2.0, 1.0),
            linear(last_pairs[1], 3.0, 1.5),
            linear(last_pairs[2], 4.0, 1.2),
            log(untouched, 5.5),
            log(hidden, 6.5),
            log(pairable, 3.5),
        ])
    }
}

fn move_traits(sight: &Sight<'_>, kind: usize, one: &Move, cascade: usize) -> EmbeddingRows {
    let mut traits = EmbeddingRows::default();
    traits.add([(usize::from(sight.free()[kind]) - 2, 2), (sight.unseen(kind), 3)]);
    traits.add([(cascade / 2, 8)]);
    traits.add([(one.reveals, 8)]);
    traits.add([(one.new_pairs, 3), (one.new_triples, 3)]);
    traits.add([(one.pairable, 8), (one.reveals, 4)]);
    traits
}
