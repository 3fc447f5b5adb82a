//! A position that is cheap to copy, and the part of it that a player sees.

use arrayvec::ArrayVec;

use crate::builtin::shanghai::blockers::Blockers;
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::{MAX_KINDS, TileKind};
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::seen::Seen;
use crate::builtin::shanghai::tableau::Pair;
use crate::random::Stream;

/// Stands in for the kind of a tile that is covered or gone.
pub const HIDDEN: TileKind = MAX_KINDS as TileKind;

#[derive(Clone)]
pub struct Heap<'a> {
    pub board: &'a Board,
    pub kinds: BySlot<TileKind>,
    pub blockers: BySlot<Blockers>,
    /// By kind, the tiles that are not gone.
    pub left: [u8; MAX_KINDS],
}

impl<'a> Heap<'a> {
    /// A full board, with a kind for each slot.
    pub fn new(board: &'a Board, kinds: &[TileKind]) -> Self {
        let (blockers, left) = (board.blockers.clone(), [0; _]);
        let mut heap = Self { board, kinds: BySlot::filled(HIDDEN), blockers, left };
        heap.kinds.begin_with(kinds);
        kinds.iter().for_each(|&kind| heap.left[usize::from(kind)] += 1);
        heap
    }

    /// What a player sees of a game, with [`HIDDEN`] for the covered tiles.
    pub fn seen(view: &'a impl Seen) -> Self {
        let mut heap = Self::new(view.board(), &[]);
        for slot in view.board().slots() {
            heap.kinds[slot] = view.kind(slot).unwrap_or(HIDDEN);
            heap.blockers[slot] = view.blockers(slot);
        }
        for (kind, left) in (0..).zip(&mut heap.left[..view.board().kinds()]) {
            *left = 4 - view.census(kind).gone();
        }
        heap
    }

    #[inline]
    pub fn has(&self, slot: Slot) -> bool {
        !self.blockers[slot].is_gone()
    }

    pub fn is_cleared(&self) -> bool {
        self.left == [0; MAX_KINDS]
    }

    #[inline]
    pub fn take(&mut self, pair: Pair) {
        pair.into_iter().for_each(|slot| self.lift(slot));
    }

    /// Takes one free tile.
    #[inline]
    pub fn lift(&mut self, slot: Slot) {
        self.left[usize::from(self.kinds[slot])] -= 1;
        self.board.lift(slot, &mut self.blockers);
    }
}

/// A heap whose covered tiles are [`HIDDEN`]. It is all that a fair player is given.
pub struct Sight<'a> {
    heap: Heap<'a>,
    /// By kind, its tiles with nothing on them, and how many of those are free.
    visible: [ArrayVec<Slot, 4>; MAX_KINDS],
    free: [u8; MAX_KINDS],
}

impl<'a> Sight<'a> {
    pub fn of(mut heap: Heap<'a>) -> Self {
        let (mut visible, mut free) = ([const { ArrayVec::new_const() }; _], [0; _]);
        for slot in heap.board.slots() {
            let (kind, blockers) = (usize::from(heap.kinds[slot]), heap.blockers[slot]);
            if blockers.is_visible() {
                ArrayVec::push(&mut visible[kind], slot);
                free[kind] += u8::from(blockers.is_free());
            } else {
                heap.kinds[slot] = HIDDEN;
            }
        }
        Self { heap, visible, free }
    }

    pub fn seen(view: &'a impl Seen) -> Self {
        Self::of(Heap::seen(view))
    }

    #[inline]
    pub fn heap(&self) -> &Heap<'a> {
        &self.heap
    }

    /// The kinds that have tiles left.
    #[inline]
    pub fn kinds(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.heap.board.kinds()).filter(|&kind| self.heap.left[kind] > 0)
    }

    #[inline]
    pub fn visible(&self, kind: usize) -> &[Slot] {
        &self.visible[kind]
    }

    /// The visible tiles of a pair's kind that it would leave.
    #[inline]
    pub fn mates(&self, pair: Pair) -> impl Iterator<Item = Slot> {
        let kind = usize::from(self.heap.kinds[pair[0]]);
        self.visible(kind).iter().copied().filter(move |slot| !pair.contains(slot))
    }

    /// The visible kind in each slot, which tells any two positions of one game apart.
    pub fn faces(&self) -> &[TileKind] {
        &self.heap.kinds.0[..self.heap.board.tiles()]
    }

    /// By kind, how many tiles are free.
    #[inline]
    pub fn free(&self) -> &[u8; MAX_KINDS] {
        &self.free
    }

    #[inline]
    pub fn free_tiles(&self, kind: usize) -> impl Iterator<Item = Slot> + Clone {
        self.visible(kind).iter().copied().filter(|&slot| self.heap.blockers[slot].is_free())
    }

    /// How many of a kind's tiles are covered.
    #[inline]
    pub fn unseen(&self, kind: usize) -> usize {
        usize::from(self.heap.left[kind]) - self.visible[kind].len()
    }
}

/// Deals the unseen tiles into the covered slots.
pub struct Guesser<'a> {
    world: Heap<'a>,
    slots: Vec<Slot>,
    kinds: Vec<TileKind>,
}

impl<'a> Guesser<'a> {
    pub fn new(sight: &Sight<'a>) -> Self {
        let world = sight.heap.clone();
        let is_covered = |&slot: &Slot| world.has(slot) && world.kinds[slot] == HIDDEN;
        let slots = world.board.slots().filter(is_covered).collect();
        let unseen = |kind| std::iter::repeat_n(kind as TileKind, sight.unseen(kind));
        Self { world, slots, kinds: sight.kinds().flat_map(unseen).collect() }
    }

    pub fn hidden(&self) -> usize {
        self.slots.len()
    }

    /// Whether every guess is the same.
    pub fn is_certain(&self) -> bool {
        self.kinds.windows(2).all(|kinds| kinds[0] == kinds[1])
    }

    pub fn guess(&mut self, stream: &mut Stream) -> &Heap<'a> {
        stream.shuffle(&mut self.kinds);
        self.lay()
    }

    /// Guess `number` of a series, in which the tiles move on by one slot each time and are shuffled
    /// after a whole turn. In a turn every slot meets every tile, which takes most of the luck out of
    /// an average.
    pub fn turn(&mut self, number: usize, stream: &mut Stream) -> &Heap<'a> {
        if number.is_multiple_of(self.kinds.len().max(1)) {
            return self.guess(stream);
        }
        self.kinds.rotate_left(1);
        self.lay()
    }

    /// Rounds a number of guesses down to whole turns, unless there are too few for one turn.
    pub fn whole_turns(&self, guesses: usize) -> usize {
        guesses - guesses % self.kinds.len().clamp(1, guesses)
    }

    fn lay(&mut self) -> &Heap<'a> {
        for (&slot, &kind) in self.slots.iter().zip(&self.kinds) {
            self.world.kinds[slot] = kind;
        }
        &self.world
    }
}
