//! The best fair play on a small layout: the best move, summed over every tile that may turn up.
//!
//! Chances are counted as whole numbers of the orders in which the hidden tiles may lie, so that no
//! rounding breaks a tie.

use rustc_hash::FxHashMap;

use super::heap::{HIDDEN, Heap, Sight};
use super::moves::Moves;
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::tableau::Pair;

/// At these limits a game takes about a fifth of a second. A key has room for 28 tiles.
const MAX_TILES: usize = 24;
const MAX_COVERED: usize = 8;

/// Past this many positions, some 100 MB, the table is cleared between moves.
const MAX_KNOWN: usize = 1 << 21;

#[derive(Default)]
pub struct Expectimax {
    known: FxHashMap<u128, u32>,
}

impl Expectimax {
    /// The most tiles that a layout may have, and the most of those that may be covered.
    pub const LIMITS: (usize, usize) = (MAX_TILES, MAX_COVERED);

    /// A best move, if there is any move, and the orders in which the board is then cleared.
    pub fn best(&mut self, sight: &Sight<'_>) -> Option<(Pair, u32)> {
        if self.known.len() > MAX_KNOWN {
            self.known.clear();
        }
        self.search(sight)
    }

    fn search(&mut self, sight: &Sight<'_>) -> Option<(Pair, u32)> {
        let mut moves = Moves::default();
        let harmless = moves.list(sight).into_iter().take(1);
        let orders: u32 = (1..=u32::from(unseen(sight.heap()).iter().sum::<u8>())).product();
        let mut best: Option<(Pair, u32)> = None;
        for pair in harmless.chain(moves.all().iter().map(|risky| risky.pair)) {
            let mut heap = sight.heap().clone();
            heap.take(pair);
            let wins = self.wins(&mut heap);
            if best.is_none_or(|(_, most)| wins > most) {
                best = Some((pair, wins));
            }
            if wins == orders {
                break;
            }
        }
        best
    }

    /// The heap may have tiles that are uncovered and not yet looked at.
    fn wins(&mut self, heap: &mut Heap<'_>) -> u32 {
        let is_new = |&slot: &_| heap.blockers[slot].is_visible() && heap.kinds[slot] == HIDDEN;
        let Some(slot) = heap.board.slots().find(is_new) else { return self.settled(heap) };
        let unseen = unseen(heap);
        let mut sum = 0;
        for (kind, &count) in (0..).zip(&unseen).filter(|&(_, &count)| count > 0) {
            heap.kinds[slot] = kind;
            sum += u32::from(count) * self.wins(heap);
        }
        heap.kinds[slot] = HIDDEN;
        sum
    }

    fn settled(&mut self, heap: &Heap<'_>) -> u32 {
        if heap.is_cleared() {
            return 1;
        }
        let key = key(heap);
        if let Some(&wins) = self.known.get(&key) {
            return wins;
        }
        let wins = self.search(&Sight::of(heap.clone())).map_or(0, |(_, wins)| wins);
        self.known.insert(key, wins);
        wins
    }
}

/// By kind, the tiles that nobody has seen.
fn unseen(heap: &Heap<'_>) -> [u8; MAX_TILES / 4] {
    let mut unseen = std::array::from_fn(|kind| heap.left[kind]);
    for slot in heap.board.slots().filter(|&slot| heap.has(slot) && heap.kinds[slot] != HIDDEN) {
        unseen[usize::from(heap.kinds[slot])] -= 1;
    }
    unseen
}

/// A key that is equal for positions that differ only in the numbering of their kinds.
fn key(heap: &Heap<'_>) -> u128 {
    let (mut names, mut named) = ([None; MAX_TILES / 4], 0_u8);
    let mut digit = |kind: TileKind| {
        let name = names[usize::from(kind)].get_or_insert_with(|| {
            named += 1;
            named
        });
        u128::from(2 * *name + u8::from(heap.left[usize::from(kind)] == 2))
    };
    let last_pairs = heap.left[..MAX_TILES / 4].iter().filter(|&&left| left == 2).count() as u128;
    heap.board.slots().fold(last_pairs, |key, slot| match heap.kinds[slot] {
        _ if !heap.has(slot) => key << 4,
        HIDDEN => key << 4 | 1,
        kind => key << 4 | digit(kind),
    })
}
