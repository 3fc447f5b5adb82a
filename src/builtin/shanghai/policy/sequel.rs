//! What can be seen to follow from a move: the terms `pairs_after` and `harmless`.
//!
//! Most moves free at most one visible tile at each end, and are settled by the kinds of those. The
//! others are played out on the side.

use crate::builtin::shanghai::blockers::{Blocker, Blockers};
use crate::builtin::shanghai::board::{NOWHERE, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::seen::{NO_KIND, Seen};
use crate::builtin::shanghai::tableau::Pair;

/// Room to play a move out in.
pub struct Sequel {
    taken: Vec<Slot>,
    /// By slot, the sum of the blockers that it has lost to the tiles taken. All 0 between moves.
    lost: BySlot<u8>,
    /// The kinds of the visible tiles that have been freed.
    freed: Vec<TileKind>,
}

impl Sequel {
    pub fn new() -> Box<Self> {
        Box::new(Self { taken: Vec::new(), lost: BySlot::filled(0), freed: Vec::new() })
    }

    /// The matching free pairs after a move, among the tiles that are visible before it.
    #[inline(always)]
    pub fn pairs_after(&mut self, view: &impl Seen, kind: TileKind, pair: Pair) -> u32 {
        // The tiles of a kind that are free already, and stay.
        let free = |other| u32::from(view.census(other).free()) - 2 * u32::from(other == kind);
        let mut pairs = view.pair_count() - 2 * free(kind) - 1;
        let ([a, b], is_all) = freed_by_each(view, pair);
        if is_all {
            return pairs + free(a) + free(b);
        }
        self.play(view, pair, |other, earlier, _| {
            pairs += free(other) + u32::from(earlier);
            false
        });
        pairs
    }

    /// Whether a pair is the last of its kind, or lets its kind be finished by taking only whole kinds
    /// that it frees.
    #[inline(always)]
    pub fn is_harmless(&mut self, view: &impl Seen, kind: TileKind, pair: Pair) -> bool {
        let (census, ([a, b], is_all)) = (view.census(kind), freed_by_each(view, pair));
        let is_sure = census.is_safe() | census.is_nearly_safe() & ((a == kind) | (b == kind));
        let could_begin =
            !is_all | view.census(a).is_nearly_safe() | view.census(b).is_nearly_safe();
        if !is_sure & could_begin & census.is_all_seen() {
            return self.play(view, pair, |other, earlier, taken| {
                let census = view.census(other);
                let is_whole = census.free() + census.gone() + earlier == 3;
                if is_whole {
                    taken.extend(
                        view.visible_tiles(other).into_iter().filter(|&slot| slot != NOWHERE),
                    );
                }
                is_whole && other == kind
            });
        }
        is_sure
    }

    /// Takes a pair, and tells `on_freeing` the kind of each visible tile that is freed, and how many
    /// of that kind were freed before it. It may add tiles to take, or give true to stop.
    #[inline(never)]
    fn play(
        &mut self,
        view: &impl Seen,
        pair: Pair,
        mut on_freeing: impl FnMut(TileKind, u8, &mut Vec<Slot>) -> bool,
    ) -> bool {
        let Self { taken, lost, freed } = self;
        taken.extend(pair);
        let (mut next, mut has_stopped) = (0, false);
        while next < taken.len() && !has_stopped {
            let links = view.board().site(taken[next]).links();
            for link in links.iter().take_while(|link| link.blocker != Blocker::ABOVE) {
                let before = Blockers(view.blockers(link.slot).0 - lost[link.slot]);
                lost[link.slot] += link.blocker.0;
                if before.is_freed_by(link.blocker) {
                    let kind = view.kind(link.slot).unwrap_or(NO_KIND);
                    let earlier = freed.iter().filter(|&&other| other == kind).count() as u8;
                    freed.push(kind);
                    has_stopped |= on_freeing(kind, earlier, taken);
                }
            }
            next += 1;
        }
        for slot in taken.drain(..) {
            view.board().site(slot).sides.into_iter().for_each(|side| lost[side] = 0);
        }
        freed.clear();
        has_stopped
    }
}

/// The kind of a visible tile that each of a pair would free, or [`NO_KIND`]; and whether they are
/// sure to free no others, and no two of one kind.
#[inline(always)]
fn freed_by_each(view: &impl Seen, [a, b]: Pair) -> ([TileKind; 2], bool) {
    let ([by_a, more_a], [by_b, more_b]) = (view.freed_kinds(a), view.freed_kinds(b));
    let could_share = view.board().files[a] == view.board().files[b];
    // No kind has its top bit set, and `NO_KIND` does.
    let is_all = (more_a & more_b == NO_KIND) & (by_a ^ by_b | by_a & 0x80 != 0) & !could_share;
    ([by_a, by_b], is_all)
}
