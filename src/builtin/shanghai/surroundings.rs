//! Keeps each slot's [`Surroundings`] up to date as tiles go.

use itertools::Itertools;

use super::blockers::Blockers;
use super::board::{Board, Site, Slot};
use super::layout::MAX_TILES;
use super::lookup::BySlot;
use super::seen::Surroundings;
use super::tableau::Pair;

/// Neighbouring slots that one vector changes.
const WINDOW: usize = 16;

/// By slot, what the taking of its tile does.
#[derive(Debug)]
pub struct Changes {
    /// What it adds in two windows, and where those begin.
    added: BySlot<[[i8; WINDOW]; 2]>,
    firsts: BySlot<[Slot; 2]>,
    /// Whether that is all, whatever else has gone.
    is_all: BySlot<bool>,
    full: Around,
}

impl Changes {
    pub fn new(board: &Board) -> Box<Self> {
        let mut all = Box::new(Self {
            added: BySlot::filled([[0; _]; _]),
            firsts: BySlot::filled([0; _]),
            is_all: BySlot::filled(false),
            full: Around::BLANK,
        });
        all.full.count(board, &board.blockers);
        for (slot, site) in board.slots().zip(&board.sites) {
            let uncovered = site.below().flat_map(|under| gains(board.site(under)));
            let mut changes = losses(board, site).chain(uncovered).sorted_unstable().peekable();
            for (window, first) in all.added[slot].iter_mut().zip(&mut all.firsts[slot]) {
                *first = changes.peek().map_or(0, |&(slot, _)| slot);
                while let Some((slot, change)) =
                    changes.next_if(|one| one.0 < *first + WINDOW as Slot)
                {
                    window[usize::from(slot - *first)] += change;
                }
            }
            let is_alone = site.below().all(|under| board.blockers[under].has_one_above());
            all.is_all[slot] = is_alone && changes.next().is_none();
        }
        all
    }
}

/// The surroundings of one game's slots.
#[derive(Debug)]
pub struct Around(BySlot<u16>);

impl Around {
    pub const BLANK: Self = Self(BySlot::filled(0));

    #[inline(always)]
    pub fn of(&self, slot: Slot) -> Surroundings {
        Surroundings(self.0[slot])
    }

    /// Starts from a full board.
    #[inline(always)]
    pub fn fill(&mut self, board: &Board, changes: &Changes) {
        self.0.begin_with(&changes.full.0.0[..board.tiles()]);
    }

    pub fn count(&mut self, board: &Board, blockers: &BySlot<Blockers>) {
        for row in board.rows() {
            let length = row.clone().filter(|&slot| !blockers[slot].is_gone()).count();
            for slot in row {
                let visible = board.site(slot).beside().filter(|&side| blockers[side].is_visible());
                self.0[slot] = Surroundings::new(length, visible.count()).0;
            }
        }
    }

    /// Follows a move that has been made.
    #[inline(always)]
    pub fn take(
        &mut self,
        board: &Board,
        changes: &Changes,
        [a, b]: Pair,
        is_visible: impl Fn(Slot) -> bool,
    ) {
        if changes.is_all[a] & changes.is_all[b] {
            for slot in [a, b] {
                for (first, added) in changes.firsts[slot].into_iter().zip(changes.added[slot]) {
                    let window = &mut self.0.0[usize::from(first) % MAX_TILES..][..WINDOW];
                    (0..WINDOW).for_each(|at| {
                        window[at] = window[at].wrapping_add_signed(added[at].into())
                    });
                }
            }
            return;
        }
        let (a, b) = (board.site(a), board.site(b));
        self.add(losses(board, a));
        self.add(losses(board, b));
        for under in a.below().chain(b.below().filter(|under| !a.below.contains(under))) {
            if is_visible(under) {
                self.add(gains(board.site(under)));
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, changes: impl Iterator<Item = (Slot, i8)>) {
        changes.for_each(|(slot, change)| {
            self.0[slot] = self.0[slot].wrapping_add_signed(change.into())
        });
    }
}

/// The slots that a tile counts for, with what each loses when it goes.
#[inline(always)]
fn losses(board: &Board, site: &Site) -> impl Iterator<Item = (Slot, i8)> {
    let row = board.row(site.row).map(|slot| (slot, -Surroundings::IN_ROW));
    row.chain(site.beside().map(|side| (side, -1)))
}

/// What its neighbours gain when a tile is uncovered.
#[inline(always)]
fn gains(site: &Site) -> impl Iterator<Item = (Slot, i8)> {
    site.beside().map(|side| (side, 1))
}
