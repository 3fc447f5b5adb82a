//! The games in progress, one to a lane.

use super::free::Free;
use super::places::Places;
use super::sites::Sites;
use super::surroundings::Surroundings;
use super::{ByByte, ByKind, KINDS, LANES, NONE, Outcome, Pair, byte};
use crate::builtin::shanghai::blockers::{Blocker, Blockers};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::{Deal, TileKind};
use crate::builtin::shanghai::dealer::Dealer;
use crate::cpu::{Isa, ones};
use crate::random::{Purpose, Stream, Streams, Trial};

const IN_ORDER: ByByte<u8> = {
    let (mut slots, mut slot) = ([0; 256], 0);
    while slot < 256 {
        slots[slot] = slot as u8;
        slot += 1;
    }
    slots
};

#[repr(C, align(64))]
pub struct Tables<'a> {
    /// Each tile's blockers and its slot, by copy. A kind's copies are in no order.
    pub blockers: [ByKind; 4],
    pub slots: [ByKind; 4],
    /// By lane and then by slot.
    pub tiles: [ByByte<u8>; LANES],
    pub surroundings: Surroundings,
    /// As of the last look, as is the set of lanes that have a move.
    pub free: Free,
    pub movable: u16,
    pub streams: Streams<LANES>,
    /// By lane, the pairs that are gone.
    pub taken: [u8; LANES],
    pub outcomes: [Outcome; LANES],
    pub sites: Sites<'a>,
}

impl<'a> Tables<'a> {
    /// With no tiles on them yet. Their surroundings are kept only if there are `places`.
    pub fn new(board: &'a Board, places: Option<&Places>) -> Self {
        let (mut sites, mut surroundings) = (Sites::new(board), Surroundings::BLANK);
        if let Some(places) = places {
            surroundings.prepare(board, places, &mut sites.is_plain);
        }
        Self {
            blockers: [[[Blockers::GONE.0; _]; _]; _],
            slots: [[[NONE; _]; _]; _],
            tiles: [[NONE; _]; _],
            surroundings,
            free: Free::new(board.kinds()),
            movable: 0,
            streams: Streams::IDLE,
            taken: [0; _],
            outcomes: [Outcome::default(); _],
            sites,
        }
    }

    #[inline(always)]
    pub fn start<C: Chooser>(&mut self, isa: impl Isa, lane: usize, dealer: &Dealer, trial: Trial) {
        match dealer.shuffler(trial) {
            Some(chance) => isa.apart(
                #[inline(always)]
                || self.shuffle(lane % LANES, chance),
            ),
            None => self.lay(lane, dealer, trial),
        }
        if C::LOOKS_AROUND {
            self.surroundings.start(lane);
        }
        self.streams.start(lane, trial, Purpose::Seat(0));
        self.taken[lane] = 0;
        self.outcomes[lane] = Outcome { trial: trial.number, ..Outcome::default() };
    }

    /// Makes the deal of [`Deal::shuffle`], putting each tile down as soon as its slot is drawn.
    #[inline(always)]
    fn shuffle(&mut self, lane: usize, mut chance: Stream) {
        let mut slots: ByByte<u8> = IN_ORDER;
        chance.swaps(
            self.sites.board.tiles() % 256,
            #[inline(always)]
            |last, drawn| {
                let (last, drawn) = (last % 256, drawn % 256);
                self.put(lane, self.sites.dealt[last], slots[drawn]);
                slots[drawn] = slots[last];
            },
        );
        self.put(lane, self.sites.dealt[0], slots[0]);
    }

    /// Sets out any dealer's deal.
    fn lay(&mut self, lane: usize, dealer: &Dealer, trial: Trial) {
        let mut deal = Deal::new(self.sites.board.tiles());
        dealer.deal(trial, &mut deal);
        for kind in 0..deal.kinds() {
            for (copy, slot) in deal.slots_of(kind as TileKind).into_iter().enumerate() {
                self.put(lane, (KINDS * copy) as u8 + self.sites.kinds[kind], byte(slot));
            }
        }
        self.tiles[lane][usize::from(NONE)] = NONE;
    }

