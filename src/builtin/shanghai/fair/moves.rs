//! The moves that are worth a thought, each with what is sure to follow from it.
//!
//! Taking all that is left of a kind can do no harm: it blocks nothing, and no other tile needed
//! those. The same goes for a move that lets its kind be finished by such moves alone.

use std::ops::Range;

use itertools::Itertools;

use super::heap::{HIDDEN, Heap, Sight};
use crate::builtin::shanghai::board::Slot;
use crate::builtin::shanghai::tableau::Pair;

/// The most moves that are weighed at once: a word has a bit for each, and one for no move. Any
/// further moves are left out.
pub const MAX_MOVES: usize = u64::BITS as usize - 1;

#[derive(Clone)]
pub struct Move {
    pub pair: Pair,
    /// Of [`Moves::tiles`], those that harmless moves then take, and those that are left free.
    cascade: Range<usize>,
    freed: Range<usize>,
    /// After the cascade: the tiles uncovered, the kinds that have come to have two and three free
    /// tiles, and the kinds that have a pair.
    pub reveals: usize,
    pub new_pairs: usize,
    pub new_triples: usize,
    pub pairable: usize,
}

/// A position, and the moves to choose between.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub sight: &'a Sight<'a>,
    pub moves: &'a Moves,
}

#[derive(Default)]
pub struct Moves {
    moves: Vec<Move>,
    tiles: Vec<Slot>,
    freed: Vec<Slot>,
}

impl Moves {
    /// Gives harmless moves, which may all be made. Where there are none, it lists the others.
    pub fn list(&mut self, sight: &Sight<'_>) -> Vec<Pair> {
        self.moves.clear();
        self.tiles.clear();
        let finished = sight.kinds().filter(|&kind| sight.free()[kind] == sight.heap().left[kind]);
        let tiles = finished.flat_map(|kind| sight.visible(kind).as_chunks().0);
        let harmless: Vec<Pair> = tiles.copied().collect();
        if !harmless.is_empty() {
            return harmless;
        }
        let pairable = sight.kinds().filter(|&kind| sight.free()[kind] >= 2);
        for (a, b) in pairable.flat_map(|kind| sight.free_tiles(kind).tuple_combinations()) {
            let Some(risky) = self.follow(sight, [a, b]) else { return vec![[a, b]] };
            self.moves.push(risky);
        }
        self.moves.truncate(MAX_MOVES);
        Vec::new()
    }

    /// Gives every harmless move, and lists all the others.
    pub fn list_all(&mut self, sight: &Sight<'_>) -> Vec<Pair> {
        self.moves.clear();
        self.tiles.clear();
        let mut harmless = Vec::new();
        for kind in sight.kinds() {
            let is_finished = sight.free()[kind] == sight.heap().left[kind];
            for (a, b) in sight.free_tiles(kind).tuple_combinations() {
                match if is_finished { None } else { self.follow(sight, [a, b]) } {
                    Some(risky) => self.moves.push(risky),
                    None => harmless.push([a, b]),
                }
            }
        }
        self.moves.truncate(MAX_MOVES);
        harmless
    }

    /// Makes a move and the harmless ones that can be seen to follow. `None` if they finish its kind.
    fn follow(&mut self, sight: &Sight<'_>, pair: Pair) -> Option<Move> {
        let (mut heap, mut free) = (sight.heap().clone(), *sight.free());
        let (board, own, first) = (heap.board, usize::from(heap.kinds[pair[0]]), self.tiles.len());
        self.freed.clear();
        self.tiles.extend(pair);
        heap.take(pair);
        free[own] -= 2;
        let mut next = first;
        while let Some(&taken) = self.tiles.get(next) {
            next += 1;
            for slot in board.site(taken).sides {
                let is_freed =
                    heap.blockers[slot].is_free() && !sight.heap().blockers[slot].is_free();
                if !is_freed || heap.kinds[slot] == HIDDEN || self.freed.contains(&slot) {
                    continue;
                }
                let kind = usize::from(heap.kinds[slot]);
                self.freed.push(slot);
                free[kind] += 1;
                if free[kind] == heap.left[kind] {
                    free[kind] = 0;
                    for &tile in sight.visible(kind).iter().filter(|tile| !pair.contains(tile)) {
                        heap.lift(tile);
                        self.tiles.push(tile);
                    }
                }
            }
        }
        if heap.left[own] == 0 {
            return None;
        }
        let below = self.tiles[first..].iter().flat_map(|&slot| board.site(slot).below());
        let reveals = below.filter(|&slot| heap.blockers[slot].is_visible()).count();
        self.freed.retain(|&slot| heap.has(slot));
        self.tiles.extend(&self.freed);
        let with_free = |count: u8| {
            self.freed.iter().filter(|&&slot| free[usize::from(heap.kinds[slot])] == count).count()
        };
        Some(Move {
            pair,
            cascade: first + 2..next,
            freed: next..self.tiles.len(),
            reveals,
            new_pairs: with_free(2),
            new_triples: with_free(3),
            pairable: free[..board.kinds()].iter().filter(|&&count| count >= 2).count(),
        })
    }

    /// Keeps the moves whose indices pass a test.
    pub fn keep(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut indices = 0..;
        self.moves.retain(|_| indices.next().is_some_and(&is_kept));
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.moves.iter().map(|one| one.pair)
    }

    pub fn all(&self) -> &[Move] {
        &self.moves
    }

    pub fn cascade(&self, of: &Move) -> &[Slot] {
        &self.tiles[of.cascade.clone()]
    }

    pub fn freed(&self, of: &Move) -> &[Slot] {
        &self.tiles[of.freed.clone()]
    }
}

impl<'a> Heap<'a> {
    /// Makes harmless moves until there is a real choice, which `moves` then lists. With none, the
    /// game is over.
    pub fn settle(&mut self, moves: &mut Moves) -> Sight<'a> {
        loop {
            let sight = Sight::of(self.clone());
            let harmless = moves.list(&sight);
            if harmless.is_empty() {
                return sight;
            }
            harmless.into_iter().for_each(|pair| self.take(pair));
        }
    }
}
