//! Setting a game out in a lane.

use super::LANES;
use super::tables::{Tables, Tile, kind_of, tile};
use crate::builtin::shanghai::blockers::Blockers;
use crate::builtin::shanghai::board::{NOWHERE, Slot};
use crate::builtin::shanghai::deal::{self, Deal, TileKind};
use crate::builtin::shanghai::dealer::Dealer;
use crate::builtin::shanghai::layout::MAX_TILES;
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::seen::Seen;
use crate::builtin::shanghai::tableau::Tableau;
use crate::builtin::shanghai::view::View;
use crate::random::{Stream, Trial};

impl Tables<'_> {
    #[inline(always)]
    pub fn deal(&mut self, lane: usize, dealer: &Dealer, trial: Trial) {
        let (board, lane) = (self.board, lane % LANES);
        match dealer.shuffler(trial) {
            Some(chance) => self.shuffle(lane, chance),
            None => self.lay(lane, &dealer.deal(board, trial), &board.blockers),
        }
        self.taken[lane] = 0;
        if let Some(changes) = self.changes {
            self.games[lane].around.fill(board, changes);
        }
        self.draw_plan(lane, &board.blockers);
    }

    pub fn copy(&mut self, lane: usize, tableau: &Tableau<'_>) {
        let board = self.board;
        let blockers = BySlot::of(board.slots().map(|slot| tableau.blockers(slot)), Blockers::GONE);
        self.lay(lane, tableau.deal(), &blockers);
        self.draw_plan(lane, &blockers);
        if self.needs.surroundings {
            self.games[lane].around.count(board, &blockers);
        }
        self.taken[lane] = View::of(tableau).pairs_taken() as u16;
    }

    pub fn reshuffle(&mut self, lane: usize, stream: &mut Stream) {
        let (board, tiles) = (self.board, &self.games[lane].tiles);
        let mut kinds = BySlot::of(board.slots().map(|slot| kind_of(tiles[slot])), 0);
        let blockers =
            BySlot::of(board.slots().map(|slot| self.blockers(lane, slot)), Blockers::GONE);
        let (kinds, mut deal) = (&mut kinds.0[..board.tiles()], Deal::new(board.tiles()));
        deal::shuffle_among(kinds, |slot| !blockers[slot].is_gone(), stream);
        deal.place(kinds);
        self.lay(lane, &deal, &blockers);
        self.draw_plan(lane, &blockers);
    }

    /// Makes the deal of [`Deal::shuffle`], putting each tile down as soon as its slot is drawn.
    #[inline(always)]
    fn shuffle(&mut self, lane: usize, mut chance: Stream) {
        let (board, mut slots) = (self.board, deal::IN_ORDER);
        let mut put = |order: usize, slot: Slot| {
            let tile = self.dealt[order as u16] + lane as Tile;
            self.put(lane, tile, slot, board.blockers[slot]);
        };
        chance.swaps(
            board.tiles(),
            #[inline(always)]
            |last, drawn| {
                let (last, drawn) = (last % MAX_TILES, drawn % MAX_TILES);
                put(last, slots[drawn]);
                slots[drawn] = slots[last];
            },
        );
        put(0, slots[0]);
    }

    fn lay(&mut self, lane: usize, deal: &Deal, blockers: &BySlot<Blockers>) {
        let no_tile = self.games[lane].tiles[NOWHERE];
        for kind in 0..deal.kinds() {
            for (copy, slot) in deal.slots_of(kind as TileKind).into_iter().enumerate() {
                self.put(lane, tile(copy, kind, lane), slot, blockers[slot]);
            }
        }
        self.games[lane].tiles[NOWHERE] = no_tile;
    }

    #[inline(always)]
    fn draw_plan(&mut self, lane: usize, blockers: &BySlot<Blockers>) {
        let Some(plan) = &mut self.plan else { return };
        let (lane, tiles) = (lane % LANES, self.board.tiles());
        let drawn = plan.blockers.0[..tiles].iter_mut().zip(&blockers.0);
        drawn.for_each(|(lanes, blockers)| lanes[lane] = blockers.0);
        if self.needs.freed_kinds {
            let drawn = plan.kinds.0[..tiles].iter_mut().zip(&self.games[lane].tiles.0);
            drawn.for_each(|(lanes, &tile)| lanes[lane] = kind_of(tile));
        }
    }

    #[inline(always)]
    fn put(&mut self, lane: usize, tile: Tile, slot: Slot, blockers: Blockers) {
        self.games[lane].tiles[slot] = tile;
        self.slots[tile] = slot;
        self.blockers[tile] = blockers.0;
    }
}
