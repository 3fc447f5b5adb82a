//! One game in progress, for the players that search, and for replays.

use super::blockers::Blockers;
use super::board::{Board, Slot};
use super::deal::{self, Deal, TileKind};
use super::lookup::BySlot;
use crate::random::Stream;

/// Two slots, the lower first.
pub type Pair = [Slot; 2];

#[derive(Clone)]
pub struct Tableau<'a> {
    board: &'a Board,
    deal: Deal,
    /// The deal again, by slot.
    kinds: BySlot<TileKind>,
    blockers: BySlot<Blockers>,
}

impl<'a> Tableau<'a> {
    /// A full board.
    pub fn new(board: &'a Board, deal: Deal) -> Self {
        let kinds = BySlot::of(deal.by_slot(), 0);
        Self { board, deal, kinds, blockers: board.blockers.clone() }
    }

    /// Takes two free tiles.
    #[inline]
    pub fn take(&mut self, pair: Pair) {
        for slot in pair {
            self.board.lift(slot, &mut self.blockers);
        }
    }

    /// Takes two tiles if the rules allow it.
    pub fn try_take(&mut self, [a, b]: Pair) -> bool {
        let is_legal = a != b
            && self.blockers(a).is_free()
            && self.blockers(b).is_free()
            && self.kind(a) == self.kind(b);
        if is_legal {
            self.take([a, b]);
        }
        is_legal
    }

    /// Shuffles the tiles of the chosen slots among them. Which was where makes no difference.
    #[inline]
    pub fn shuffle(&mut self, is_chosen: impl Fn(Blockers) -> bool, stream: &mut Stream) {
        let kinds = &mut self.kinds.0[..self.board.tiles()];
        deal::shuffle_among(kinds, |slot| is_chosen(self.blockers[slot]), stream);
        self.deal.place(kinds);
    }

    #[inline]
    pub fn board(&self) -> &'a Board {
        self.board
    }

    #[inline]
    pub fn deal(&self) -> &Deal {
        &self.deal
    }

    pub fn is_cleared(&self) -> bool {
        self.board.slots().all(|slot| self.blockers(slot).is_gone())
    }

    #[inline]
    pub fn kind(&self, slot: Slot) -> TileKind {
        self.kinds[slot]
    }

    #[inline]
    pub fn blockers(&self, slot: Slot) -> Blockers {
        self.blockers[slot]
    }
}
