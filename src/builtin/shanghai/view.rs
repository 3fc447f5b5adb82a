//! What a player can see of a tableau.

use itertools::Itertools;

use super::blockers::Blockers;
use super::board::{Board, NOWHERE, Slot};
use super::deal::TileKind;
use super::seen::{Census, NO_KIND, Outlook, Seen, Surroundings};
use super::tableau::{Pair, Tableau};
use crate::random::Stream;

/// The tableau as a player sees it. No method's result depends on which hidden tile is where.
#[derive(Clone, Copy)]
pub struct View<'a>(&'a Tableau<'a>);

impl<'a> View<'a> {
    pub fn of(tableau: &'a Tableau<'a>) -> Self {
        Self(tableau)
    }

    /// The legal moves, in order of kind and then of slot.
    pub fn pairs(self) -> impl Iterator<Item = (TileKind, Pair)> {
        (0..self.0.board().kinds() as TileKind).flat_map(move |kind| {
            let slots = self.0.deal().slots_of(kind).into_iter();
            let free = slots.filter(move |&slot| self.blockers(slot).is_free());
            free.tuple_combinations().map(move |(a, b)| (kind, [a, b]))
        })
    }

    /// A game that looks like this one, with the hidden tiles dealt afresh.
    pub fn imagine(self, stream: &mut Stream) -> Tableau<'a> {
        let mut world = self.0.clone();
        world.shuffle(Blockers::is_covered, stream);
        world
    }
}

impl Seen for View<'_> {
    fn board(&self) -> &Board {
        self.0.board()
    }

    fn pairs_taken(&self) -> usize {
        self.board().slots().filter(|&slot| self.blockers(slot).is_gone()).count() / 2
    }

    fn pair_count(&self) -> u32 {
        self.pairs().count() as u32
    }

    #[inline]
    fn blockers(&self, slot: Slot) -> Blockers {
        self.0.blockers(slot)
    }

    #[inline]
    fn kind(&self, slot: Slot) -> Option<TileKind> {
        self.blockers(slot).is_visible().then_some(self.0.kind(slot))
    }

    fn surroundings(&self, slot: Slot) -> Surroundings {
        let Some(site) = self.board().sites.get(usize::from(slot)) else { return Surroundings(0) };
        let in_row = self.board().row(site.row).filter(|&slot| !self.blockers(slot).is_gone());
        let visible = site.beside().filter(|&side| self.blockers(side).is_visible());
        Surroundings::new(in_row.count(), visible.count())
    }

    fn outlook(&self, slot: Slot) -> Outlook {
        let site = self.board().site(slot);
        let freed =
            site.links().iter().filter(|link| self.blockers(link.slot).is_freed_by(link.blocker));
        let revealed = site.below().filter(|&under| self.blockers(under).has_one_above());
        Outlook(
            Outlook::BESIDE * u8::from(self.blockers(slot).is_touched())
                + Outlook::FREES * freed.count() as u8
                + Outlook::REVEALS * revealed.count() as u8,
        )
    }

    fn freed_kinds(&self, slot: Slot) -> [TileKind; 2] {
        let links = self.board().site(slot).links().iter();
        let freed = links.filter(|link| self.blockers(link.slot).is_freed_by(link.blocker));
        let mut kinds = freed.filter_map(|link| self.kind(link.slot));
        std::array::from_fn(|_| kinds.next().unwrap_or(NO_KIND))
    }

    fn census(&self, kind: TileKind) -> Census {
        match kind {
            NO_KIND => Census(0),
            _ => Census::of(self.0.deal().slots_of(kind).map(|slot| self.blockers(slot))),
        }
    }

    fn visible_tiles(&self, kind: TileKind) -> [Slot; 4] {
        let if_visible = |slot| if self.blockers(slot).is_visible() { slot } else { NOWHERE };
        self.0.deal().slots_of(kind).map(if_visible)
    }
}
