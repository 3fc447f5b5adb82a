//! What a player can see of a tableau.

use itertools::Itertools;

use super::blockers::Blockers;
use super::board::{Board, Slot};
use super::deal::{Copies, Kinds, MAX_KINDS, TileKind, members};
use super::scan::Scan;
use super::survey::{Counters, Survey};
use super::tableau::{Pair, Tableau};
use crate::random::Stream;

/// The tableau as a player sees it. No method's result depends on which hidden tile is where.
pub struct View<'a, N> {
    tableau: &'a Tableau<'a, N>,
    /// By kind.
    free: &'a [Copies; MAX_KINDS],
    matching: [Kinds; 3],
}

/// By the set of a kind's copies that are free, where each of those is in a word of four slots.
const SHIFTS: [[u8; 4]; 256] = {
    let (mut shifts, mut entry) = ([[0; 4]; 256], 0_usize);
    while entry < 64 {
        let (set, copy) = (entry / 4, entry % 4);
        shifts[set][(set & ((1 << copy) - 1)).count_ones() as usize] = 16 * copy as u8;
        entry += 1;
    }
    shifts
};

impl<'a, N> View<'a, N> {
    /// `scan` is of the tableau as it stands, which has at most `LIMIT` kinds.
    #[inline(always)]
    pub fn new<const LIMIT: usize>(tableau: &'a Tableau<'a, N>, scan: &'a Scan) -> Self {
        Self { tableau, free: &scan.free, matching: scan.matching::<LIMIT>() }
    }

    #[inline(always)]
    pub fn board(&self) -> &'a Board {
        self.tableau.board()
    }

    /// The kinds with at least two free tiles, at least three, and four.
    #[inline(always)]
    pub fn matching(&self) -> [Kinds; 3] {
        self.matching
    }

    #[inline(always)]
    pub fn is_stuck(&self) -> bool {
        self.matching[0] == 0
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn pair_count(&self) -> u32 {
        let [two, three, four] = self.matching;
        two.count_ones() + 2 * three.count_ones() + 3 * four.count_ones()
    }

    /// The legal moves, in order of kind and then of slot.
    pub fn pairs(&self) -> impl Iterator<Item = (TileKind, Pair)> {
        members(self.matching[0]).flat_map(|kind| {
            let tiles = self.free_tiles(kind);
            let slots = (0..tiles.len()).map(move |index| tiles.slot(index));
            slots.tuple_combinations().map(move |(a, b)| (kind, [a, b]))
        })
    }

    #[inline(always)]
    pub fn free_tiles(&self, kind: TileKind) -> FreeTiles {
        let copies = self.free[usize::from(kind) % MAX_KINDS];
        FreeTiles { slots: self.tableau.slots_of(kind), copies }
    }

    #[inline(always)]
    pub fn blockers(&self, slot: Slot) -> Blockers {
        self.tableau.blockers(slot)
    }

    /// The kind of a tile with nothing on it.
    #[inline(always)]
    pub fn kind(&self, slot: Slot) -> Option<TileKind> {
        self.blockers(slot).is_visible().then_some(self.tableau.kind(slot))
    }

    #[inline(always)]
    pub fn census(&self, kind: TileKind) -> Census {
        Census::new(self.free_tiles(kind).len() as u16, self.holds_of(kind))
    }

    /// Makes `world` a game that looks like this one, with the hidden tiles dealt afresh.
    pub fn imagine(&self, stream: &mut Stream, world: &mut Tableau<'_>) {
        world.copy(self.tableau);
        world.shuffle(Blockers::is_covered, stream);
    }

    /// As [`Self::imagine`], but returns a new tableau that keeps its counters up to date.
    pub fn imagined(&self, stream: &mut Stream) -> Tableau<'a, N>
    where
        N: Counters + Clone,
    {
        let mut world = self.tableau.clone();
        world.shuffle(Blockers::is_covered, stream);
        world
    }

    #[inline(always)]
    fn holds_of(&self, kind: TileKind) -> [Blockers; 4] {
        self.tableau
            .all_blockers()
            .each_ref()
            .map(|blockers| blockers[usize::from(kind) % MAX_KINDS])
    }
}

/// What a tile's score may depend on.
pub trait Seen {
    fn board(&self) -> &Board;
    fn pairs_taken(&self) -> usize;
    fn blockers(&self, slot: Slot) -> Blockers;

    /// The tiles left in a slot's row.
    fn row_length(&self, slot: Slot) -> u16;

    /// The tiles with nothing on them that touch its sides.
    fn visible_beside(&self, slot: Slot) -> u8;

    /// The kind of a tile with nothing on it.
    fn kind(&self, slot: Slot) -> Option<TileKind>;

    /// The slots of a kind's tiles with nothing on them.
    fn visible_tiles(&self, kind: TileKind) -> impl Iterator<Item = Slot>;

    fn census(&self, kind: TileKind) -> Census;
}

impl Seen for View<'_, Survey> {
    #[inline(always)]
    fn board(&self) -> &Board {
        self.tableau.board()
    }

    #[inline(always)]
    fn row_length(&self, slot: Slot) -> u16 {
        self.tableau.counters().row_length(self.board().rows[slot])
    }

    #[inline(always)]
    fn visible_beside(&self, slot: Slot) -> u8 {
        self.tableau.counters().visible_beside(slot)
    }

    fn pairs_taken(&self) -> usize {
        let there = |blockers: &[Blockers; MAX_KINDS]| {
            blockers.iter().map(|blockers| u8::from(!blockers.is_gone())).sum::<u8>()
        };
        let left: usize = self.tableau.all_blockers().iter().map(there).map(usize::from).sum();
        (self.board().tiles() - left) / 2
    }

    #[inline(always)]
    fn blockers(&self, slot: Slot) -> Blockers {
        self.tableau.blockers(slot)
    }

    #[inline(always)]
    fn kind(&self, slot: Slot) -> Option<TileKind> {
        View::kind(self, slot)
    }

    #[inline(always)]
    fn visible_tiles(&self, kind: TileKind) -> impl Iterator<Item = Slot> {
        let tiles = self.tableau.deal().slots_of(kind).into_iter().zip(self.holds_of(kind));
        tiles.filter_map(|(slot, blockers)| blockers.is_visible().then_some(slot))
    }

    #[inline(always)]
    fn census(&self, kind: TileKind) -> Census {
        View::census(self, kind)
    }
}

/// How many of a kind's tiles are in each state. A kind of two starts with two gone.
#[derive(Clone, Copy)]
pub struct Census {
    pub free: u16,
    pub visible: u16,
    pub gone: u16,
}

impl Census {
    #[inline(always)]
    pub fn new(free: u16, tiles: [Blockers; 4]) -> Self {
        let count = |is: fn(Blockers) -> bool| tiles.map(is).map(u16::from).iter().sum();
        Self { free, visible: count(Blockers::is_visible), gone: count(Blockers::is_gone) }
    }

    /// Whether all that remain are free, so that taking them can do no harm.
    #[inline(always)]
    pub fn is_safe(self) -> bool {
        self.free + self.gone == 4
    }
}

/// The free tiles of one kind, in slot order.
#[derive(Clone, Copy)]
pub struct FreeTiles {
    slots: u64,
    copies: Copies,
}

impl FreeTiles {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.copies.count_ones() as usize
    }

    /// The slot of the one at `index`, which is below [`Self::len`].
    #[inline(always)]
    pub fn slot(self, index: usize) -> Slot {
        self.slots.wrapping_shr(SHIFTS[usize::from(self.copies)][index % 4].into()) as Slot
    }
}