    #[inline(always)]
    fn put(&mut self, lane: usize, tile: u8, slot: u8) {
        self.tiles[lane][usize::from(slot)] = tile;
        self.slots.as_flattened_mut()[usize::from(tile)][lane] = slot;
        self.blockers.as_flattened_mut()[usize::from(tile)][lane] =
            self.sites.blockers[usize::from(slot)].0;
    }

    #[inline(always)]
    pub fn look<C: Chooser>(&mut self, isa: impl Isa) {
        self.movable = self.free.find(isa, &self.blockers, C::LOOKS_AROUND.then_some(&self.slots));
    }

    /// Makes a move in each lane that has one.
    #[inline(always)]
    pub fn take<C: Chooser>(&mut self, pairs: &[Pair; LANES]) {
        self.taken = self.taken.map(|taken| taken.wrapping_add(1));
        for lane in ones(self.movable.into()).map(|lane| lane % LANES) {
            let (a, b) = (usize::from(pairs[lane][0]), usize::from(pairs[lane][1]));
            if self.sites.is_plain[a] & self.sites.is_plain[b] {
                self.take_plain(lane, a, b);
                if C::LOOKS_AROUND {
                    self.surroundings.lift_plain(lane, a);
                    self.surroundings.lift_plain(lane, b);
                }
            } else {
                self.take_any::<C>(lane, a);
                self.take_any::<C>(lane, b);
            }
        }
    }

    #[inline(always)]
    fn take_plain(&mut self, lane: usize, a: usize, b: usize) {
        let (tiles, [lefts, rights, belows]) = (&self.tiles[lane], &self.sites.held);
        let tile_in = |slot: u8| tiles[usize::from(slot)];
        let of = |slot: usize| {
            [tiles[slot], tile_in(lefts[slot]), tile_in(rights[slot]), tile_in(belows[slot])]
        };
        // Every address is read before any is written to, as in `Tableau::take`.
        for [own, left, right, below] in [of(a), of(b)] {
            self.unblock(lane, left, Blocker::RIGHT);
            self.unblock(lane, right, Blocker::LEFT);
            self.unblock(lane, below, Blocker::ABOVE);
            self.blockers.as_flattened_mut()[usize::from(own)][lane] = Blockers::JUST_GONE.0;
        }
    }

    #[inline(always)]
    fn take_any<C: Chooser>(&mut self, lane: usize, slot: usize) {
        let (board, site) = (self.sites.board, &self.sites.board.sites[slot]);
        self.unblock(lane, self.tiles[lane][slot], Blocker::OWN);
        for link in site.links() {
            let left =
                self.unblock(lane, self.tiles[lane][usize::from(link.slot) % 256], link.blocker);
            if C::LOOKS_AROUND && link.blocker == Blocker::ABOVE && left.is_visible() {
                self.surroundings.uncover(lane, board.site(link.slot));
            }
        }
        if C::LOOKS_AROUND {
            self.surroundings.lift(lane, board, site);
        }
    }

    /// Gives the blockers that remain. Those of [`NONE`] may be anything.
    #[inline(always)]
    fn unblock(&mut self, lane: usize, tile: u8, blocker: Blocker) -> Blockers {
        let blockers = &mut self.blockers.as_flattened_mut()[usize::from(tile)][lane];
        *blockers = Blockers(*blockers).without(blocker).0;
        Blockers(*blockers)
    }
}

/// A policy that moves in every lane at once.
pub trait Chooser {
    /// Whether it looks at every free tile and its surroundings, which cost something to keep.
    const LOOKS_AROUND: bool = true;

    /// How it numbers those, if so.
    fn places(&self) -> Option<&Places> {
        None
    }

    /// Gives each lane that has a move a matching free pair.
    fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]);
}
